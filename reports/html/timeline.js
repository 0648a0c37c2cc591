// The timeline: a lane for each wave of a compute unit, or one for each
// instruction that a lone wave runs. Time runs to the right, and zooms.

const widestCycle = 24; // pixels

class Timeline {
  constructor(page) {
    const { timeline } = page.kernel;
    Object.assign(this, { page, timeline, only: null, loop: tripsLoop(page) });
    this.holder = h('div');
    this.status = h('p.status', { role: 'status' });
    this.caveat = h('span.note');
    this.legend = h('.legend');
    this.element = section('timeline', 'Timeline', { contents: 'Timeline', note: `of ${page.headline.name}; a stall has the colour of its largest reason` },
      h('.tools', picker('Waves shown', ['All waves of a compute unit', 'One wave alone'], 0, (i) => this.open(i === 1)),
        button('Zoom in', () => this.zoom(2)), button('Zoom out', () => this.zoom(0.5)), button('Fit', () => this.zoom(0)),
        button('Steady state', () => this.showSteady()), this.caveat),
      this.holder, this.legend, this.status);
    this.open(false);
  }

  open(lone) {
    const { timeline, page: { code } } = this;
    const events = eventsOf(lone ? timeline.lone : timeline.full);
    this.lone = lone;
    this.trips = new Map(lone ? events.filter((e) => e.row === this.loop?.row).map((e, i) => [e, i + 1]) : []);
    this.lanes = lone ? events.map((e) => [e]) : [...grouped(events, (e) => e.wave).values()].sort(([a], [b]) => a.simd - b.simd || a.wave - b.wave);
    this.origin = lone ? 0 : events.reduce((least, e) => Math.min(least, e.issue), events[0]?.issue ?? 0);
    this.length = Math.max(1, largest(events, (e) => Math.max(e.end, lone ? e.done : 0)) - this.origin);
    Object.assign(this, { from: this.origin, span: this.length, event: null });
    const startsSIMD = (i) => !lone && this.lanes[i][0].simd !== this.lanes[i - 1]?.[0].simd;
    const label = ([e], i) => (lone ? [h('span.note', code.lines[e.row]), ' ', code.text[e.row]] : [h('b', startsSIMD(i) && `SIMD ${e.simd}`), `wave ${e.wave}`]);
    this.list = new RowList({
      name: 'lanes', label: 'Timeline', count: this.lanes.length, rowHeight: lone || this.lanes.length <= 24 ? 18 : 13, headHeight: 24, mostHeight: 'min(70vh, 560px)',
      head: h('.head.row', { 'aria-hidden': true }, h('span.lane', 'Cycle')),
      row: (i) => h((startsSIMD(i) && i > 0) || this.trips.has(this.lanes[i][0]) ? '.row.parted' : '.row', h('span.lane', label(this.lanes[i], i)),
        this.trips.has(this.lanes[i][0]) && h('span.trip', `trip ${this.trips.get(this.lanes[i][0])}`)),
      onMove: (lane, click) => this.dragged || this.choose(lane, this.eventAt(lane, click ? this.timeAt(click) : this.event?.issue ?? this.from)),
      paint: (context) => this.paint(context),
    });
    this.list.element.classList.toggle('lone', lone);
    fill(this.holder, this.list.element);
    fill(this.caveat, joined([
      (lone ? timeline.lone_cut : timeline.full_cut) && `It shows ${lone ? 'the first ' : ''}${figure(events.length)} instructions of a longer run.`,
      timeline.shortened && 'Loops run fewer trips here than in the figures.'], ' '));
    this.drawLegend(events);
    this.describe(null);
    this.showSteady();
    this.listen();
  }

  showSteady() {
    const end = this.origin + this.length;
    const [from, to] = steadyStretch(this.lone ? [this.lanes.flat()] : this.lanes, this.loop, end);
    Object.assign(this, { from, span: clamp(to - from, 1, this.length) });
    this.pan(0);
    if (this.lone) this.scrollTo(this.from);
  }

  // A lone wave runs down the diagonal, so its rows and its time must move together.
  get rowsInSight() {
    const { top, height, rowHeight } = this.list;
    return this.lanes.slice(Math.floor(top / rowHeight), Math.max(1, Math.floor((top + height) / rowHeight))).flat();
  }

  get showsNothing() { return this.lone && !this.rowsInSight.some((e) => e.end > this.from && e.start < this.from + this.span); }

  scrollTo(time) {
    const { list, lanes } = this;
    list.element.scrollTop = (firstWhere(lanes.length, (i) => lanes[i][0].end > time) * list.rowHeight) / list.speed;
  }

  slide(cycles) {
    this.pan(cycles);
    if (this.showsNothing) this.scrollTo(this.from);
  }

