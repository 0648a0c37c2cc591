// The listing: a row for each instruction, under a row for each label and each
// start of a region. The selected row lights up the rows that bear on it.

const roles = [['loads', 'load', 'awaited'], ['producers', 'producer', 'producer'], ['consumers', 'consumer', 'consumer'], ['waits', 'consumer', 'waits']];

class Listing {
  constructor(page) {
    const { kernel, code } = page;
    Object.assign(this, { page, code, bank: 'vgprs', allColumns: false, matches: new Set() });
    this.digits = Math.max(4, String(largest(code.lines, (line) => line)).length);
    this.layOut();
    const timings = kernel.code.timings.values;
    this.ports = Object.keys(timings[0].ports).filter((port) => timings.some((t) => t.ports[port] > 0));
    this.mostBusy = largest(timings, (t) => largest(Object.values(t.ports), (cycles) => cycles));
    this.head = h('.head.row', { 'aria-hidden': true });
    this.list = new RowList({
      name: 'code', label: 'Instructions', count: this.items.length, rowHeight: 20, headHeight: 28, mostHeight: 'min(72vh, 790px)', head: this.head,
      row: (i) => (this.items[i] < 0 ? this.headingRow(~this.items[i]) : this.instructionRow(this.items[i])),
      selectable: (i) => this.items[i] >= 0,
      onMove: (i) => page.select(this.items[i]),
      paint: (context) => this.margins.paint(context),
    });
    this.margins = new ListingMargins(this);
    this.inspector = h('aside.inspector', { 'aria-label': 'Selected instruction' });
    this.element = section('listing', 'Listing', { contents: 'Listing', note: this.scope = h('span') },
      this.tools(), h(page.source ? '.listing.with-source' : '.listing', page.source?.element, h('.scrolling', this.list.element, this.margins.overview), this.inspector), this.legend());
    new ResizeObserver(() => this.fittedTo !== this.list.element.clientWidth && requestAnimationFrame(() => this.drawHead())).observe(this.list.element);
    this.element.style.setProperty('--code', `${Math.ceil(fitColumns(this, 0).width) + 40}px`); // with the overview and a scroll bar
    this.listen();
    this.regionChanged();
  }

  // layOut fills items with a row, or ~row for the heading over it, and places with each row's item.
  layOut() {
    const { code } = this;
    this.starts = grouped(this.page.kernel.regions.slice(1), (region) => region.first_row);
    this.items = [];
    this.places = Int32Array.from(code.text, (_, row) => {
      if (code.labels[row] !== undefined || this.starts.has(row)) this.items.push(~row);
      return this.items.push(row) - 1;
    });
  }

  tools() {
    const { page } = this;
    const { regions, ruler, register_peak: peak } = page.kernel;
    this.regionPicker = regions.length > 1 && regions.length <= 2000 &&
      picker('Region', regions.map((r) => (r.kind === 'kernel' ? 'Whole kernel' : `${r.kind} ${r.name}`)), page.regionIndex, (i) => page.chooseRegion(i));
    const banks = peak?.agprs ? ['VGPR', 'AGPR', 'SGPR'] : ['VGPR', 'SGPR'];
    this.found = h('span.note', { role: 'status' });
    this.search = h('input', { type: 'search', placeholder: 'Find text, register or line', 'aria-label': 'Find text, register or line', oninput: () => this.find(0) });
    onKeys(this.search, { Enter: (event) => this.find(event.shiftKey ? -1 : 1), Escape: () => this.list.element.focus() });
    return h('.tools', this.regionPicker,
      button('Next hottest', () => this.nextHottest(1)),
      this.code.waitRows.length > 0 && button('Next wait', () => this.nextWait(1)),
      peak && button('Register peak', () => this.toPeak()),
      picker('Live registers', banks.map((bank) => (ruler ? `${bank} ruler` : `Live ${bank}s`)), 0, (i) => {
        this.bank = `${banks[i].toLowerCase()}s`;
        this.drawHead();
      }),
      this.search, this.found, button('All columns', ({ currentTarget }) => {
        this.allColumns = !this.allColumns;
        currentTarget.setAttribute('aria-pressed', this.allColumns);
        this.drawHead();
      }, { class: 'last', 'aria-pressed': false }),
      button('Details', (event) => this.toggleInspector(event.currentTarget), { 'aria-pressed': true }));
  }

  toggleInspector(toggle) {
    this.inspector.hidden = !this.inspector.hidden;
    toggle.setAttribute('aria-pressed', !this.inspector.hidden);
  }

