// A thread trace's cycles beside the predicted ones.

const predictionError = ({ measured, predicted }) => `${signed(Math.round(1000 * (predicted / measured - 1)) / 10)}%`;

function measuredVerdict(region) {
  const measured = region.measured_cycles;
  return measured > 0 && h('p.verdict.measured', 'Measured: ', h('strong', counted(measured, 'cycle')), ` per ${passOf(region)} in the trace`,
    h('span.note', `the predicted throughput differs by ${predictionError({ measured, predicted: region.throughput_cycles })}`));
}

function gapsSection(page) {
  const { kernel: { gaps, regions }, code } = page;
  if (!gaps) return null;
  const gapTable = (label, items, place, name, first) => {
    const most = largest(items, (gap) => Math.max(gap.measured, gap.predicted) * gap.runs);
    return items.length > 0 && table(label, [
      { title: 'Line', value: (gap) => code.lines[place(gap)], cell: (gap) => page.rowLink(place(gap)) },
      { title: label, wide: true, cell: name },
      { title: 'Runs', value: (gap) => gap.runs },
      { title: 'Measured', value: (gap) => gap.measured },
      { title: 'Predicted', value: (gap) => gap.predicted },
      { title: 'Gap', value: (gap) => Math.abs(gap.total), cell: (gap) => h('strong', signed(gap.total)) },
      { title: [swatch('turn', 'measured'), swatch('issue', 'predicted')], cell: (gap) => pairedBars({ old: gap.measured * gap.runs, new: gap.predicted * gap.runs }, most) },
    ], items, { first });
  };
  return section('gaps', 'Measured and predicted', { contents: 'Trace', note: "largest gap first; cycles are for one pass or run, and Gap is predicted less measured over all of a wave's runs" },
    gapTable('Region', gaps.filter((gap) => gap.row < 0), (gap) => regions[gap.region].first_row, (gap) => `${matrixPlace(regions[gap.region])} (${predictionError(gap)})`, 6),
    gapTable('Instruction', gaps.filter((gap) => gap.row >= 0), (gap) => gap.row, (gap) => h('code', code.text[gap.row]), 12));
}
