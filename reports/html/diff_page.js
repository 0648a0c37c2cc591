// The pages of a diff: one kernel in two versions, or the totals over many.

const verdictMarks = { helped: '✓ helped', hurt: '✗ hurt', noise: 'noise', added: 'added', removed: 'removed' };
const verdictTag = (verdict) => verdictMarks[verdict] && h(`span.tag.${verdict}`, verdictMarks[verdict]);
const moved = (change) => change.old !== change.new;
const fromTo = (old, now) => (old === now ? old : `${old} → ${now}`);
const oldToNew = (change) => fromTo(figure(change.old), figure(change.new));
const byPercent = (change) => moved(change) && (change.old === 0 ? 'from 0' : `${signed(change.percent)}%`);
const sideName = (place) => (place.flags ? `${place.file} ${place.flags}` : place.file);
const bases = (region) => [region.old_basis, region.new_basis];
const versionAlerts = (diff) => diff.warnings.map((warning) => h('p.alert', `Warning: ${warning.message}.`));

// bothSides gives a figure of a region in both versions, each with the marks of its basis.
function bothSides(region, key, spell) {
  return ['old', 'new'].map((side) => spell({ ...region[`${side}_basis`], [key]: region[key][side] }));
}
const throughputs = (region) => bothSides(region, 'throughput_cycles', throughput);
const latencies = (region) => bothSides(region, 'latency_cycles', latency);
const riseOf = (region) => roughly(byPercent(region.throughput_cycles), ...bases(region));

// pairedBars draws the old figure over the new one.
function pairedBars(change, most = Math.max(change.old, change.new)) {
  return h('.paired', bar(most, [change.old, 'turn']), bar(most, [change.new, change.verdict === 'hurt' ? 'vm' : 'issue']));
}

function diffPage(diff, chosen) {
  const pairs = diff.kernels ?? [];
  const allMatched = !diff.added?.length && !diff.removed?.length && !diff.failed_files?.length;
  // The few kernels of one file need no totals.
  if (allMatched && pairs.length > 0 && pairs.length <= 4 && pairs.every((pair) => pair.new.file === pairs[0].new.file)) {
    const pages = functionsLast(pairs, (pair) => pair.new).map((pair, n) => pairPage(diff, pair, n, pairs.length > 1));
    return { title: pages[0].title, elements: pages.map((page) => page.elements) };
  }
  return pairs[chosen] ? { ...pairPage(diff, pairs[chosen], 0, false), up: 'All kernels' } : totalsPage(diff, pairs);
}

function allWavesWords({ memory, total_cycles: cycles }) {
  const level = memory === 'auto' ? 'Under the cache model' : `If every load finds its data in ${title(memory)}`;
  return `${level}, the new code's waves together take ${times(cycles.new / cycles.old)} the cycles.`;
}

