// The tables of a kernel's waits, accesses, branches, registers and source lines.

const lineColumn = (page) => ({ title: 'Line', value: (item) => item.line, cell: (item) => page.lineLink(item.line) });

function onLine(page, line) {
  const [row] = page.code.rowsAt(line);
  return [row !== undefined && page.code.source(row) ? ' at ' : ' on line ', page.lineLink(line)];
}

function detailSections(page) {
  return [waitsSection(page), accessesSection(page), cards(branchesSection(page), sourceSection(page), compilerSection(page.kernel)), checksSection(page)];
}

function waitsSection(page) {
  const waits = page.kernel.waits?.toSorted((a, b) => b.exposed_cycles - a.exposed_cycles || b.stall_cycles - a.stall_cycles);
  const most = largest(waits ?? [], (w) => w.stall_cycles);
  const culprit = ({ operations }) => {
    const last = operations?.reduce((worst, op) => (op.stall_cycles >= worst.stall_cycles ? op : worst), operations[0]);
    return last ? [h('code', last.mnemonic), onLine(page, last.line), operations.length > 1 && ` and ${operations.length - 1} more`] : 'nothing';
  };
  return waits && section('waits', 'Waits', { contents: 'Waits', note: 'cycles in one pass through the kernel; only the exposed part costs throughput' },
    table('Waits', [
      lineColumn(page),
      { title: 'Wait', cell: (w) => h('code', w.text) },
      { title: 'Waits for', wide: true, cell: culprit },
      { title: 'Runs', value: (w) => w.executions },
      { title: 'Stall', value: (w) => w.stall_cycles },
      { title: 'Hidden', value: (w) => w.hidden_cycles },
      { title: 'Exposed', value: (w) => w.exposed_cycles },
      { title: [swatch('hidden', 'hidden'), swatch('exposed', 'exposed')], cell: (w) => bar(most, [w.hidden_cycles, 'hidden'], [w.exposed_cycles, 'exposed']) },
    ], waits, { first: 8 }));
}

function accessesSection(page) {
  const accesses = page.kernel.accesses?.toSorted((a, b) => b.cycles - a.cycles);
  return accesses && section('accesses', 'Memory accesses', { note: 'cycles on the port for one execution' }, table('Memory accesses', [
    lineColumn(page),
    { title: 'Instruction', text: true, value: (a) => a.mnemonic, cell: (a) => h('code', a.mnemonic) },
    { title: 'Lanes', wide: true, cell: (a) => [a.pattern, ' ', origin(a.from), a.rests_on && h('span.note', ` if ${a.rests_on.join(' and ')}`)] },
    { title: 'Level', cell: (a) => title(a.level ?? a.space) },
    { title: 'Expected from', hint: 'the shares of its lines, by the cache model', cell: (a) => a.traffic && [servedBar(a.traffic.served), ' ', h('span.tag', a.traffic.from)] },
    { title: 'Cycles', value: (a) => a.cycles },
  ], accesses, { first: 8 }));
}

function branchesSection(page) {
  const { branches } = page.kernel;
  return branches && section('branches', 'Branches', {}, table('Branches', [
    lineColumn(page),
    { title: 'Kind', cell: (b) => (b.divergent ? 'divergent' : 'uniform') },
    { title: 'Taken', value: (b) => b.taken, cell: (b) => percent(b.taken) },
    { title: 'From', wide: true, cell: (b) => [origin(b.from), b.loop && ` by the trips of ${b.loop}`] },
  ], branches, { first: 8 }));
}

function peakSection(page) {
  const peak = page.kernel.register_peak;
  const values = [...(peak?.values ?? []), ...(peak?.agpr_values ?? [])];
  return peak && section('peak', 'Register peak', {},
    h('p', `${counted(peak.vgprs, 'VGPR')} live`, onLine(page, peak.line),
      peak.agprs > 0 && [`; ${counted(peak.agprs, 'AGPR')}`, onLine(page, peak.agpr_line)], `; ${counted(peak.sgprs, 'SGPR')}`, onLine(page, peak.sgpr_line), '.'),
    values.length > 0 && table('Values live at the peak', [
      { title: 'Register', cell: (v) => h('code', v.register) },
      { title: 'Defined on', value: (v) => v.defined?.[0] ?? 0, cell: (v) => (v.defined?.length ? lineLinks(page, v.defined) : 'entry') },
      { title: 'Last used on', value: (v) => v.last_use, cell: (v) => v.last_use > 0 && page.lineLink(v.last_use) },
    ], values, { first: 10 }));
}

function sourceSection(page) {
  const lines = page.kernel.source_lines;
  const most = largest(lines ?? [], (s) => s.latency_cycles);
  return lines && section('source', 'Source lines', { note: 'cycles of one wave alone' }, table('Source lines', [
    { title: 'Place', wide: true, text: true, value: (s) => s.line, cell: (s) => (s.line ? page.sourceLink(s) : 'no line') },
    { title: 'Instructions', value: (s) => s.instructions },
    { title: 'Stall', value: (s) => s.stall_cycles },
    { title: 'Latency', value: (s) => s.latency_cycles, cell: (s) => [figure(s.latency_cycles), bar(most, [s.latency_cycles, 'issue'])] },
  ], lines.toSorted((a, b) => b.latency_cycles - a.latency_cycles), { first: 8 }));
}

function compilerSection({ compiler }) {
  return compiler?.statistics && section('compiler', "The compiler's own figures", { note: compiler.name }, table('Compiler statistics', [
    { title: 'Figure', cell: (s) => s.name },
    { title: 'Value', fixed: true, value: (s) => s.value },
  ], compiler.statistics, { first: 8 }));
}

function checksSection(page) {
  const { checks } = page.kernel;
  return checks && section('checks', 'Checks against a run', {}, table('Checks', [
    { title: 'Check', cell: (c) => c.name },
    { title: 'Result', cell: (c) => h(c.ok ? 'span.tag' : 'span.tag.guess', c.ok ? 'passed' : 'failed') },
    { title: 'Detail', wide: true, cell: (c) => c.detail },
    { title: 'Lines', cell: (c) => lineLinks(page, c.lines) },
  ], checks));
}
