// The cards that explain a kernel's answer.

function adviceSection(page) {
  const { advice, no_advice: reason } = page.kernel;
  if (!advice) return reason && section('advice', 'What would help', { contents: 'Advice' }, h('p', 'Nothing was found. ', reason.replace(/\.?$/, '.')));
  const share = (a) => a.share ?? a.gain_cycles / page.headline.throughput_cycles;
  const cycles = (after, gain, unit) => `${figure(after + gain)} → ${figure(after)} ${unit}`;
  const figures = (a) => (a.basis === 'dispatch' ? `${figure(a.gain_microseconds)} µs of the dispatch`
    : a.basis === 'expected' ? cycles(a.expected_throughput_cycles, a.expected_gain_cycles, 'expected cycles') : cycles(a.throughput_cycles, a.gain_cycles, 'cycles'));
  return section('advice', 'What would help', { contents: 'Advice', note: `each change is timed alone; cycles per ${passOf(page.headline)}` },
    table('Advice', [
      { title: 'Saves', value: share, cell: (a) => h('strong', roughly(percent(share(a)), a, page.headline)) },
      { title: 'Before and after', cell: (a) => [figures(a), a.recompiled && [' ', h('span.tag', 'recompiled')]] },
      { title: 'Change', wide: true, cell: (a) => a.message.split('`').map((part, i) => (i % 2 ? h('code', part) : part)) },
      { title: 'Lines', cell: (a) => lineLinks(page, a.lines) },
    ], advice, { first: 5 }), marksNote([page.headline, ...advice]));
}

// lineLinks names each place once.
function lineLinks(page, lines = [], most = 4) {
  const placeOf = (line) => page.code.rowsAt(line).map((row) => page.placeOf(row))[0] ?? line;
  const firsts = [...grouped(lines, placeOf).values()].map(([line]) => line);
  return [joined(firsts.slice(0, most).map((line) => page.lineLink(line)), ', '), firsts.length > most && ` and ${figure(firsts.length - most)} more`];
}

function diagnosticsSection(page) {
  const rank = (d) => ['error', 'warning', 'note'].indexOf(d.severity);
  const all = page.kernel.diagnostics.toSorted((a, b) => rank(a) - rank(b));
  return all.length > 0 && section('diagnostics', 'Diagnostics', { note: severities(all) }, table('Diagnostics', [
    { title: 'Line', value: (d) => d.line, cell: (d) => d.line > 0 && page.lineLink(d.line, sourceName(d.source) || undefined) },
    { title: 'Severity', cell: (d) => h(d.severity === 'note' ? 'span.tag' : 'span.tag.guess', d.severity) },
    { title: 'Message', wide: true, cell: (d) => [d.message, d.repeats > 0 && ` (${figure(d.repeats + 1)} times)`] },
    { title: 'Code', text: true, value: (d) => d.code, cell: (d) => h('code', d.code) },
  ], all, { first: 4 }));
}

function regionsSection(page) {
  const items = page.kernel.regions.map((region, index) => ({ ...region, index }));
  const name = (r) => h('button.link', {
    type: 'button', 'data-region': r.index, 'aria-pressed': r.index === page.regionIndex, onclick: () => page.chooseRegion(r.index),
    style: { 'margin-left': `${Math.min(r.depth ?? Math.sign(r.index), 8) * 12}px` },
  }, r.kind === 'kernel' ? nameOf(page.kernel) : r.name);
  const kind = (r) => [r.irreducible && 'irreducible', r.waterfall ? 'waterfall' : r.divergent && 'divergent', r.kind].filter(Boolean).join(' ');
  return items.length < 2 ? null : section('regions', 'Regions', { contents: 'Regions', note: 'choose one to see its bounds and its figures in the listing; a loop counts one trip' },
    table('Regions', [
      { title: 'Region', cell: name },
      { title: 'Kind', cell: kind },
      { title: 'Lines', text: true, value: (r) => r.first_line, cell: (r) => page.lineLink(r.first_line, `${r.first_line}–${r.last_line}`) },
      items.some((r) => r.source) && { title: 'Source', cell: (r) => r.kind !== 'kernel' && r.source && page.sourceLink(r.source) },
      { title: 'Trips', cell: (r) => r.kind === 'loop' && [r.trips_at_most && '≤ ', figure(r.trips), ' ', origin(r.trips_from)] },
      { title: 'Passes', hint: 'in one pass through the kernel', value: (r) => r.passes },
      { title: 'Throughput', value: (r) => r.throughput_cycles, cell: throughput },
      { title: 'Latency', value: (r) => r.latency_cycles, cell: latency },
      { title: 'At waits', value: (r) => r.waitcnt_stall_cycles },
      { title: 'Bound by', cell: (r) => title(r.bottleneck) },
      { title: 'Share', hint: "of the kernel's latency", value: (r) => r.share, cell: (r) => [percent(r.share), bar(1, [r.share, 'issue'])] },
    ].filter(Boolean), items, { first: 8 }), marksNote(items));
}