function pairPage(diff, pair, n, inContents) {
  const { headline } = pair;
  const cycles = headline.throughput_cycles;
  const otherWork = pair.warnings?.some((warning) => warning.kind === 'work');
  const unjudged = otherWork || (pair.expected_time && moved(pair.expected_time.waves)); // a wave's cycles are for different work
  const name = fromTo(nameOf(pair.old), nameOf(pair.new));
  const metrics = pair.metrics.map((metric, i) => ({ ...metric, label: diff.labels[i] }));
  const waves = metrics.find((metric) => metric.key === 'waves_per_simd');
  const spelt = (m) => ({ throughput_cycles: throughputs, latency_cycles: latencies })[m.key]?.(headline) ?? [figure(m.old), figure(m.new)];
  const classes = pair.opcodes ?? pair.classes ?? [];
  const mostCycles = largest(classes, (c) => Math.max(c.cycles.old, c.cycles.new));
  return {
    title: `${name} changed`,
    elements: [
      h('section.card.answer', { id: `answer-${n}`, tabindex: -1, 'data-contents': inContents ? nameOf(pair.new) : null },
        h('h1', h('bdi', name), h('span.note', `${fromTo(sideName(pair.old), sideName(pair.new))} · ${fromTo(pair.old.asic, pair.new.asic)}`)),
        pair.expected_time && h('p.verdict', h('strong', `${oldToNew(pair.expected_time.microseconds)} µs`), ' expected for the dispatch, ',
          h('strong', byPercent(pair.expected_time.microseconds) || 'unchanged'), ' ', verdictTag(pair.verdict),
          h('span.note', pair.expected_time.causes.map((cause) => cause.message).join('; '))),
        h(pair.expected_time ? 'p' : 'p.verdict', h('strong', `${fromTo(...throughputs(headline))} cycles`), ` of a SIMD per ${passOf({ kind: headline.kind, name: headline.new_name })}, `,
          h('strong', riseOf(headline) || 'unchanged'), ' ', !pair.expected_time && (otherWork ? h('span.tag.guess', 'for different work') : verdictTag(cycles.verdict)),
          moved(cycles) && headline.noise_cycles >= 0.01 && h('span.note', `the noise is ${plusMinus(headline.noise_cycles)} cycles`)),
        pair.expected_time && moved(pair.expected_time.waves) && h('p', allWavesWords(pair.expected_time)),
        pair.same_data && h('p', `For the same data, the new code is ${pair.same_data}.`),
        marksNote(bases(headline)), versionAlerts(diff),
        pair.assumed_trips && h('p.alert', `The code changed, and no figure would show a change in the assumed trips of ${pair.assumed_trips.join(', ')}.`),
        pair.warnings?.map((warning) => h('p.alert', warning.message)),
        pair.causes?.length > 0 && h('ul.causes', pair.causes.map((cause) => h(cause.minor ? 'li.minor' : 'li', cause.message))),
        h('.tiles',
          tile('Bound by', fromTo(title(headline.old_bottleneck), title(headline.new_bottleneck)), portMeanings.get(headline.new_bottleneck)),
          matrixTile(pair.matrix),
          tile('One wave alone', `${fromTo(...latencies(headline))} cycles`, byPercent(headline.latency_cycles) || 'unchanged'),
          waves && tile('Occupancy', `${oldToNew(waves)} waves per SIMD`, fromTo(limitedBy({ limiter: pair.old_limiter }), limitedBy({ limiter: pair.new_limiter })))),
        restsOn(pair.assumptions)),
      cards(
        section(`metrics-${n}`, 'Figures', {}, table('Figures', [
          { title: 'Figure', cell: (m) => h(moved(m) ? 'strong' : 'span', m.label) },
          { title: 'Old', fixed: true, value: (m) => m.old, cell: (m) => spelt(m)[0] },
          { title: 'New', fixed: true, value: (m) => m.new, cell: (m) => spelt(m)[1] },
          { title: 'Change', fixed: true, value: (m) => m.percent, cell: byPercent },
          { title: 'Verdict', cell: (m) => !(unjudged && m.key.endsWith('_cycles')) && verdictTag(m.verdict) },
          { title: 'Old over new', cell: (m) => moved(m) && pairedBars(m) },
        ], metrics, { first: 50 })),
        section(`classes-${n}`, 'Instructions that moved', {}, classes.length ? table('Instructions that moved', [
          { title: 'Instruction', cell: (c) => [c.name, c.port !== 'none' && h('span.note', ` ${title(c.port)}`)] },
          { title: 'Runs', value: (c) => c.executions.new, cell: (c) => oldToNew(c.executions) },
          { title: 'Cycles', value: (c) => c.cycles.new, cell: (c) => oldToNew(c.cycles) },
          { title: 'Old over new', cell: (c) => pairedBars(c.cycles, mostCycles) },
        ], classes) : h('p.note', 'None.'))),
      pair.regions.length > 1 && diffRegions(pair.regions, n),
    ],
  };
}

function diffRegions(regions, n) {
  // A region that only one version has shows only that side.
  const sides = (r, old, now) => {
    const { verdict } = r.throughput_cycles;
    return verdict === 'added' ? now : verdict === 'removed' ? old : fromTo(old, now);
  };
  const trips = (r, side) => `${figure(r[`${side}_trips`] ?? 0)} (${origins[r[`${side}_trips_from`]] ?? r[`${side}_trips_from`]})`;
  return section(`regions-${n}`, 'Regions', { note: 'matched by name and shape; a loop counts one trip' }, table('Regions', [
    { title: 'Region', cell: (r) => [sides(r, r.old_name, r.new_name), h('span.note', ` ${r.kind}`, r.kind !== 'kernel' && (r.new_source ?? r.old_source) && ` at ${sourceName(r.new_source ?? r.old_source)}`)] },
    { title: 'Trips', cell: (r) => r.kind === 'loop' && sides(r, trips(r, 'old'), trips(r, 'new')) },
    { title: 'Bound by', cell: (r) => sides(r, title(r.old_bottleneck), title(r.new_bottleneck)) },
    { title: 'Latency', value: (r) => r.latency_cycles.new, cell: (r) => sides(r, ...latencies(r)) },
    { title: 'Throughput', value: (r) => r.throughput_cycles.new, cell: (r) => sides(r, ...throughputs(r)) },
    { title: 'Change', value: (r) => r.throughput_cycles.percent, cell: (r) => r.old_name && r.new_name && riseOf(r) },
    { title: 'Verdict', cell: (r) => verdictTag(r.throughput_cycles.verdict) },
  ], regions), marksNote(regions.flatMap(bases)));
}

