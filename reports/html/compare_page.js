// The page of a comparison: for each kernel the answer, the machines, and why they differ.

function comparePage(tables, summaries) {
  return {
    title: `${tables.length === 1 ? nameOf(tables[0]) : counted(tables.length, 'kernel')} compared`,
    elements: functionsLast(tables, (t) => summaries[t.machines[0].kernel_index]).map((t, n) => {
      const entries = t.machines.map((entry) => {
        const kernel = summaries[entry.kernel_index];
        return { ...entry, kernel, region: kernel.regions[0] };
      });
      return [
        compareAnswer(t, entries, n, tables.length), machinesSection(entries, n), sweepsSection(t, n),
        entries.slice(1).map((entry, i) => causesSection(entry, entries[0], `${n}-${i}`)),
        cards(compareCurves(entries, n), compareBounds(entries, n)), compareRegions(t, entries, n),
      ];
    }),
  };
}

const partOfGap = (share) => (share > 1.005 ? 'the chief cause of' : `${percent(share)} of`);

function compareAnswer(t, [base, ...others], n, kernels) {
  const verdict = (entry) => {
    const chief = (key) => entry.causes?.reduce((most, cause) => (cause.name !== 'noise' && cause[key] > (most?.[key] ?? 0) ? cause : most), undefined);
    const same = entry.cycle_ratio === 1 ? 'the same cycles' : entry.cycles_within_noise && 'the same cycles, within the noise,';
    const ratio = (x) => roughly(times(x), entry.region, base.region);
    const ofCycles = !same && chief('cycle_share');
    const ofRate = Math.abs(entry.rate_ratio - 1) >= 0.01 && chief('rate_share');
    const why = [
      ofCycles && `${ofCycles.name}, ${partOfGap(ofCycles.cycle_share)} the gap in cycles: ${ofCycles.detail}`,
      ofRate && ofRate !== ofCycles && `${ofRate.name}, ${partOfGap(ofRate.rate_share)} the gap in rate: ${ofRate.detail}`,
    ];
    return h(others.length > 2 ? 'p' : 'p.verdict', h('strong', entry.label), ' takes ',
      h('strong', same || `${ratio(entry.cycle_ratio)} the cycles`), same ? ' as ' : ' of ', base.label,
      ', and the whole chip runs at ', h('strong', `${ratio(entry.rate_ratio)} the rate`), why.map((words) => words && h('.note', words)));
  };
  return h('section.card.answer', { id: `answer-${n}`, tabindex: -1, 'data-contents': kernels > 1 ? nameOf(t) : null },
    h('h1', h('bdi', nameOf(t)), h('span.note', joined([h('bdi', t.file), base.region.kind !== 'kernel' && `${base.region.kind} ${base.region.name}`,
      t.compiled_for_each_chip ? 'compiled for each chip' : 'the same code on each machine'], ' · '))),
    others.map(verdict), marksNote([base, ...others].map((entry) => entry.region)),
    [base, ...others].some((entry) => entry.region.at_least) && h('p.alert', 'The cycles are lower bounds, so their ratios prove nothing.'),
    restsOn([base, ...others].flatMap((entry) => entry.kernel.assumptions ?? [])));
}

function machinesSection(entries, n) {
  const mostCycles = largest(entries, (e) => e.region.throughput_cycles);
  const mostRate = largest(entries, (e) => e.kernel.waves_per_second);
  const board = ({ kernel: { machine: m } }) => [m.board, `${m.compute_units} units`, `${figure(m.clock_mhz)} MHz`, ...(m.overrides ?? [])].filter(Boolean).join(', ');
  return section(`machines-${n}`, 'Machines', { note: `cycles per ${passOf(entries[0].region)}; choose a machine for its report` }, table('Machines', [
    { title: 'Machine', wide: true, cell: (e) => [h('a', { href: `#kernel-${e.kernel_index}` }, e.label), e.code_differs && [' ', h('span.tag', 'other code')], h('.note', board(e))] },
    { title: 'Waves', value: (e) => e.kernel.occupancy.waves_per_simd },
    { title: 'Bound by', cell: (e) => title(e.region.bottleneck) },
    { title: 'Latency', value: (e) => e.region.latency_cycles, cell: (e) => latency(e.region) },
    { title: 'Throughput', hint: 'less is faster', value: (e) => e.region.throughput_cycles, cell: (e) => [withError(e.region), bar(mostCycles, [e.region.throughput_cycles, 'vm'])] },
    { title: 'Ratio', value: (e) => e.cycle_ratio, cell: (e) => roughly(times(e.cycle_ratio), e.region, entries[0].region) },
    entries.every((e) => e.region.matrix) && { title: 'Matrix', hint: 'efficiency', value: (e) => e.region.matrix.efficiency, cell: (e) => [efficiency(e.region), h('.note', `${figure(e.region.matrix.tflops)} TFLOPS`)] },
    { title: 'Chip waves/s', hint: 'more is faster', value: (e) => e.kernel.waves_per_second, cell: (e) => [marked(e.region, rate(e.kernel.waves_per_second), '≤ '), bar(mostRate, [e.kernel.waves_per_second, 'issue'])] },
    { title: 'Ratio', value: (e) => e.rate_ratio, cell: (e) => roughly(times(e.rate_ratio), e.region, entries[0].region) },
    entries.every((e) => e.kernel.expected?.microseconds) && { title: 'Expected µs', value: (e) => e.kernel.expected.microseconds, cell: (e) => marked(e.region, figure(e.kernel.expected.microseconds)) },
  ].filter(Boolean), entries, { first: 50 }), marksNote(entries.map((e) => e.region), true));
}

