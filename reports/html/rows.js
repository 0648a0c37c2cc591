// A list of any length that holds elements only for the rows in sight, with a
// canvas over them. The listing, the timeline and the control flow are such lists.

// Browsers cap an element's height, so a longer list scrolls faster instead.
const tallestList = 8e6;

class RowList {
  // row(i) makes a row's element, and paint(context, list) draws over the rows.
  // onMove(i, event) hears of the user's choice of row.
  constructor({ name, label, count, rowHeight, mostHeight, head, headHeight = 0, row, paint, onMove, selectable = () => true }) {
    Object.assign(this, { name, count, rowHeight, headHeight, row, paint, onMove, selectable, cursor: -1, pending: false });
    this.rows = h('.rows');
    this.canvas = h('canvas', { 'aria-hidden': true });
    this.sight = h('.sight', this.rows, head, this.canvas);
    this.spacer = h('.spacer', { style: { height: `${Math.min(tallestList, count * rowHeight) + headHeight}px` } }, this.sight);
    this.element = h(`.list.${name}`, {
      tabindex: 0, role: 'listbox', 'aria-label': label,
      style: { 'max-height': mostHeight, '--row': `${rowHeight}px`, '--head': `${headHeight}px` },
      onscroll: () => this.redraw(),
      onpointerdown: (event) => { this.pressed = event; },
      onclick: (event) => {
        const at = this.rowAt(event);
        const dragged = this.pressed && Math.hypot(event.clientX - this.pressed.clientX, event.clientY - this.pressed.clientY) > 3;
        const selectsText = dragged && String(getSelection()) !== '';
        if (at >= 0 && selectable(at) && !selectsText) onMove(at, event);
      },
    }, this.spacer);
    new ResizeObserver(() => this.redraw()).observe(this.element);
    const page = () => Math.max(1, Math.floor(this.height / rowHeight) - 1);
    onKeys(this.element, {
      ArrowDown: () => this.step(1), ArrowUp: () => this.step(-1), PageDown: () => this.step(page()), PageUp: () => this.step(-page()),
      Home: () => this.step(-count), End: () => this.step(count),
    });
  }

  get height() { return this.element.clientHeight - this.headHeight; }
  get width() { return this.sight.clientWidth; }

  get speed() {
    const all = this.count * this.rowHeight;
    return all > tallestList ? (all - this.height) / (tallestList - this.height) : 1;
  }

  get top() { return Math.round(this.element.scrollTop * this.speed); }

  // y gives the top of a row on the canvas, as last drawn.
  y(i) { return this.headHeight + i * this.rowHeight - this.drawnTop; }

  rowAt(event) {
    const y = event.clientY - this.sight.getBoundingClientRect().top - this.headHeight;
    const at = Math.floor((y + this.top) / this.rowHeight);
    return y >= 0 && at < this.count ? at : -1;
  }

  step(by) {
    let at = clamp(this.cursor + by, 0, this.count - 1);
    if (!this.selectable(at)) at += by < 0 && at > 0 ? -1 : 1;
    this.onMove(at);
  }

  // show moves the cursor. A row that is near scrolls just into sight, and a far one to the middle.
  show(i) {
    this.cursor = i;
    const [y, top, height, margin] = [i * this.rowHeight, this.top, this.height, this.rowHeight];
    const fitted = clamp(top, y + 2 * margin - height, y - margin);
    this.element.scrollTop = (Math.abs(fitted - top) > 3 * margin ? y - height / 2 : fitted) / this.speed;
    this.redraw();
  }

  redraw() {
    if (this.pending) return;
    this.pending = true;
    requestAnimationFrame(() => this.draw());
  }

  draw() {
    this.pending = false;
    if (!this.element.isConnected) return;
    const high = this.element.clientHeight;
    this.sight.style.height = `${high}px`;
    this.drawnTop = this.top;
    this.first = Math.max(0, Math.floor(this.drawnTop / this.rowHeight));
    this.end = Math.min(this.count, Math.ceil((this.drawnTop + this.height) / this.rowHeight));
    const rows = [];
    for (let i = this.first; i < this.end; i++) {
      const row = this.row(i);
      const attributes = this.selectable(i) ? { role: 'option', 'aria-selected': i === this.cursor, 'aria-posinset': i + 1, 'aria-setsize': this.count } : {};
      Object.entries({ id: `${this.name}-${i}`, ...attributes }).forEach(([name, value]) => row.setAttribute(name, value));
      rows.push(row);
    }
    this.rows.replaceChildren(...rows);
    this.rows.style.top = `${this.y(this.first)}px`;
    if (this.cursor >= this.first && this.cursor < this.end) this.element.setAttribute('aria-activedescendant', `${this.name}-${this.cursor}`);
    else this.element.removeAttribute('aria-activedescendant');
    this.paint(blankCanvas(this.canvas, this.width, high), this);
  }

  // clip keeps what is drawn next off the head, and between two x.
  clip(context, left = 0, right = this.width) {
    context.beginPath();
    context.rect(left, this.headHeight, right - left, this.height);
    context.clip();
  }
}

function blankCanvas(canvas, w, high) {
  const scale = devicePixelRatio;
  canvas.width = Math.round(w * scale);
  canvas.height = Math.round(high * scale);
  Object.assign(canvas.style, { width: `${w}px`, height: `${high}px` });
  const context = canvas.getContext('2d');
  context.scale(scale, scale);
  context.font = `11px ${getComputedStyle(canvas).fontFamily}`;
  return context;
}

// palette gives the colours of the style sheet, for a canvas.
function palette() {
  const names = ['card', 'text', 'faint', 'rule', 'accent', 'hidden', 'exposed', 'producer', 'consumer', ...families.map((f) => f.key)];
  const probe = document.body.appendChild(h('span', names.map((name) => h('i', { style: { color: `var(--${name})` } }))));
  const colours = Object.fromEntries(names.map((name, i) => [name, getComputedStyle(probe.children[i]).color]));
  probe.remove();
  return colours;
}
