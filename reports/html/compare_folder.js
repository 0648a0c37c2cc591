// The first page of a comparison of many files: the means, and a row for each kernel.

const ofFolder = ({ tables, failed_files: failed }) => Boolean(failed) || tables.some((t) => t.file !== tables[0].file);

function folderComparisonPage({ tables, means, failed_files: failed }, summaries) {
  const items = tables.map((t, index) => ({ ...t, index }));
  const regionOf = (entry) => summaries[entry.kernel_index].regions[0];
  const regions = summaries.map((kernel) => kernel.regions[0]);
  const heading = `${counted(tables.length, 'kernel')} compared`;
  const meanLine = (m) => {
    const ratio = (x) => (m.estimated ? '~' : '') + times(x);
    return h('p', h('strong', m.label), ' takes ', h('strong', `${ratio(m.cycle_ratio)} the cycles`), ` of ${m.base}, and the whole chip runs at `,
      h('strong', `${ratio(m.rate_ratio)} the rate`), h('span.note', ` geometric means over ${counted(m.kernels, 'kernel')}`));
  };
  const cell = (t, i) => {
    const region = regionOf(t.machines[i]);
    const ratio = roughly(times(t.machines[i].cycle_ratio), region, regionOf(t.machines[0]));
    return [h('strong', throughput(region)), h('.note', title(region.bottleneck), i > 0 && `, ${ratio}`)];
  };
  // Files of different generations have different machines, and so a table each.
  const sets = [...grouped(items, (t) => JSON.stringify(t.machines.map((entry) => entry.label))).values()];
  const kernelsOf = (set, n) => section(`kernels-${n}`, 'Kernels', { note: 'throughput cycles and bottleneck; choose a kernel for why they differ' },
    filtered(set, (t) => `${nameOf(t)} ${t.file}`, (kept, sorting) => table('Kernels', [
      { title: 'Kernel', text: true, value: (t) => nameOf(t), cell: (t) => h('a', { href: `#compare-${t.index}` }, nameOf(t)) },
      { title: 'File', wide: true, text: true, value: (t) => t.file },
      ...set[0].machines.map(({ label }, i) => ({ title: label, value: (t) => regionOf(t.machines[i]).throughput_cycles, cell: (t) => cell(t, i) })),
    ], kept, { first: 200, sorting })));
  return {
    title: heading,
    elements: [
      h('section.card.answer', { id: 'answer' }, h('h1', heading), means?.map(meanLine), marksNote(regions),
        failed && h('p.alert', `Not analyzed: ${failed.join(', ')}`),
        summaries.some((kernel) => kernel.assumptions) && h('p.note', "Each kernel's page lists what its cycles assume.")),
      sets.map(kernelsOf),
    ],
  };
}