  legend() {
    return h('.legend', h('span', h('span.hot', 'line'), ' heat'), swatch('issue', 'issue'), swatch('hidden', 'stall that other waves hide'), swatch('exposed', 'exposed stall'),
      h('span', '◆ critical path'), this.page.kernel.ruler && [swatch('written', 'register written'), swatch('read', 'read'), swatch('alive', 'live')],
      this.page.kernel.regions.length > 1 && [swatch('loop', 'loop'), swatch('marked', 'marked region')]);
  }

  listen() {
    const { page } = this;
    const nearest = (maps, direction) => {
      const rows = maps.flatMap((map) => [...map.keys()]).filter((row) => row !== page.row);
      const distance = (row) => ((row - page.row) * direction + this.code.count) % this.code.count;
      page.jump(rows.sort((a, b) => distance(a) - distance(b))[0]);
    };
    onKeys(this.list.element, {
      h: () => this.nextHottest(1), H: () => this.nextHottest(-1), w: () => this.nextWait(1), W: () => this.nextWait(-1), p: () => this.toPeak(),
      '[': () => nearest([page.related.loads, page.related.producers], -1),
      ']': () => nearest([page.related.consumers.size ? page.related.consumers : page.related.waits], 1),
      Enter: () => page.jump(this.items[this.margins.arrows.find((arrow) => arrow.from === this.list.cursor)?.to]),
      Backspace: () => page.trail.length && page.select(page.trail.pop()),
    });
  }

  regionChanged() {
    const { page, code } = this;
    const time = (row, stall) => (page.cost(row) ? code.timing(row).issue * page.cost(row).executions + page.cost(row)[stall] : 0);
    this.time = Float64Array.from(code.text, (_, row) => time(row, 'stall'));
    this.mostTime = largest(this.time, (cycles) => cycles);
    // A row is hot by the time that no other wave hides, or by its load on the bottleneck.
    const load = (row) => (code.timing(row).ports[page.region.bottleneck] ?? 0) * (page.cost(row)?.executions ?? 0);
    this.heat = Float64Array.from(code.text, (_, row) => Math.max(time(row, 'exposed'), load(row)));
    this.mostHeat = largest(this.heat, (heat) => heat);
    this.ranking = null;
    this.rank = 0;
    if (this.regionPicker) this.regionPicker.selectedIndex = page.regionIndex;
    fill(this.scope, `time and stalls of one wave alone, per ${page.region.kind === 'kernel' ? 'pass' : passOf(page.region)}; ports for one execution`);
    this.drawHead();
    if (page.source) page.source.list.redraw();
  }

  drawHead() {
    const { style, classList, clientWidth } = this.list.element;
    this.fittedTo = clientWidth;
    this.fit = fitColumns(this, this.allColumns || !clientWidth ? Infinity : clientWidth);
    foldNames.forEach((name) => classList.toggle(name, this.fit.folded.includes(name)));
    style.setProperty('--least', `${Math.floor(this.fit.width)}px`);
    style.setProperty('--gutter', `${this.margins.gutterWidth}px`);
    style.setProperty('--ruler', `${this.margins.rulerWidth(this.bank)}px`);
    style.setProperty('--digits', this.digits);
    fill(this.head, h('span.line', 'Line'), this.code.hasSources && h('span.from', 'Source'), h('span.gutter'), h('span.text', 'Instruction'), h('span.cell', 'Runs'), this.page.kernel.gaps && [h('span.traced', 'Measured'), h('span.traced', 'Predicted')],
      h('span.heat', 'Time'), h('span.critical'), h('span.cell', 'Stall'), h('span.cell.roomy', 'Exposed'), this.ports.map((port) => h('span.busy', title(port))),
      h('span.port', 'Port'), h('span.live', 'Live'), h('span.ruler'));
    this.list.redraw();
  }

  headingRow(row) {
    const label = this.code.labels[row];
    const describe = (r) => (r.kind === 'loop'
      ? `loop${r.name === label ? '' : ` ${r.name}`}: ${counted(r.trips, 'trip')} (${origins[r.trips_from] ?? r.trips_from}) of ${throughput(r)} cycles, bound by ${title(r.bottleneck)}`
      : `region ${r.name}: ${throughput(r)} cycles, bound by ${title(r.bottleneck)}`);
    return h('.row.heading', h('span.line'), this.code.hasSources && h('span.from'), h('span.gutter'),
      h('span.text', label !== undefined && h('b', `${label}: `), h('span.note', (this.starts.get(row) ?? []).map(describe).join('; '))), h('span.ruler'));
  }

