// Sortable tables, which show a long list a part at a time.

// Each column has a title and cell(item). One with value(item) sorts by it, and
// holds figures unless it is marked as text. Tables that share a sorting keep one order.
function table(label, columns, items, { first = 12, current, sorting = {} } = {}) {
  const body = h('tbody');
  const more = h('.more');
  let order = items;
  let shown = first;

  const kind = (column) => (column.value && !column.text ? '.number' : column.wide ? '.wide' : '');
  const cell = (column, item) => (column.cell ? column.cell(item) : column.text ? column.value(item) : figure(column.value(item)));
  const draw = () => {
    fill(body, order.slice(0, shown).map((item) =>
      h('tr', { 'aria-current': item === current ? true : null }, columns.map((c) => h(`td${kind(c)}`, cell(c, item))))));
    const left = order.length - shown;
    fill(more, left > 0 && link(`Show ${left > 500 ? `500 more of ${figure(order.length)}` : `all ${figure(order.length)}`}`, () => {
      shown += 500;
      draw();
      (more.firstChild ?? frame).focus({ preventScroll: true });
    }));
  };
  const choose = (at) => {
    Object.assign(sorting, { at, rising: sorting.at === at ? !sorting.rising : Boolean(columns[at].text) });
    sort();
  };
  const sort = () => {
    const [column, { rising }] = [columns[sorting.at], sorting];
    heads.forEach((other) => other.removeAttribute('aria-sort'));
    heads[sorting.at].setAttribute('aria-sort', rising ? 'ascending' : 'descending');
    order = items.toSorted((a, b) => {
      const [x, y] = [column.value(a), column.value(b)];
      return (x < y ? -1 : x > y ? 1 : 0) * (rising ? 1 : -1);
    });
    draw();
  };
  const heads = columns.map((column, i) => h(`th${kind(column)}`, { scope: 'col', title: column.hint },
    column.value && items.length > 3 && !column.fixed ? h('button.link.sorts', { type: 'button', title: 'Sort by this', onclick: () => choose(i) }, column.title) : column.title));
  const frame = h('.table', { tabindex: -1 }, h('table', { 'aria-label': label }, h('thead', h('tr', heads)), body), more);
  if (sorting.at === undefined) draw();
  else sort();
  return frame;
}

// filtered puts a search box over a view of many items.
function filtered(items, textOf, view) {
  const sorting = {};
  const holder = h('div', view(items, sorting));
  const oninput = ({ target }) => {
    const wanted = target.value.toLowerCase();
    const kept = items.filter((item) => textOf(item).toLowerCase().includes(wanted));
    fill(holder, kept.length ? view(kept, sorting) : h('p.note', 'Nothing matches.'));
  };
  return [items.length > 8 && h('.tools', h('input', { type: 'search', placeholder: 'Filter', 'aria-label': 'Filter', oninput })), holder];
}
