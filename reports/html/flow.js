// The control flow: the blocks in the order of the code, with branches forward on
// the right and branches back on the left.

const flowSpacing = 10;

class ControlFlow {
  constructor(page) {
    const { blocks } = page.kernel;
    const taken = blocks.flatMap((block, from) => block.edges.filter((edge) => edge.taken).map((edge) => ({ ...edge, from })));
    Object.assign(this, { page, blocks, up: taken.filter((e) => e.to <= e.from), down: taken.filter((e) => e.to > e.from) });
    this.margins = [this.up, this.down].map((arrows) => 16 + flowSpacing * layArrows(arrows, 6));
    this.mostRuns = largest(blocks, (block) => block.executions);
    this.list = new RowList({
      name: 'blocks', label: 'Blocks', count: blocks.length, rowHeight: 60, mostHeight: '480px',
      row: (b) => this.row(b), onMove: (b) => page.select(blocks[b].first_row), paint: (context) => this.paint(context),
    });
    this.list.element.style.setProperty('--margins', `0 ${this.margins[1]}px 0 ${this.margins[0]}px`);
    onKeys(this.list.element, { Enter: () => page.reveal(page.row) });
    this.list.element.addEventListener('dblclick', () => page.reveal(page.row));
    this.element = section('flow', 'Control flow', { contents: 'Flow', note: `${counted(blocks.length, 'block')}; runs in one pass; a dashed edge is never taken` }, this.list.element);
  }

  name(b) { return this.blocks[b].label ?? `line ${this.page.code.lines[this.blocks[b].first_row]}`; }

  row(b) {
    const block = this.blocks[b];
    const { lines } = this.page.code;
    const [taken, next] = [true, false].map((wanted) => block.edges.find((edge) => edge.taken === wanted));
    return h('.row',
      h(`.block${block.loop ? '.looping' : ''}${block.executions ? '' : '.idle'}`,
        h('div', h('b', this.name(b)), h('span.number', counted(block.executions, 'run'), bar(this.mostRuns, [block.executions, 'issue']))),
        h('.note', h('span', joined([`lines ${lines[block.first_row]}–${lines[block.end_row - 1]}`, block.loop && `in ${block.loop}`], ' · ')),
          h('span', taken ? `${figure(taken.executions)} to ${this.name(taken.to)}` : !next && 'ends'))),
      next && h('.onward.note', figure(next.executions)));
  }

  selected(row) { this.list.show(this.page.code.blockAt(row)); }

  paint(context) {
    const { list, page: { colours }, margins: [left, right] } = this;
    const middle = Math.round((left + list.width - right) / 2) - 0.5;
    context.strokeStyle = context.fillStyle = colours.faint;
    for (let b = Math.max(0, list.first - 1); b < list.end; b++) {
      const next = this.blocks[b].edges.find((edge) => !edge.taken);
      if (!next) continue;
      context.setLineDash(next.executions ? [] : [2, 2]);
      context.stroke(new Path2D(`M${middle} ${list.y(b) + 46}v12`));
      context.fill(new Path2D(`M${middle} ${list.y(b + 1) + 3}l-3.5 -6h7z`));
    }
    paintArrows(context, list, this.up, colours, { x: left, spacing: -flowSpacing, shift: 9, rise: 6 });
    paintArrows(context, list, this.down, colours, { x: list.width - right, spacing: flowSpacing, shift: 9, rise: 6 });
  }
}
