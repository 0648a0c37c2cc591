// The source beside the listing. Choosing a line selects its instructions, and
// selecting an instruction shows its line.

const baseName = (file) => file.slice(Math.max(file.lastIndexOf('/'), file.lastIndexOf('\\')) + 1);
const sourceName = (source) => (source?.line ? `${baseName(source.file)}:${source.line}` : '');

class SourcePane {
  // textAt(i) gives the lines of one of the page's source files.
  constructor(page, textAt) {
    const { kernel, code } = page;
    const texts = new Map(kernel.source_texts?.map(({ file, text }) => [file, text]));
    const placed = [...code.text.keys()].filter((row) => code.source(row));
    this.page = page;
    this.files = [...grouped(placed, (row) => code.source(row).file)].sort(([, a], [, b]) => b.length - a.length).map(([name, rows]) => ({
      name, rows: grouped(rows, (row) => code.source(row).line), read: () => (texts.has(name) ? textAt(texts.get(name)) : null),
    }));
    this.holder = h('div');
    this.picker = this.files.length > 1 && picker('Source file', this.files.map((file) => file.name), 0, (i) => this.open(this.files[i]));
    this.element = h('.source-pane', this.holder, this.picker);
    this.open(this.files[0]);
  }

  // open shows a file: all of it, or without its text the lines that gave code.
  open(file) {
    file.text ??= file.read();
    this.file = file;
    this.numbers = file.text?.map((_, i) => i + 1) ?? [...file.rows.keys()].sort((a, b) => a - b);
    this.list = new RowList({
      name: 'source', label: 'Source', count: this.numbers.length, rowHeight: 20, headHeight: 28, mostHeight: 'min(42vh, 470px)',
      head: h('.head.row', { 'aria-hidden': true }, h('span.line', 'Line'), h('span.share', 'Time'),
        h('span.words', { title: file.name }, baseName(file.name), !file.text && ', whose text was not found')),
      row: (i) => this.row(this.numbers[i]), onMove: (i) => this.choose(i), paint: () => {},
    });
    const widest = largest(file.text ?? [], (line) => line.replaceAll('\t', '    ').length);
    this.list.element.style.setProperty('--columns', Math.min(widest, 400));
    this.list.element.style.setProperty('--digits', Math.max(4, String(this.numbers.at(-1)).length));
    onKeys(this.list.element, { Enter: () => this.choose(this.list.cursor) });
    if (this.picker) this.picker.selectedIndex = this.files.indexOf(file);
    fill(this.holder, this.list.element);
  }

  // sums gives each line's heat, and its share of a lone wave's time, in the chosen region.
  get sums() {
    const { heat, time } = this.page.listing;
    if (this.file.sums?.of === heat) return this.file.sums;
    const over = (rows, values) => rows.reduce((sum, row) => sum + values[row], 0);
    const all = time.reduce((sum, cycles) => sum + cycles, 0);
    const lines = new Map([...this.file.rows].map(([line, rows]) => [line, { heat: over(rows, heat), share: over(rows, time) / all }]));
    this.file.sums = { of: heat, lines, mostHeat: largest([...lines.values()], (line) => line.heat) };
    return this.file.sums;
  }

  row(line) {
    const { lines, mostHeat } = this.sums;
    const sum = lines.get(line);
    return h(sum ? '.row' : '.row.idle', { 'data-source-line': line, title: sum && counted(this.file.rows.get(line).length, 'instruction') },
      h('span.line', { style: { '--tint': width(0.6 * (sum?.heat ?? 0), mostHeat) } }, line),
      h('span.share', sum?.share > 0 && (sum.share < 0.005 ? '<1%' : `${Math.round(100 * sum.share)}%`)),
      h('span.words', this.file.text?.[line - 1].slice(0, 400)));
  }

  // choose selects a line's hottest instruction, or its next one if one of them is selected.
  choose(i) {
    const { page } = this;
    const rows = this.file.rows.get(this.numbers[i]);
    this.list.show(i);
    if (!rows) return;
    const { heat } = page.listing;
    const at = rows.indexOf(page.row);
    page.jump(at >= 0 ? rows[(at + 1) % rows.length] : rows.reduce((hottest, row) => (heat[row] > heat[hottest] ? row : hottest)));
  }

  selected(row) {
    const source = this.page.code.source(row);
    const shown = source ?? this.sourceAfter(row);
    if (shown) {
      if (shown.file !== this.file.name) this.open(this.files.find((file) => file.name === shown.file));
      this.list.show(firstWhere(this.numbers.length, (i) => this.numbers[i] >= shown.line));
    }
    if (!source) {
      this.list.cursor = -1;
      this.list.redraw();
    }
  }

  // sourceAfter gives the line that an instruction of no line most likely prepares for.
  sourceAfter(row) {
    const { code } = this.page;
    while (row < code.text.length && !code.source(row)) row++;
    return row < code.text.length ? code.source(row) : null;
  }
}
