// Where the trips of a loop begin in a timeline, and which stretch of it is steady.

// tripsLoop gives the loop whose trips are marked, with the row that begins one: the
// headline if that is a loop, or else the hottest loop within it.
function tripsLoop({ kernel, headline, code }) {
  const hot = kernel.regions[kernel.hot_loop];
  const loop = headline.kind === 'loop' ? headline : hot?.first_row >= headline.first_row && hot.end_row <= headline.end_row && hot;
  const header = loop && Object.keys(code.labels).find((row) => code.labels[row] === loop.name);
  return loop ? { name: loop.name, row: Number(header ?? loop.first_row) } : null;
}

// steadyStretch gives the times of a few trips late enough that every wave has started, or
// with too few trips all the time from then on. Each wave is a list of its events.
function steadyStretch(waves, loop, end) {
  const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];
  const started = largest(waves, ([first]) => first?.issue ?? 0);
  const trips = waves.flatMap((events) => {
    const starts = events.filter((e) => e.row === loop?.row).map((e) => e.start);
    return starts.slice(1).map((next, i) => ({ start: starts[i], length: next - starts[i] }));
  });
  if (trips.length < 2 * waves.length) return [Math.min(started, end / 2), end];
  const span = (waves.length > 1 ? 3 : 2) * median(trips.map((trip) => trip.length));
  const from = Math.max(median(trips.map((trip) => trip.start)), Math.min(started, end - span));
  return [from, from + span];
}
