// Building the page. Every string becomes a text node or an attribute's value,
// so no name can turn into markup.

// printable shows the characters that would hide or reorder text.
function printable(text) {
  return String(text).replace(/[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g, '\ufffd');
}

// h('td.number', {title}, child...) makes an element. Children may nest in
// arrays, and those that are null, undefined, false or empty are left out.
function h(spec, ...rest) {
  const [tag, ...classes] = spec.split('.');
  return furnish(document.createElement(tag || 'div'), classes, rest);
}

function svg(spec, ...rest) {
  const [tag, ...classes] = spec.split('.');
  return furnish(document.createElementNS('http://www.w3.org/2000/svg', tag), classes, rest);
}

function furnish(element, classes, rest) {
  if (classes.length) element.classList.add(...classes);
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (value == null) continue;
    if (name === 'style') Object.entries(value).forEach(([key, v]) => element.style.setProperty(key, v));
    else if (name.startsWith('on')) element.addEventListener(name.slice(2), value);
    else element.setAttribute(name, printable(value));
  }
  return fill(element, rest);
}

function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity)) {
    if (child != null && child !== false && child !== '') element.append(child instanceof Node ? child : printable(child));
  }
  return element;
}

function joined(items, separator) {
  return items.filter(Boolean).map((item, i) => (i ? [separator, item] : item));
}

function button(label, onclick, attributes) {
  return h('button', { type: 'button', onclick, ...attributes }, label);
}

function link(label, onclick) {
  return h('button.link', { type: 'button', onclick }, label);
}

function picker(label, options, chosen, onchange) {
  const select = h('select', { 'aria-label': label, onchange: () => onchange(select.selectedIndex) },
    options.map((text) => h('option', text)));
  select.selectedIndex = chosen;
  return select;
}

// section makes a card. One with a short name gets an entry in the contents.
function section(id, title, { note, contents }, ...children) {
  return h('section.card', { id, tabindex: -1, 'aria-label': title, 'data-contents': contents },
    h('h2', title, note && h('span.note', note)), children);
}

function cards(...children) {
  return children.some(Boolean) && h('.cards', children);
}

function tile(label, value, detail) {
  return h('.tile', h('.label', label), h('.value', value), h('.note', detail));
}

function goTo(element) {
  (element.closest('section') ?? element).scrollIntoView({ block: 'nearest' });
  element.focus({ preventScroll: true });
}

// onKeys runs the action named by a key, and leaves the browser its own shortcuts.
function onKeys(element, actions) {
  element.addEventListener('keydown', (event) => {
    const altGraph = event.ctrlKey && event.altKey;
    if (event.metaKey || (event.ctrlKey && !altGraph) || (event.altKey && !/^[[\]]$/.test(event.key))) return;
    if (event.defaultPrevented || !Object.hasOwn(actions, event.key)) return;
    if (event.target !== element && event.target.matches('input, select')) return;
    event.preventDefault();
    actions[event.key](event);
  });
}

const clamp = (x, least, most) => Math.max(least, Math.min(most, x));
const largest = (items, of) => items.reduce((most, item) => Math.max(most, of(item)), 0);

// firstWhere gives the first index below n at which a rising test holds, or n.
function firstWhere(n, holds) {
  let low = 0;
  while (low < n) {
    const middle = (low + n) >> 1;
    if (holds(middle)) n = middle;
    else low = middle + 1;
  }
  return low;
}
