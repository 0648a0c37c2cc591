// Reads back the columns of html_data.go, and indexes them.

const valueAt = (column, i) => column.values[column.index[i]];

function summed({ steps = [] }) {
  let sum = 0;
  return Int32Array.from(steps, (step) => (sum += step));
}

function grouped(items, keyOf) {
  const groups = new Map();
  for (const item of items ?? []) {
    const key = keyOf(item);
    if (groups.has(key)) groups.get(key).push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

// A Code is a kernel's rows, and what links them.
class Code {
  constructor(kernel) {
    this.kernel = kernel;
    this.text = kernel.code.text;
    this.count = this.text.length;
    this.lines = summed(kernel.code.lines);
    this.offsets = summed(kernel.code.offsets);
    this.labels = kernel.code.labels;
    this.hasSources = Boolean(kernel.code.sources);
    this.waitRows = Object.keys(kernel.code.waits_for).map(Number);
    this.byLine = Int32Array.from(this.text, (_, row) => row).sort((a, b) => this.lines[a] - this.lines[b] || a - b);
    this.readers = summed(kernel.dependencies?.to ?? {});
    this.carried = new Set(kernel.dependencies?.carried);
    const byLine = (items) => grouped(items, (item) => item.line);
    this.notes = { waits: byLine(kernel.waits), branches: byLine(kernel.branches), accesses: byLine(kernel.accesses), diagnostics: byLine(kernel.diagnostics) };
  }

  timing(row) { return valueAt(this.kernel.code.timings, row); }
  live(row, bank) { return valueAt(this.kernel.code.live, row)[['vgprs', 'sgprs', 'agprs'].indexOf(bank)]; }
  source(row) {
    const source = this.hasSources && valueAt(this.kernel.code.sources, row);
    return source?.line ? source : null;
  }

  // sameSource reports whether two rows come from one source line.
  sameSource(row, other) { return this.source(row) !== null && this.source(row) === this.source(other); }

  // liveNames lists the registers that a row's count of a bank counts.
  liveNames(row, bank) {
    const { uncounted = '', unmarked = '' } = valueAt(this.kernel.ruler.counts, row);
    const left = uncounted.split(' ');
    const marks = [...this.marks(row, bank)].map((mark, register) => (left.includes(bank[0] + register) ? ' ' : mark)).join('');
    return joined([liveRanges(marks, bank[0]), bank === 'sgprs' && unmarked], ' ');
  }

  noted(kind, row) { return this.notes[kind].get(this.lines[row]) ?? []; }

  // marks gives a character for each register: '^' written, 'v' read, 'x' both, ':' live.
  marks(row, bank) { return Code.unpack(valueAt(this.kernel.ruler[bank], row)); }
  static unpack(packed) { return packed.replace(/(\D)(\d+)/g, (_, mark, count) => mark.repeat(count)); }

  // rowsAt gives the rows of a line, which are several where a macro made them.
  rowsAt(line) {
    const from = (least) => firstWhere(this.count, (i) => this.lines[this.byLine[i]] >= least);
    return [...this.byLine.subarray(from(line), from(line + 1))];
  }

  rowNear(line) {
    return this.byLine[Math.min(this.count - 1, firstWhere(this.count, (i) => this.lines[this.byLine[i]] >= line))];
  }

  blockAt(row) {
    const blocks = this.kernel.blocks ?? [];
    return firstWhere(blocks.length, (b) => blocks[b].end_row > row);
  }

  // costs gives a function from a row to its figures in a region, if it is in it.
  costs(region) {
    const places = new Int32Array(this.count).fill(-1);
    summed(region.rows).forEach((row, i) => { places[row] = i; });
    return (row) => (places[row] < 0 ? null : valueAt(region.costs, places[row]));
  }

  // relations gives the rows that bear on a row: four maps from a row to the registers concerned.
  relations(row) {
    const { dependencies, code } = this.kernel;
    const found = { loads: new Map(), waits: new Map(), producers: new Map(), consumers: new Map() };
    const add = (map, other, i) => {
      if (!map.has(other)) map.set(other, new Set());
      map.get(other).add(valueAt(dependencies.registers, i) + (this.carried.has(i) ? '↻' : ''));
    };
    this.readers.forEach((reader, i) => {
      const writer = reader - dependencies.distances[i];
      if (reader === row) add(found.producers, writer, i);
      if (writer === row) add(found.consumers, reader, i);
    });
    const counts = (other) => !['valu', 'salu', 'branch'].includes(this.timing(other).port) && !code.waits_for[other];
    for (const line of code.waits_for[row] ?? []) {
      const rows = this.rowsAt(line);
      for (const load of rows.length > 1 ? rows.filter(counts) : rows) found.loads.set(load, new Set());
    }
    if (counts(row) || this.rowsAt(this.lines[row]).length === 1) {
      for (const wait of this.waitRows) if (code.waits_for[wait].includes(this.lines[row])) found.waits.set(wait, new Set());
    }
    return found;
  }
}

function eventsOf({ steps, reasons }) {
  let last = { wave: 0, simd: 0, row: 0, end: 0 };
  return (steps.index ?? []).map((_, i) => {
    const [wave, simd, row, gap, stall, hold, late, latency] = valueAt(steps, i);
    const [reason, delay] = valueAt(reasons, i);
    const start = last.end + gap;
    const issue = start + stall;
    last = {
      wave: last.wave + wave, simd: last.simd + simd, row: last.row + row, reason, delay,
      start, issue, held: issue + hold, end: issue + hold + late, done: issue + latency,
    };
    return last;
  });
}
