// The first page of a report of many kernels.

function indexPage(summaries) {
  const items = summaries.map((kernel, index) => ({ ...kernel, index, region: kernel.regions[0] }));
  const files = new Set(items.map((k) => k.file));
  const chips = [...grouped(items, machineWords).keys()];
  const slowest = items.reduce((worst, k) => (k.region.throughput_cycles > worst.region.throughput_cycles ? k : worst));
  const name = (k) => h('a', { href: `#kernel-${k.index}` }, nameOf(k));
  const bottlenecks = [...grouped(items, (k) => k.region.bottleneck)].sort(([, a], [, b]) => b.length - a.length);
  const assumed = (k) => (k.assumptions ?? []).map((a) => a.brief || a.message).join('; ');
  const columns = [
    { title: 'Kernel', text: true, value: (k) => nameOf(k), cell: (k) => [name(k), k.region.kind !== 'kernel' && h('span.note', ` ${k.region.name}`)] },
    files.size > 1 && { title: 'File', wide: true, text: true, value: (k) => k.file },
    chips.length > 1 && { title: 'Chip', text: true, value: (k) => k.asic },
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
  return {
    title: counted(items.length, 'kernel'),
    elements: [
      h('section.card.answer', { id: 'answer' },
        h('h1', counted(items.length, 'kernel'), h('span.note', `${files.size > 1 ? counted(files.size, 'file') : items[0].file} · ${chips.join(', ')}`)),
        h('p.verdict', name(slowest), ' takes the most: ', h('strong', `${withError(slowest.region)} cycles`),
          ` of a SIMD per ${passOf(slowest.region)}, bound by `, h('strong', title(slowest.region.bottleneck))),
        restsOn(slowest.assumptions), marksNote([slowest.region], true),
        overrides.length > 0 && h('p.rests', h('strong', 'Machine changed'), overrides.map((text) => h('span.chip', h('code', text)))),
        h('.tiles', bottlenecks.map(([port, all]) => tile(`Bound by ${title(port)}`, counted(all.length, 'kernel'), portMeanings.get(port))))),
      section('kernels', 'Kernels', { note: 'cycles per wave; choose one for its report' },
        filtered(items, (k) => `${nameOf(k)} ${k.file} ${k.region.bottleneck}`, (kept) => table('Kernels', columns, kept, { first: 200 })),
        marksNote(items.map((k) => k.region))),
    ],
  };
}