function boundsSection(region) {
  return section('bounds', 'Bounds', { note: `cycles per ${passOf(region)} that each limit alone allows` },
    bars(region.bounds.filter((b) => b.cycles > 0).map((b) => ({
      label: title(b.name), hint: portMeanings.get(b.name), size: b.cycles,
      strong: b.name === region.bottleneck, colour: b.name === region.bottleneck ? 'issue' : 'turn',
    }))));
}

function timeSection(region) {
  return section('time', region.wave_classes ? 'One group alone' : 'One wave alone',
    { note: `where its ${counted(region.latency_cycles, 'cycle')} go${region.wave_classes ? ', in the mean over its waves' : ''}` },
    bars(region.time.map((part) => ({ label: reasonTitle(part.name), size: part.cycles, colour: familyOf(part.name) }))));
}

function opcodesSection(region) {
  const mainPorts = new Map(region.classes?.map((c) => [c.name, c.port]));
  const opcodes = region.opcodes?.filter((o) => o.port === mainPorts.get(o.class));
  return section('opcodes', 'Costliest instructions', { note: `per ${passOf(region)}` }, table('Costliest instructions', [
    { title: 'Instruction', cell: (o) => h('code', o.mnemonic ?? o.name) },
    { title: 'Port', cell: (o) => o.port !== 'none' && title(o.port) },
    { title: 'Runs', fixed: true, value: (o) => o.executions },
    { title: 'Cycles', fixed: true, value: (o) => o.cycles },
  ], opcodes ?? region.classes ?? [], { first: 4 }));
}

function curveSection(kernel) {
  const { wave_curve: curve, memory_levels: levels } = kernel;
  const now = kernel.regions[kernel.focus ?? 0];
  return curve && section('curve', 'Throughput against waves',
    { contents: 'Waves', note: `cycles per ${passOf(now)}; ${counted(curve.enough_waves, 'wave is', 'waves are')} enough${curve.enough_waves_estimated ? ', by an estimate' : ''}` },
    waveCurves([{ label: nameOf(kernel), points: curve.points, now }]),
    levels && table('Memory levels', [
      { title: 'Memory from', cell: (level) => title(level.level) },
      { title: 'Throughput', value: (level) => level.throughput_cycles, cell: (level) => throughput(sideOf(now, level)) },
      { title: 'Latency', value: (level) => level.latency_cycles, cell: (level) => latency(sideOf(now, level)) },
      { title: 'Bound by', cell: (level) => title(level.bottleneck) },
    ], levels, { current: levels.find((level) => level.level === kernel.memory) }),
    marksNote([now, ...(levels ?? [])]));
}

function occupancySection({ occupancy, resources: r, staircases }) {
  const limits = [occupancy.limiter, ...(occupancy.tied ?? [])];
  const mostWaves = largest((staircases ?? []).flatMap((s) => s.stairs), (stair) => stair.waves_per_simd);
  const { headroom } = occupancy;
  const rows = [
    ['vgprs', r.vgprs, occupancy.allocated_vgprs, headroom.vgprs, r.registers_from],
    r.agprs > 0 && ['agprs', r.agprs, null, headroom.agprs ?? 0, r.registers_from],
    ['sgprs', r.sgprs, occupancy.allocated_sgprs, headroom.sgprs, r.registers_from],
    ['lds', r.lds_bytes, occupancy.allocated_lds_bytes, headroom.lds_bytes, r.lds_from],
    ['groups', r.group_size, null, null, r.group_size_from],
  ].filter(Boolean).map(([key, used, allocated, free, from]) => ({ key, used, allocated, free, from }));
  const optional = (name, field, hint) => ({ title: name, hint, fixed: true, value: (x) => x[field], cell: (x) => x[field] !== null && figure(x[field]) });
  return section('occupancy', 'Occupancy', { note: `${counted(occupancy.waves_per_simd, 'wave')} per SIMD, ${limitedBy(occupancy)}` },
    occupancy.next_step && h('p', h('strong', 'Next step: '), `${occupancy.next_step.text}.`),
    staircases && h('.stairs', staircases.map((s) => staircase(s, mostWaves, limits.includes(s.resource)))),
    table('Resources', [
      { title: 'Resource', cell: (x) => [title(x.key), ' ', origin(x.from)] },
      optional('Used', 'used'), optional('Allocated', 'allocated'), optional('Free', 'free', 'how much more costs no wave'),
      { title: 'Allows', hint: 'waves per SIMD', fixed: true, value: (x) => occupancy.limits[x.key === 'agprs' ? 'vgprs' : x.key] },
    ], rows, { current: rows.find((x) => x.key === occupancy.limiter) }));
}

function assumptionsSection({ assumptions }) {
  return assumptions?.length > 0 && section('assumptions', 'Assumptions', { contents: 'Assumptions', note: 'what the input does not say' },
    table('Assumptions', [
      { title: 'Topic', cell: (a) => h(a.headline ? 'span.tag.guess' : 'span.tag', a.topic) },
      { title: 'Assumption', wide: true, cell: (a) => a.message },
      { title: 'Set it with', cell: (a) => a.flag && h('code', a.flag) },
    ], assumptions, { first: 20 }));
}