  // A key of the legend is a button that dims the other families.
  drawLegend(events) {
    const present = new Set(['issue']);
    for (const e of events) [e.reason, e.delay].forEach((reason) => reason && present.add(familyOf(reason)));
    this.only = null;
    const keys = families.filter((family) => present.has(family.key)).map((family) => button(swatch(family.key, family.label), ({ currentTarget }) => {
      this.only = this.only === family.key ? null : family.key;
      keys.forEach((key) => key.setAttribute('aria-pressed', key === currentTarget && this.only !== null));
      this.list.redraw();
    }, { 'aria-pressed': false, title: 'Show only this' }));
    fill(this.legend, keys, this.lone && swatch('flight', 'result in flight'),
      this.loop && !this.lone && swatch('trip', `a trip of ${this.loop.name} begins`));
  }

  listen() {
    const { element } = this.list;
    const sideways = (by) => (event) => (event.shiftKey ? this.slide((by * this.span) / 5) : this.step(by));
    onKeys(element, {
      '+': () => this.zoom(2), '=': () => this.zoom(2), '-': () => this.zoom(0.5), 0: () => this.zoom(0),
      ArrowLeft: sideways(-1), ArrowRight: sideways(1), Enter: () => this.event && this.page.reveal(this.event.row),
    });
    element.addEventListener('wheel', (event) => {
      const across = event.shiftKey ? event.deltaX || event.deltaY : Math.abs(event.deltaX) > Math.abs(event.deltaY) && event.deltaX;
      if (event.ctrlKey || event.metaKey) this.zoom(2 ** clamp(-event.deltaY / 100, -1, 1), this.timeAt(event));
      else if (across) this.slide(across / this.scale);
      else return;
      event.preventDefault();
    }, { passive: false });
    element.addEventListener('scroll', () => this.showsNothing && this.rowsInSight.length > 0 && this.pan(this.rowsInSight[0].start - this.from));
    const { sight } = this.list;
    let grip = null;
    sight.addEventListener('pointerdown', (event) => {
      grip = { x: event.clientX, from: this.from };
      sight.setPointerCapture(event.pointerId);
    });
    sight.addEventListener('pointermove', (event) => {
      if (grip && (this.dragged ||= Math.abs(event.clientX - grip.x) > 3)) this.slide(grip.from - this.from + (grip.x - event.clientX) / this.scale);
      const lane = this.list.rowAt(event);
      this.describe(lane >= 0 ? this.eventAt(lane, this.timeAt(event)) : this.event);
    });
    sight.addEventListener('lostpointercapture', () => {
      grip = null;
      setTimeout(() => { this.dragged = false; }); // after the click that ends the drag
    });
    sight.addEventListener('pointerleave', () => this.describe(this.event));
    sight.addEventListener('dblclick', () => this.event && this.page.reveal(this.event.row));
  }

  get left() { return this.list.element.querySelector('.lane').offsetWidth; }
  get scale() { return (this.list.width - this.left - 8) / this.span; }
  timeAt(event) { return this.from + (event.clientX - this.list.sight.getBoundingClientRect().left - this.left) / this.scale; }

  eventAt(lane, time) {
    const events = this.lanes[lane];
    return events[Math.min(events.length - 1, firstWhere(events.length, (i) => events[i].end > time))];
  }

  pan(cycles) {
    this.from = clamp(this.from + cycles, this.origin, this.origin + this.length - this.span);
    this.element.dataset.view = `${Math.round(this.from)}-${Math.round(this.from + this.span)}`;
    this.list.redraw();
  }

  // zoom keeps one time in its place: the given one, the selected event's or the middle. With
  // none of those, a lone wave's rows in sight move to the left edge. 0 fits all.
  zoom(factor, about) {
    const inSight = this.event && this.event.issue >= this.from && this.event.issue <= this.from + this.span &&
      (!this.lone || this.rowsInSight.includes(this.event));
    const [top] = this.lone && about === undefined && !inSight ? this.rowsInSight : [];
    about ??= inSight ? this.event.issue : this.from + this.span / 2;
    const span = Math.min(this.length, Math.max(this.span / factor, (this.span * this.scale) / widestCycle));
    const shift = (about - this.from) * (1 - span / this.span);
    this.span = span;
    this.slide(top ? top.start - this.from : shift);
  }

  step(by) {
    if (!this.lanes.length) return;
    if (this.lone || !this.event) {
      this.list.step(by);
      return;
    }
    const events = this.lanes[this.list.cursor];
    this.choose(this.list.cursor, events[clamp(events.indexOf(this.event) + by, 0, events.length - 1)]);
  }

  choose(lane, event) {
    if (!event) return;
    this.event = event;
    this.list.show(lane);
    if (event.end < this.from || event.start > this.from + this.span) this.pan(event.issue - this.from - this.span / 2);
    this.describe(event);
    this.page.select(event.row, this);
  }

  selected() { this.list.redraw(); }

