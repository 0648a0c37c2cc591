// The panel that says all that is known of the selected instruction.

function inspect(page, row) {
  const { code, related, kernel, headline } = page;
  const [cost, timing] = [page.cost(row), code.timing(row)];
  const [branch] = code.noted('branches', row);
  const [access] = code.noted('accesses', row);
  const [wait] = code.noted('waits', row);
  const reasons = (cost?.reasons?.split(' ') ?? []).map((pair) => pair.split('='));
  const busy = Object.entries(timing.ports).filter(([, cycles]) => cycles > 0);
  const banks = kernel.register_peak?.agprs ? ['vgprs', 'agprs', 'sgprs'] : ['vgprs', 'sgprs'];
  const facts = [
    ['Source', code.source(row) && h('span', { title: code.source(row).file }, sourceName(code.source(row)))],
    ['Runs', cost ? [figure(cost.executions), cost.critical && ', on the critical path'] : `outside ${page.region.name}`],
    ['Issue', `${counted(timing.issue, 'cycle')}${timing.latency > timing.issue ? `; result after ${figure(timing.latency)}` : ''}`],
    ['Measured', cost?.measured > 0 && `${counted(cost.measured, 'cycle')} among the other waves; predicted ${figure(cost.predicted ?? 0)}`],
    ['Stall', cost?.stall > 0 && [`${figure(cost.stall)}, of which `, h('strong', `${figure(cost.exposed)} exposed`)]],
    ['Because', reasons.length > 0 && reasons.map(([reason, cycles]) => h('div', swatch(familyOf(reason), `${reasonTitle(reason)} ${figure(Number(cycles))}`)))],
    ['Ports', busy.map(([port, cycles]) => `${title(port)} ${figure(cycles)}`).join(', ')],
    ['Branch', branch && [`${branch.divergent ? 'divergent' : 'uniform'}, ${percent(branch.taken)} taken `, origin(branch.from)]],
    ['Lanes', access && [access.pattern, ' ', origin(access.from)]],
    ['Active', timing.active_lanes && counted(timing.active_lanes, 'lane')],
    ...banks.map((bank, i) => [i === 0 && 'Live', h('span', { 'data-bank': bank }, counted(code.live(row, bank), `${bank[0].toUpperCase()}GPR`),
      kernel.ruler && [' ', h('span.note', code.liveNames(row, bank))])]),
  ];
  const firstUse = (other) => {
    const line = wait?.operations?.find((op) => op.line === code.lines[other])?.first_use;
    return line && `first needed on line ${line}`;
  };
  const traced = row >= headline.first_row && row < headline.end_row;
  return [
    h('h3', `Line ${code.lines[row]}`, h('span.note', `${timing.class} · offset 0x${code.offsets[row].toString(16)}`)),
    h('p', h('code', code.text[row])),
    code.noted('diagnostics', row).slice(0, 5).map((d) => h(d.severity === 'note' ? 'p.note' : 'p.alert', `${d.severity}: ${d.message}`)),
    h('dl', facts.filter(([, value]) => value).map(([name, value]) => [h('dt', name), h('dd', value)])),
    kernel.code.waits_for[row]?.length === 0 && h('p.note', 'Nothing is in flight that this waits for.'),
    relatedRows(page, 'Waits for', 'load', related.loads, firstUse),
    relatedRows(page, 'Producers', 'producer', related.producers),
    relatedRows(page, 'Consumers', 'consumer', related.consumers),
    relatedRows(page, 'Awaited by', 'consumer', related.waits),
    !traced && h('p.note', `Dependencies are traced only into ${headline.name}, which --region chose.`),
  ];
}

function relatedRows(page, heading, colour, rows, remark = () => '') {
  const most = 40;
  const { code } = page;
  const registers = (set) => {
    const names = [...set];
    const carried = names.some((name) => name.endsWith('↻'));
    return [...new Set(names.map((name) => name.replace('↻', '')))].join(' ') + (carried ? ', across trips' : '');
  };
  return rows.size > 0 && [h('h4', heading), h(`ul.related.lit-${colour}`, [...rows].sort(([a], [b]) => a - b).slice(0, most).map(([row, set]) =>
    h('li', link([h('span.note', code.lines[row]), ' ', code.text[row]], () => page.jump(row)), h('.note', remark(row) || registers(set))))),
  rows.size > most && h('p.note', `and ${figure(rows.size - most)} more`)];
}

// liveRanges puts a row of the ruler in words, such as "v0–v3 v7".
function liveRanges(marks, prefix) {
  return [...marks.matchAll(/\S+/g)].map(({ 0: run, index }) =>
    prefix + index + (run.length > 1 ? `–${prefix}${index + run.length - 1}` : '')).join(' ');
}
