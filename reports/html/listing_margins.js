// What is drawn beside the listing: brackets for regions, arrows for branches, the
// ruler of live registers, and the overview of the whole kernel.

const bracketSpacing = 4;
const arrowSpacing = 6;

class ListingMargins {
  constructor(listing) {
    const { page, places, list } = listing;
    const blocks = page.kernel.blocks ?? [];
    Object.assign(this, { listing, page, list, registers: {} });
    this.arrows = blocks.flatMap((block) => block.edges.filter((edge) => edge.taken).map((edge) =>
      ({ ...edge, from: places[block.end_row - 1], to: places[blocks[edge.to].first_row] })));
    this.brackets = page.kernel.regions.slice(1).map((r) => ({ kind: r.kind, from: places[r.first_row] - 1, to: places[r.end_row - 1] }));
    this.bracketLanes = layArrows(this.brackets, 5);
    const arrowLanes = layArrows(this.arrows, 6);
    this.gutterWidth = 6 + this.bracketLanes * bracketSpacing + (arrowLanes && 9 + arrowLanes * arrowSpacing);

    const scrollTo = (event) => {
      if (event.buttons !== 1) return;
      const y = (event.offsetY / this.overview.clientHeight) * list.count * list.rowHeight;
      list.element.scrollTop = (y - list.height / 2) / list.speed;
    };
    this.overview = h('canvas.overview', { 'aria-hidden': true, title: 'Heat over the whole kernel', onpointerdown: scrollTo, onpointermove: scrollTo });
    list.element.addEventListener('pointermove', (event) => this.nameRegister(event));
  }

  // cellWidth lets few registers be wide, and the most still fit.
  cellWidth(bank, room = this.listing.fit.rulerRoom) {
    this.registers[bank] ??= largest(this.page.kernel.ruler[bank].values, (packed) => Code.unpack(packed).length);
    return clamp(Math.floor(room / this.registers[bank]), this.registers[bank] > 128 ? 1 : 2, 9);
  }

  rulerWidth(bank, room = this.listing.fit.rulerRoom) {
    return this.page.kernel.ruler && room > 0 ? Math.max(24, this.cellWidth(bank, room) * this.registers[bank] + 6) : 0;
  }

  left(selector) { return this.listing.head.querySelector(selector).offsetLeft; }

  nameRegister(event) {
    const { bank } = this.listing;
    if (!this.page.kernel.ruler || !event.target.matches('.ruler')) return;
    const register = Math.floor(event.offsetX / this.cellWidth(bank));
    event.target.title = register < this.registers[bank] ? bank[0] + register : '';
  }

  paint(context) {
    const { list, page: { colours } } = this;
    const ruled = this.rulerWidth(this.listing.bank) > 0;
    if (ruled) this.paintRulerScale(context);
    list.clip(context);
    const left = this.left('.gutter');
    for (const { kind, low, high, lane } of this.brackets) {
      if (high < list.first || low >= list.end) continue;
      const [top, bottom] = [Math.max(0, list.y(low) + 3), Math.min(list.y(list.end), list.y(high + 1) - 3)];
      context.fillStyle = kind === 'loop' ? colours.flow : colours.port;
      context.fillRect(left + 2 + (this.bracketLanes - 1 - lane) * bracketSpacing, top, kind === 'loop' ? 3 : 2, bottom - top);
    }
    paintArrows(context, list, this.arrows, colours, { x: left + this.gutterWidth - 1, spacing: -arrowSpacing, shift: 2 });
    if (ruled) this.paintRuler(context);
    this.paintOverview();
  }

  paintRulerScale(context) {
    const { bank } = this.listing;
    const [left, cell] = [this.left('.ruler'), this.cellWidth(bank)];
    const step = 2 ** Math.ceil(Math.log2(30 / cell));
    context.fillStyle = this.page.colours.faint;
    for (let register = 0; register === 0 || register * cell + 20 < this.rulerWidth(bank); register += step) {
      context.fillText(bank[0] + register, left + register * cell, 18);
    }
  }

  // A write is a tall block and a read a short one, so that shape tells them apart too.
  paintRuler(context) {
    const { list, page: { code, colours }, listing: { bank, items } } = this;
    const [left, cell] = [this.left('.ruler'), this.cellWidth(bank)];
    const [thin, wide] = [cell > 4 ? 2 : 1, cell > 3 ? cell - 1 : cell];
    for (let i = list.first; i < list.end; i++) {
      const heading = items[i] < 0;
      const marks = code.marks(heading ? ~items[i] : items[i], bank);
      const y = list.y(i);
      for (let register = 0; register < marks.length; register++) {
        const [mark, x] = [marks[register], left + register * cell];
        if (mark === ' ' || (heading && mark === '^')) continue;
        context.fillStyle = colours.turn;
        context.fillRect(x + Math.floor((wide - thin) / 2), mark === '^' ? y + 10 : y, thin, mark === '^' ? 10 : list.rowHeight);
        if (heading || mark === ':') continue;
        context.fillStyle = colours.vm;
        if (mark !== 'v') context.fillRect(x, y + 3, wide, 14);
        context.fillStyle = colours.issue;
        if (mark !== '^') context.fillRect(x, y + 7, wide, 6);
      }
    }
  }

  paintOverview() {
    const { list, page: { colours, related }, listing: { heat, mostHeat, places } } = this;
    this.overview.hidden = list.count * list.rowHeight <= list.height;
    if (this.overview.hidden) return;
    const [w, high] = [16, list.height];
    const context = blankCanvas(this.overview, w, high);
    const y = (item) => Math.floor((item / list.count) * high);
    const thick = Math.max(1, Math.floor(high / list.count));
    if (this.levels?.heat !== heat || this.levels.peaks.length !== high) {
      const peaks = new Float64Array(high);
      heat.forEach((value, row) => { peaks[y(places[row])] = Math.max(peaks[y(places[row])], value); });
      this.levels = { heat, peaks };
    }
    context.fillStyle = colours.vm;
    this.levels.peaks.forEach((value, top) => value > 0 && context.fillRect(0, top, Math.max(1, (w * value) / mostHeat), thick));
    for (const [relation, colour] of roles) {
      context.fillStyle = colour === 'consumer' ? colours.consumer : colours.producer;
      for (const row of related?.[relation].keys() ?? []) context.fillRect(w - 6, y(places[row]), 6, Math.max(2, thick));
    }
    context.strokeStyle = colours.text;
    context.strokeRect(0.5, Math.min(high - 4, y(list.first)) + 0.5, w - 1, Math.max(3, y(list.end) - y(list.first) - 1));
  }
}
