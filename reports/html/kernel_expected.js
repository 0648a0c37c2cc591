// The expected figure, the levels that serve each access, and the roofline.

const servedLevels = [['l1', 'L1', 'issue'], ['l2', 'L2', 'port'], ['llc', 'last level', 'flow'], ['dram', 'DRAM', 'vm']];

function expectedVerdict({ expected: e, regions: [whole], stage }) {
  if (!e) return null;
  const timed = e.microseconds !== undefined;
  const [time, best, unit] = timed ? [e.microseconds, e.best_microseconds, 'µs'] : [e.throughput_cycles, e.best_throughput_cycles, 'cycles'];
  return h('p.verdict.expected', 'Expected: ', h('strong', `${marked(sideOf(whole, e), figure(time), 'at least ')} ${unit}`),
    !timed && ` of a SIMD per ${stage === 'function' ? 'call' : 'wave'}`, ', bound by ', h('strong', title(e.limit ?? e.bottleneck)),
    h('span.note', joined([
      !whole.at_least && `from ${figure(Math.max(best, time * (1 - (e.unknown_share ?? 0))) / e.spread)} to ${figure(time * e.spread)}${e.spread_checked ? '' : ', a range that no timed kernel checks'}`,
      e.served && `best case, all hits: ${figure(best)} ${unit}`].filter(Boolean), ' · ')));
}

// servedBar draws the shares of some lines that each level serves.
function servedBar(served) {
  const parts = servedLevels.filter(([key]) => served[key] > 0);
  return [bar(1, ...parts.map(([key, , colour]) => [served[key], colour])), ' ', parts.map(([key, name]) => `${name} ${percent(served[key])}`).join(', ')];
}

function rooflineSection({ expected: e }) {
  if (!e?.roofline || !e.served) return null;
  const { unit, wave_operations: operations, rate: reached, peak_rate: peak } = e.roofline;
  const roofs = [['DRAM', e.roofline.dram_bytes_rate, e.wave_dram_bytes, 'vm'], ['L2', e.roofline.l2_bytes_rate, e.wave_l2_bytes, 'port']]
    .map(([name, bandwidth, bytes, colour]) => ({ name, bandwidth, colour, intensity: bytes > 0 ? operations / bytes : null }));
  const placed = roofs.filter((roof) => roof.intensity !== null);
  const words = (roof) => `${figure(roof.intensity)} ${unit} for each byte of ${roof.name}`;
  const scale = peak >= 1e4 ? { billions: 1e3, name: 'trillion' } : { billions: 1, name: 'billion' };
  const summary = [`${figure(reached / scale.billions)} of ${figure(peak / scale.billions)} ${scale.name} ${unit} a second`, ...placed.map(words)].join('; ');
  return section('roofline', 'Roofline', { contents: 'Roofline', note: 'the whole kernel, at its expected throughput' },
    rooflineChart(roofs, placed, e.roofline, scale, summary, words),
    h('.legend', roofs.map((roof) => swatch(roof.colour, `${roof.name}: ${figure(roof.bandwidth)} GB/s`))),
    h('p.note', `${summary}. Each dot is the kernel, under the roof of its own colour.`), h('p', 'Cache lines served by: ', servedBar(e.served)));
}

// rooflineChart has a logarithmic scale on both axes, in whole powers of ten.
function rooflineChart(roofs, placed, { unit, rate: reached, peak_rate: peak }, scale, label, words) {
  const [w, high, left, right, above, below] = [540, 250, 50, 18, 20, 36];
  const decades = (values) => [Math.floor(Math.log10(Math.min(...values)) - 0.2), Math.ceil(Math.log10(Math.max(...values)) + 0.1)];
  const [xLeast, xMost] = decades([...roofs.map((roof) => peak / roof.bandwidth), ...placed.map((roof) => roof.intensity)]);
  const [yLeast, yMost] = decades([reached, peak, peak / 10]);
  const x = (value) => left + ((Math.log10(value) - xLeast) / (xMost - xLeast)) * (w - left - right);
  const y = (value) => high - below - ((Math.log10(value) - yLeast) / (yMost - yLeast)) * (high - below - above);
  const powers = (least, most) => ticks(most - least, Math.ceil((most - least) / 6)).map((step) => 10 ** (least + step));
  const line = ({ bandwidth }) => {
    const start = Math.max(10 ** xLeast, 10 ** yLeast / bandwidth);
    return `M${x(start)} ${y(start * bandwidth)}L${x(peak / bandwidth)} ${y(peak)}H${w - right}`;
  };
  const coloured = (roof) => ({ style: { color: `var(--${roof.colour})` } });
  return svg('svg.chart', { viewBox: `0 0 ${w} ${high}`, role: 'img', 'aria-label': `Roofline: ${label}`, style: { 'max-width': `${w * 1.2}px` } },
    powers(yLeast, yMost).map((value) => [
      svg('line.grid', { x1: left, x2: w - right, y1: y(value), y2: y(value) }),
      svg('text', { x: left - 6, y: y(value) + 4, 'text-anchor': 'end' }, brief(value / scale.billions))]),
    powers(xLeast, xMost).map((value) => svg('text', { x: x(value), y: high - below + 15, 'text-anchor': 'middle' }, brief(value))),
    svg('text', { x: (left + w - right) / 2, y: high - 4, 'text-anchor': 'middle' }, `${unit} for each byte`),
    svg('text', { x: 0, y: 10 }, `${scale.name}s a second`),
    roofs.map((roof) => svg('g', coloured(roof), svg('path.line', { d: line(roof) }))),
    placed.map((roof) => svg('g', coloured(roof), svg('circle.dot', { cx: x(roof.intensity), cy: y(reached), r: 5 }, svg('title', words(roof))))));
}
