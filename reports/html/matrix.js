// How well the matrix unit is fed, and where its idle time goes.

const gapWords = new Map(Object.entries({
  'memory-wait': ['wait for vector memory', 'vm'], 'lds-wait': ['wait for LDS or scalar loads', 'lgkm'], barrier: ['barrier', 'barrier'],
  'bank-conflict': ['LDS bank conflicts', 'lgkm'], lds: ['issue of LDS accesses', 'port'], vmem: ['issue of vector memory', 'port'],
  valu: ['vector arithmetic', 'issue'], other: ['scalar work, branches, s_nop', 'flow'],
}));
const gapTitle = (cause) => gapWords.get(cause)?.[0] ?? cause;

const efficiency = (region) => marked(region, percent(region.matrix.efficiency), '≤ ');
const matrixPlace = (region) => (region.kind === 'kernel' ? 'the whole kernel' : `${region.kind} ${region.name}`);

function matrixVerdict(kernel, headline) {
  const hot = kernel.regions[kernel.matrix_region];
  return hot && h('p.verdict', h('strong', `${efficiency(hot)} matrix efficiency`), ` and ${figure(hot.matrix.tflops)} TFLOPS in ${matrixPlace(hot)}`,
    hot !== headline && headline.matrix && h('span.note', `${efficiency(headline)} and ${figure(headline.matrix.tflops)} TFLOPS in ${matrixPlace(headline)}`));
}

function matrixSection(page) {
  const hot = page.kernel.regions[page.kernel.matrix_region];
  if (!hot?.matrix.gaps) return null;
  const { idle_cycles: idle, idle_causes: causes, gaps } = hot.matrix;
  return section('matrix', 'Idle matrix cycles', { contents: 'Matrix', note: `${figure(idle)} of ${throughput(hot)} per ${passOf(hot)}` },
    bars(causes.map((cause) => ({ label: gapTitle(cause.name), size: cause.cycles, colour: gapWords.get(cause.name)?.[1] ?? 'turn' }))),
    table('Largest gaps', [
      { title: 'Lines', cell: (gap) => [page.lineLink(gap.first_line), gap.last_line > gap.first_line && [' to ', page.lineLink(gap.last_line)]] },
      { title: 'Cause', cell: (gap) => gapTitle(gap.cause) },
      { title: 'Cycles', value: (gap) => gap.cycles },
      { title: 'Share', hint: 'of the idle cycles', value: (gap) => gap.cycles / idle, cell: (gap) => percent(gap.cycles / idle) },
    ], gaps));
}

function matrixTile(change) {
  const both = (c, spell) => fromTo(spell(c.old), spell(c.new));
  const moved = (change?.idle_causes ?? []).filter((c) => Math.abs(c.new - c.old) >= 0.01).map((c) => `${gapTitle(c.cause)} ${both(c, percent)}`);
  return change && tile('Matrix efficiency', (change.estimated ? '~' : '') + both(change.efficiency, percent),
    joined([`${both(change.tflops, figure)} TFLOPS`, ...moved], '; '));
}