  describe(e) {
    const { code } = this.page;
    if (!e) {
      fill(this.status, h('span.note', 'Point at an instruction, or use the arrow keys. Ctrl and the wheel, or + and −, zoom; dragging pans. Dots mark the instruction selected in the listing.'));
      return;
    }
    const source = code.source(e.row) ? ` (${sourceName(code.source(e.row))})` : '';
    fill(this.status, `${this.lone ? 'Line' : `Wave ${e.wave}, line`} ${code.lines[e.row]}${source}: `, h('code', code.text[e.row]), ' ', joined([
      e.issue > e.start && `stalls for ${counted(e.issue - e.start, 'cycle')} (${reasonTitle(e.reason)})`,
      `issues at ${figure(e.issue)}`,
      e.end > e.held && `is delayed by ${figure(e.end - e.held)}${e.delay ? ` (${reasonTitle(e.delay)})` : ''}`,
      e.done > e.held && `has its result at ${figure(e.done)}`], ', '));
  }

  paint(context) {
    const { list, left, scale, from, span, page: { colours } } = this;
    const beyond = list.width + 10;
    const x = (time) => clamp(left + (time - from) * scale, -10, beyond);
    const step = Math.max(1, tickStep(span, (list.width - left) / 90));
    for (let time = Math.ceil(from / step) * step; time <= from + span; time += step) {
      context.fillStyle = colours.rule;
      context.fillRect(Math.round(x(time)), 6, 1, list.y(list.end) - 6);
      context.fillStyle = colours.faint;
      if (x(time) + context.measureText(figure(time)).width + 4 < list.width) context.fillText(figure(time), x(time) + 4, 16);
    }
    list.clip(context, left);
    context.drawImage(this.stretches(x), 0, 0, list.width, list.element.clientHeight);
    for (let lane = list.first; lane < list.end; lane++) this.paintMarks(context, lane, x);
  }

  inSight(lane) {
    const all = this.lanes[lane];
    const first = this.lone ? 0 : firstWhere(all.length, (i) => all[i].end >= this.from);
    return all.slice(first, firstWhere(all.length, (i) => all[i].start > this.from + this.span));
  }

  // stretches gives a picture of the issues and stalls. There are many, so it is kept
  // until the view changes, and a new selection costs only its marks.
  stretches(x) {
    const { list, page: { colours } } = this;
    const view = [list, colours, this.from, this.span, this.only, list.drawnTop, list.width, list.height, devicePixelRatio];
    if (this.picture?.view.every((part, i) => part === view[i])) return this.picture.canvas;
    this.picture = { view, canvas: this.picture?.canvas ?? h('canvas') };
    const context = blankCanvas(this.picture.canvas, list.width, list.element.clientHeight);
    const density = devicePixelRatio;
    const snap = (time) => Math.round(x(time) * density) / density;
    for (let lane = list.first; lane < list.end; lane++) {
      const top = list.y(lane) + 2;
      const stretch = (start, end, family) => {
        const w = Math.max(snap(end) - snap(start), this.lone && end > start ? 1 : 0);
        if (w <= 0) return; // it lies between two pixels
        context.globalAlpha = this.only && this.only !== family ? 0.12 : 1;
        context.fillStyle = colours[family];
        context.fillRect(snap(start), top, w > 6 ? w - 1 : w, list.rowHeight - 3);
      };
      for (const e of this.inSight(lane)) {
        stretch(e.start, e.issue, familyOf(e.reason));
        stretch(e.issue, e.held, 'issue');
        stretch(e.held, e.end, familyOf(e.delay || 'branch'));
      }
    }
    return this.picture.canvas;
  }

  paintMarks(context, lane, x) {
    const { list, event: chosen, page: { colours, code, row } } = this;
    const [top, high] = [list.y(lane) + 2, list.rowHeight - 3];
    const named = (e) => !this.lone && x(e.held) - x(e.issue) > 44;
    for (const e of this.inSight(lane)) {
      if (!this.lone && e.row === this.loop?.row) {
        context.fillStyle = colours.card;
        context.fillRect(Math.round(x(e.start)) - 2, top, 4, high);
        context.fillStyle = colours.text;
        context.fillRect(Math.round(x(e.start)) - 1, top - 1, 2, high + 2);
      }
      if (!this.lone && e.row !== row && e !== chosen && !named(e)) continue;
      context.fillStyle = colours.text;
      if (this.lone && e.done > e.end) context.fillRect(x(e.end), top + high / 2 - 0.5, x(e.done) - x(e.end), 1);
      if (named(e)) {
        context.fillStyle = colours.card;
        context.fillText(code.text[e.row].split(/\s/)[0], x(e.issue) + 2, top + high / 2 + 3.5, x(e.held) - x(e.issue) - 5);
      } else if (e.row === row) {
        context.strokeStyle = colours.card;
        context.beginPath();
        context.arc((x(e.issue) + x(e.held)) / 2, top + high / 2, 2.5, 0, 2 * Math.PI);
        context.fill();
        context.stroke();
      }
      if (e === chosen) {
        context.strokeStyle = colours.text;
        context.lineWidth = 2;
        context.strokeRect(x(e.start) - 1, top - 1, x(e.end) - x(e.start) + 2, high + 2);
        context.lineWidth = 1;
      }
    }
  }
}
