// The first page of a report of many kernels.

const isFunction = (kernel) => kernel.stage === 'function';

function kernelCount(kernels) {
  const functions = kernels.filter(isFunction).length;
  return [functions < kernels.length && counted(kernels.length - functions, 'kernel'), functions > 0 && counted(functions, 'function')].filter(Boolean).join(' and ');
}

function indexPage(summaries) {
  const all = summaries.map((kernel, index) => ({ ...kernel, index, region: kernel.regions[0] }));
  const functions = all.filter(isFunction);
  const items = functions.length < all.length ? all.filter((k) => !isFunction(k)) : all;
  const noun = items === all ? 'function' : 'kernel';
  const files = new Set(all.map((k) => k.file));
  const chips = [...grouped(items, machineWords).keys()];
  const slowest = items.reduce((worst, k) => (k.region.throughput_cycles > worst.region.throughput_cycles ? k : worst));
  const name = (k) => h('a', { href: `#kernel-${k.index}` }, nameOf(k));
  const bottlenecks = [...grouped(items, (k) => k.region.bottleneck)].sort(([, a], [, b]) => b.length - a.length);
  const assumed = (k) => (k.assumptions ?? []).map((a) => a.brief || a.message).join('; ');
  const columns = [
    { title: 'Name', text: true, value: (k) => nameOf(k), cell: (k) => [name(k), k.region.kind !== 'kernel' && h('span.note', ` ${k.region.name}`)] },
    files.size > 1 && { title: 'File', wide: true, text: true, value: (k) => k.file },
    chips.length > 1 && { title: 'Chip', text: true, value: (k) => k.asic },
    all.every((k) => k.expected && k.region.kind === 'kernel') && { title: 'Expected', hint: 'cycles under the cache model', value: (k) => k.expected.throughput_cycles, cell: (k) => throughput(sideOf(k.region, k.expected)) },
    { title: 'Throughput', value: (k) => k.region.throughput_cycles, cell: (k) => throughput(k.region) },
    { title: 'Bound by', text: true, value: (k) => title(k.region.bottleneck) },
    { title: 'Latency', value: (k) => k.region.latency_cycles, cell: (k) => latency(k.region) },
    items.some((k) => k.region.matrix) && { title: 'Matrix', hint: 'efficiency', value: (k) => k.region.matrix?.efficiency ?? 0, cell: (k) => k.region.matrix && efficiency(k.region) },
    { title: 'Waves', value: (k) => k.occupancy.waves_per_simd },
    { title: 'VGPRs', value: (k) => k.resources.vgprs },
    items.some((k) => k.resources.agprs) && { title: 'AGPRs', value: (k) => k.resources.agprs ?? 0 },
    { title: 'SGPRs', value: (k) => k.resources.sgprs },
    { title: 'LDS', value: (k) => k.resources.lds_bytes },
    { title: 'Scratch', value: (k) => k.resources.scratch_bytes },
    { title: 'Instructions', value: (k) => k.instructions },
    { title: 'Assumes', wide: true, cell: (k) => [
      h('span.note', { title: assumed(k) }, [...new Set(k.assumptions?.map((a) => a.topic))].join(', ')), ' ',
      k.diagnostics && h('span.tag.guess', severities(k.diagnostics))] },
  ].filter(Boolean);
  const overrides = [...new Set(items.flatMap((k) => k.machine.overrides ?? []))];
  const listed = (id, heading, note, some, first) => section(id, heading, { note },
    filtered(some, (k) => `${nameOf(k)} ${k.file} ${k.region.bottleneck}`, (kept, sorting) => table(heading, columns, kept, { first, sorting })),
    marksNote(some.map((k) => k.region)));
  return {
    title: kernelCount(all),
    elements: [
      h('section.card.answer', { id: 'answer' },
        h('h1', kernelCount(all), h('span.note', `${files.size > 1 ? counted(files.size, 'file') : items[0].file} · ${chips.join(', ')}`)),
        h('p.verdict', name(slowest), ' takes the most: ', h('strong', `${withError(slowest.region)} cycles`),
          ` of a SIMD per ${passOf(slowest.region)}, bound by `, h('strong', title(slowest.region.bottleneck))),
        restsOn(slowest.assumptions), marksNote([slowest.region], true),
        overrides.length > 0 && h('p.rests', h('strong', 'Machine changed'), overrides.map((text) => h('span.chip', h('code', text)))),
        h('.tiles', bottlenecks.map(([port, bound]) => tile(`Bound by ${title(port)}`, counted(bound.length, noun), portMeanings.get(port))))),
      items !== all && listed('kernels', 'Kernels', 'cycles per wave, lower is better; choose one for its report', items, 200),
      functions.length > 0 && listed('functions', 'Functions', "cycles per call, which their callers' figures include", functions, 12),
    ],
  };
}
