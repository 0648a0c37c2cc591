// Bars and line charts. Every mark has its figure in text too.

const width = (part, whole) => `${whole > 0 ? clamp((100 * part) / whole, 0, 100) : 0}%`;

// bar draws parts, each [size, colour], on a track that stands for whole.
function bar(whole, ...parts) {
  return h('span.bar', { 'aria-hidden': true },
    parts.map(([size, colour]) => size > 0 && h(`i.${colour}`, { style: { width: width(size, whole) } })));
}

// bars draws items, each {label, size, colour, text, strong}, to one scale.
function bars(items) {
  const most = largest(items, (item) => item.size);
  return h('.bars', items.map((item) => h(item.strong ? '.strong' : 'div', { title: item.hint },
    h('span', item.label), bar(most, [item.size, item.colour]), h('span.number', item.text ?? figure(item.size)))));
}

const swatch = (colour, label) => h('span.key', h(`i.${colour}`), label);

// tickStep gives a round step that cuts a span into about so many parts.
function tickStep(span, parts) {
  const rough = Math.max(span, 1e-9) / parts;
  const power = 10 ** Math.floor(Math.log10(rough));
  return power * [1, 2, 5, 10].find((factor) => factor * power >= rough);
}

function ticks(most, step) {
  return Array.from({ length: Math.floor(most / step + 1e-9) + 1 }, (_, i) => i * step);
}

// plot makes the axes of a chart. Its marks(x, y) gets the two scales.
function plot({ label, size: [w, high], xRange: [xLeast, xMost], xTicks, xTitle, xText = figure, yMost, yParts = 4 }, marks) {
  const step = tickStep(yMost || 1, yParts);
  const top = Math.ceil((yMost || 1) / step - 1e-9) * step;
  const [left, right, above, below] = [14 + 7 * brief(top).length, 18, 20, 36];
  const x = (value) => left + ((value - xLeast) / (xMost - xLeast || 1)) * (w - left - right);
  const y = (value) => high - below - (value / top) * (high - below - above);
  return svg('svg.chart', { viewBox: `0 0 ${w} ${high}`, role: 'img', 'aria-label': label, style: { 'max-width': `${w * 1.2}px` } },
    ticks(top, step).map((value) => [
      svg('line.grid', { x1: left, x2: w - right, y1: y(value), y2: y(value) }),
      svg('text', { x: left - 6, y: y(value) + 4, 'text-anchor': 'end' }, brief(value) || '0')]),
    xTicks.map((value) => svg('text', { x: x(value), y: high - below + 15, 'text-anchor': 'middle' }, xText(value))),
    svg('text', { x: (left + w - right) / 2, y: high - 4, 'text-anchor': 'middle' }, xTitle),
    marks(x, y));
}

const seriesColours = ['issue', 'vm', 'port', 'flow', 'barrier', 'drain'];
const seriesDashes = ['', '7 4', '2 4', '10 3 2 3'];
const seriesStyle = (i) => ({ color: `var(--${seriesColours[i % seriesColours.length]})`, 'stroke-dasharray': seriesDashes[i % seriesDashes.length] });

// waveCurves draws throughput against waves. Each series is {label, points, waves}, and
// gets a ring at its own waves. A hollow point is an estimate.
function waveCurves(series) {
  const all = series.flatMap((s) => s.points);
  const most = Math.ceil(largest(all, (p) => p.waves));
  const chart = plot({
    label: `Throughput cycles against waves per SIMD. ${series.map((s) => `${s.label}: ${s.points.map(throughput).join('; ')}`).join('. ')}`,
    size: [540, 230], xRange: [Math.min(1, ...all.map((p) => p.waves)) - 0.4, most + 0.3], xTitle: 'waves per SIMD',
    xTicks: ticks(most, Math.ceil(most / 16)).slice(1), yMost: largest(all, (p) => p.throughput_cycles),
  }, (x, y) => series.map((s, i) => svg('g', { style: seriesStyle(i) },
    svg('polyline.line', { points: s.points.map((p) => `${x(p.waves)},${y(p.throughput_cycles)}`).join(' ') }),
    s.points.map((p) => {
      const at = { cx: x(p.waves), cy: y(p.throughput_cycles) };
      return [
        svg(estimated(p) ? 'circle.hollow' : 'circle.dot', { ...at, r: 3.5 },
          svg('title', `${s.label}, ${counted(p.waves, 'wave')}: ${throughput(sideOf(s.now, p))} cycles`)),
        series.length === 1 && most <= 12 && Number.isInteger(p.waves) &&
          svg('text.mark', { x: at.cx + 4, y: at.cy - 11, 'text-anchor': 'middle' }, roughly(brief(p.throughput_cycles), p))];
    }),
    svg('circle.ring', { cx: x(s.now.waves), cy: y(s.now.throughput_cycles), r: 7.5 }))));
  const key = (s, i) => h('span.key', svg('svg', { width: 28, height: 8, style: seriesStyle(i) }, svg('path.line', { d: 'M0 4H28' })), s.label);
  return [chart, h('.legend', series.length > 1 && series.map(key),
    h('span', `A ring marks the waves of the headline.${all.some(estimated) ? ' Hollow points are estimates; --full schedules them.' : ''}`))];
}

// staircase draws the occupancy against one resource, with a dot for the kernel.
function staircase({ resource, amount, stairs }, mostWaves, limiting) {
  const most = stairs.at(-1).to;
  const here = stairs.find((stair) => amount <= stair.to) ?? stairs.at(-1);
  const name = resource === 'lds' ? 'LDS bytes' : title(resource);
  const words = (stair) => `${figure(stair.from)} to ${figure(stair.to)}: ${counted(stair.waves_per_simd, 'wave')}`;
  return plot({
    label: `Waves per SIMD against ${name}, now ${amount}. ${stairs.map(words).join('; ')}`, size: [260, 135],
    xRange: [0, most], xTicks: ticks(most, most / 4).map(Math.round), yMost: mostWaves, yParts: 2,
    xText: (value) => (value >= 2048 && value % 1024 === 0 ? `${value / 1024}K` : figure(value)),
    xTitle: `${name}: ${figure(amount)}${limiting ? ' (the limit)' : ''}`,
  }, (x, y) => svg('g', { style: { color: `var(--${limiting ? 'vm' : 'issue'})` } },
    stairs.map((stair) => svg('rect.stair', {
      x: x(Math.max(0, stair.from - 1)), width: x(stair.to) - x(Math.max(0, stair.from - 1)),
      y: y(stair.waves_per_simd), height: y(0) - y(stair.waves_per_simd),
    }, svg('title', `${name} ${words(stair)}`))),
    svg('path.line', { d: stairs.map((s, i) => `${i ? 'L' : 'M'}${x(Math.max(0, s.from - 1))} ${y(s.waves_per_simd)}H${x(s.to)}`).join('') }),
    svg('circle.now', { cx: x(amount), cy: y(here.waves_per_simd), r: 4.5 })));
}