function causesSection(entry, base, id) {
  const changes = (c) => (c.figures ?? []).slice(0, 6).map((f) => h('div', h('code', f.key), `: ${f.from} → ${f.to} ${f.unit ?? ''}`));
  // Where large causes cancel, their shares of the small gap that is left would only confuse.
  const shareColumn = (key, ratio) => Math.abs(ratio - 1) >= 0.01 && entry.causes.every((c) => Math.abs(c[key]) <= 2) && {
    title: 'Share', value: (c) => c[key], cell: (c) => c[key] !== 0 && [percent(c[key]), bar(1, [Math.abs(c[key]), c[key] < 0 ? 'turn' : 'issue'])],
  };
  return entry.causes?.length > 0 && section(`causes-${id}`, `Why ${entry.label} differs from ${base.label}`, { note: 'a negative share works against the gap' }, table('Causes', [
    { title: 'Cause', wide: true, cell: (c) => [h('strong', c.name), h('div', c.detail), c.opcodes && h('.note', c.opcodes.join(', '))] },
    { title: 'Figures', cell: (c) => h('.note', changes(c), c.figures?.length > 6 && `and ${c.figures.length - 6} more`) },
    { title: 'Cycles', value: (c) => c.cycles, cell: (c) => c.cycles !== 0 && signed(c.cycles) },
    shareColumn('cycle_share', entry.cycle_ratio),
    { title: 'Chip rate', value: (c) => c.rate_factor, cell: (c) => times(c.rate_factor) },
    shareColumn('rate_share', entry.rate_ratio),
  ].filter(Boolean), entry.causes));
}

function sweepsSection({ sweeps }, n) {
  const range = (from, to) => (from === to ? from : `${from} to ${to}`);
  return sweeps?.map((sweep, i) => section(`sweep-${n}-${i}`, `Where the verdict holds on ${sweep.machine}`,
    { note: `its own ${sweep.key} is ${sweep.own_value} ${sweep.unit ?? ''}` }, table('Sweep', [
      { title: sweep.key, cell: (span) => range(span.from, span.to) },
      { title: 'Bound by', cell: (span) => title(span.bottleneck) },
      { title: 'Throughput', cell: (span) => marked({ ...span, throughput_from: span.estimated && 'bounds' }, range(figure(span.from_throughput_cycles), figure(span.to_throughput_cycles))) },
    ], sweep.spans, { current: sweep.spans[sweep.own_span] })));
}

function compareCurves(entries, n) {
  const series = entries.filter((e) => e.kernel.wave_curve).map((e) => ({ label: e.label, points: e.kernel.wave_curve.points, now: e.region }));
  return series.length > 0 && section(`curves-${n}`, 'Throughput against waves', { note: 'cycles' }, waveCurves(series));
}

function compareBounds(entries, n) {
  const names = [...new Set(entries.flatMap((e) => e.region.bounds.filter((b) => b.cycles > 0).map((b) => b.name)))];
  const cycles = (e, name) => e.region.bounds.find((b) => b.name === name)?.cycles ?? 0;
  return section(`bounds-${n}`, 'Bounds', { note: 'cycles that each limit alone allows; the bottleneck is bold' }, table('Bounds', [
    { title: 'Limit', cell: title },
    ...entries.map((e) => ({ title: e.label, fixed: true, value: (name) => cycles(e, name), cell: (name) => h(name === e.region.bottleneck ? 'strong' : 'span', figure(cycles(e, name))) })),
  ], names));
}

function compareRegions({ regions }, entries, n) {
  const cell = (c, i) => (c ? [h('strong', throughput(c)), i > 0 && c.cycle_ratio > 0 && ` (${times(c.cycle_ratio)})`,
    h('.note', `${title(c.bottleneck)}; latency ${latency(c)}`)] : '–');
  return regions.length > 1 && section(`regions-${n}`, 'Regions', { note: 'throughput cycles; a loop counts one trip' }, table('Regions', [
    { title: 'Region', cell: (r) => [r.name, h('.note', r.kind)] },
    ...entries.map((e, i) => ({ title: e.label, value: (r) => r.machines[i]?.throughput_cycles ?? 0, cell: (r) => cell(r.machines[i], i) })),
  ], regions), marksNote(regions.flatMap((r) => r.machines).filter(Boolean)));
}