  instructionRow(row) {
    const { page, code } = this;
    const [cost, timing] = [page.cost(row), code.timing(row)];
    const [, colour, word] = (row !== page.row && roles.find(([relation]) => page.related?.[relation].has(row))) || [];
    const [, mnemonic, operands] = /^(\S*)(.*)$/s.exec(code.text[row]);
    const flagged = code.noted('diagnostics', row).filter((d) => d.severity !== 'note');
    const busy = (cycles) => h('span.busy', cycles > 0 ? { style: { '--tint': `${8 + (32 * cycles) / this.mostBusy}%` } } : {}, brief(cycles));
    const marks = [colour && `lit-${colour}`, !cost?.executions && 'idle', code.sameSource(row, page.row) && 'of-line', this.matches.has(row) && 'found'];
    const source = code.source(row);
    const main = timing.ports[timing.port];
    return h(['.row', ...marks.filter(Boolean)].join('.'), { 'data-line': code.lines[row] },
      h('span.line', { style: { '--tint': width(0.6 * this.heat[row], this.mostHeat) } }, code.lines[row]),
      code.hasSources && h('span.from', { title: source && `${source.file}:${source.line}` }, source && [source.file !== page.source.file.name && '…', source.line]), h('span.gutter'),
      h('span.text', { title: code.text[row] }, h('span.words', h('b', mnemonic), operands),
        flagged.length > 0 && h('span.tag.guess', flagged[0].code), word && h('span.role', word)),
      h('span.cell', cost && (brief(cost.executions) || '0')),
      page.kernel.gaps && [h('span.traced', brief(cost?.measured)), h('span.traced', cost?.measured > 0 && brief(cost.predicted))],
      h('span.heat', cost && bar(this.mostTime, [this.time[row] - cost.stall, 'issue'], [cost.stall - cost.exposed, 'hidden'], [cost.exposed, 'exposed'])),
      h('span.critical', cost?.critical && '◆'), h('span.cell', brief(cost?.stall)), h('span.cell.roomy.loud', brief(cost?.exposed)),
      this.ports.map((port) => busy(timing.ports[port])), h('span.port', main > 0 && `${title(timing.port)} ${brief(main)}`), h('span.live', code.live(row, this.bank)), h('span.ruler'));
  }

  selected(row) {
    this.list.show(this.places[row]);
    const hadFocus = this.inspector.contains(document.activeElement);
    fill(this.inspector, inspect(this.page, row));
    this.inspector.scrollTop = 0;
    if (hadFocus) this.list.element.focus({ preventScroll: true });
  }

  hottest() {
    this.ranking ??= [...this.heat.keys()].filter((row) => this.heat[row] > 0).sort((a, b) => this.heat[b] - this.heat[a]);
    return this.ranking;
  }

  // nextHottest goes down the ranking, or starts at its top if the user has moved since.
  nextHottest(by) {
    const ranking = this.hottest();
    const onIt = ranking[this.rank] === this.page.row;
    this.rank = onIt ? clamp(this.rank + by, 0, ranking.length - 1) : 0;
    this.page.jump(ranking[this.rank]);
  }

  nextWait(by) {
    const rows = this.code.waitRows;
    const { row } = this.page;
    this.page.jump(by > 0 ? rows.find((other) => other > row) ?? rows[0] : rows.findLast((other) => other < row) ?? rows.at(-1));
  }

  toPeak() {
    const peak = this.page.kernel.register_peak;
    if (peak) this.page.jump(this.code.rowNear({ vgprs: peak.line, agprs: peak.agpr_line, sgprs: peak.sgpr_line }[this.bank]));
  }

  // find selects a match: the next, the previous, or for 0 the first from here on.
  find(by) {
    const { page, code } = this;
    const wanted = this.search.value.trim().toLowerCase();
    const matches = wanted ? matchingRows(code, wanted) : [];
    this.matches = new Set(matches);
    const ofLine = by === 0 ? matches.findIndex((row) => String(code.lines[row]) === wanted) : -1;
    const from = ofLine >= 0 ? ofLine : firstWhere(matches.length, (i) => matches[i] >= page.row + Math.max(by, 0));
    const at = (from + Math.min(by, 0) + matches.length) % matches.length;
    const what = String(code.lines[matches[at]]) === wanted ? `, line ${wanted}` : '';
    fill(this.found, wanted && (matches.length ? `${figure(at + 1)} of ${figure(matches.length)}${what}` : 'No match'));
    if (matches.length) page.select(matches[at]);
    this.list.redraw();
  }
}