function totalsPage(diff, pairs) {
  const totals = (diff.totals ?? []).map((total, i) => ({ ...total, label: diff.labels[i] }));
  const cycles = totals.find((total) => total.key === 'throughput_cycles');
  const all = pairs.flatMap((pair) => bases(pair.headline));
  const count = (list) => list?.length ?? 0;
  const movers = (id, heading, indexes) => count(indexes) > 0 &&
    section(id, heading, { contents: heading, note: 'the largest change first' }, pairsTable(heading, pairs, indexes));
  const places = (id, heading, list) => count(list) > 0 && section(id, heading, {}, table(heading, [
    { title: 'Kernel', text: true, value: (place) => nameOf(place) }, { title: 'File', wide: true, text: true, value: (place) => place.file }], list));
  return {
    title: `${diff.old} → ${diff.new}`,
    elements: [
      h('section.card.answer', { id: 'answer' },
        h('h1', h('bdi', diff.old), '→', h('bdi', diff.new), h('span.note', `${counted(pairs.length, 'kernel')} in both`)),
        h('p.verdict', h('strong', `${figure(count(diff.helped))} helped`), ', ', h('strong', `${figure(count(diff.hurt))} hurt`),
          cycles && pairs.length > 0 && ['; in all ', h('strong', marked({ at_least: all.some((of) => of.at_least) }, roughly(`${oldToNew(cycles.all)} cycles`, ...all.filter(estimated).slice(0, 1)))), `, ${byPercent(cycles.all) || 'unchanged'}`],
          h('span.note', `${figure(count(diff.added))} added, ${figure(count(diff.removed))} removed`)),
        diff.microseconds && h('p', 'The dispatches take ', h('strong', `${oldToNew(diff.microseconds)} µs`), `, ${byPercent(diff.microseconds) || 'unchanged'}`),
        marksNote(all), versionAlerts(diff),
        cycles?.left_out > 0 && h('p.alert', `The cycles leave out ${counted(cycles.left_out, 'kernel')} in which loops with assumed trips changed.`),
        count(diff.failed_files) > 0 && h('p.alert', `Not analyzed: ${diff.failed_files.join(', ')}`),
        pairs.some((pair) => pair.assumptions.length) && h('p.note', "Each kernel's page lists what its cycles assume.")),
      movers('hurt', 'Hurt', diff.hurt), movers('helped', 'Helped', diff.helped),
      pairs.length > 0 && section('totals', 'Totals', { contents: 'Totals' }, table('Totals', [
        { title: 'Figure', cell: (t) => h(moved(t.all) ? 'strong' : 'span', t.label) },
        { title: 'All kernels', fixed: true, value: (t) => t.all.new, cell: (t) => oldToNew(t.all) },
        { title: 'Change', fixed: true, value: (t) => t.all.percent, cell: (t) => byPercent(t.all) },
        { title: 'Affected kernels', fixed: true, value: (t) => t.affected.new, cell: (t) => t.helped + t.hurt > 0 && oldToNew(t.affected) },
        { title: 'Change', fixed: true, value: (t) => t.affected.percent, cell: (t) => byPercent(t.affected) },
        { title: 'Helped', fixed: true, value: (t) => t.helped, cell: (t) => brief(t.helped) },
        { title: 'Hurt', fixed: true, value: (t) => t.hurt, cell: (t) => brief(t.hurt) },
      ], totals, { first: 50 })),
      cards(places('added', 'Added', diff.added), places('removed', 'Removed', diff.removed)),
      pairs.length > 0 && section('kernels', 'All kernels', { contents: 'Kernels' },
        filtered([...pairs.keys()], (i) => `${nameOf(pairs[i].new)} ${pairs[i].new.file}`, (kept, sorting) => pairsTable('All kernels', pairs, kept, sorting))),
    ],
  };
}

function pairsTable(label, pairs, indexes, sorting) {
  const cycles = (i) => pairs[i].headline.throughput_cycles;
  return table(label, [
    { title: 'Kernel', text: true, value: (i) => nameOf(pairs[i].new), cell: (i) => h('a', { href: `#kernel-${i}` }, nameOf(pairs[i].new)) },
    { title: 'File', wide: true, text: true, value: (i) => pairs[i].new.file },
    { title: 'Throughput', value: (i) => cycles(i).new, cell: (i) => fromTo(...throughputs(pairs[i].headline)) },
    { title: 'Change', value: (i) => cycles(i).percent, cell: (i) => riseOf(pairs[i].headline) },
    { title: 'Verdict', cell: (i) => [verdictTag(pairs[i].verdict), pairs[i].expected_time && h('span.note', ` ${oldToNew(pairs[i].expected_time.microseconds)} µs`), pairs[i].warnings?.length > 0 && [' ', h('span.tag.guess', { title: pairs[i].warnings[0].message }, 'may mislead')]] },
    { title: 'Likeliest cause', wide: true, cell: (i) => pairs[i].causes?.find((cause) => !cause.minor)?.message },
  ], indexes, { sorting });
}
