// Chooses the page to show, and runs the header. The files of the script are
// joined into one module in the order of their names, and nothing runs until all are read.

document.addEventListener('DOMContentLoaded', () => {
  const blocks = (name) => [...document.querySelectorAll(`script.${name}`)];
  const parse = (block) => block && JSON.parse(block.textContent);
  const data = { summaries: blocks('summary').map(parse), comparison: parse(blocks('comparison')[0]), diff: parse(blocks('diff')[0]) };
  const kernels = blocks('kernel');
  let page;

  const show = () => {
    const chosen = /^#kernel-(\d+)$/.exec(location.hash)?.[1];
    page = choosePage(data, chosen, (index) => parse(kernels[index]));
    document.title = printable(`${page.title} · gcnca`);
    const main = fill(document.getElementById('page'), page.elements);
    fill(document.getElementById('contents'), page.up && h('a.up', { href: '#all' }, `‹ ${page.up}`), page.picker,
      [...main.querySelectorAll('[data-contents]')].map((part) => link(part.dataset.contents, () => {
        part.scrollIntoView();
        part.focus({ preventScroll: true });
      })));
    page.start?.();
  };
  addEventListener('hashchange', () => {
    const picking = document.activeElement === page.picker;
    show();
    scrollTo(0, 0);
    (picking && page.picker || document.getElementById('page')).focus({ preventScroll: true });
  });
  show();
  runThemes(() => page.repaint?.(palette()));

  const help = () => document.getElementById('keys').showModal();
  const visit = (element) => element && goTo(element);
  document.getElementById('help').addEventListener('click', help);
  onKeys(document.body, {
    '?': help,
    '/': () => visit(document.querySelector('input[type=search]')),
    l: () => visit(page.listing?.list.element),
    t: () => visit(page.timeline?.list.element),
    c: () => visit(page.flow?.list.element),
  });
});

function choosePage({ summaries, comparison, diff }, chosen, kernelAt) {
  if (diff) return diffPage(diff, chosen);
  const oneFile = !comparison && summaries.every((k) => k.file === summaries[0].file);
  const index = chosen ?? (oneFile && location.hash !== '#all' ? 0 : undefined);
  const kernel = kernelAt(index);
  if (kernel) {
    const several = summaries.length > 1;
    const labels = comparison?.tables.flatMap((t) => t.machines.map((entry) => (comparison.tables.length > 1 ? `${nameOf(t)}${ofFolder(comparison) ? ` (${t.file})` : ''} on ${entry.label}` : entry.label))) ??
      summaries.map((k) => (oneFile ? nameOf(k) : `${nameOf(k)} (${k.file})`));
    return Object.assign(new KernelPage(kernel, palette()), {
      title: `${nameOf(kernel)} on ${kernel.asic}`,
      up: comparison ? 'Comparison' : several && `All ${counted(summaries.length, 'kernel')}`,
      picker: several && picker('Kernel', labels, Number(index), (i) => { location.hash = `kernel-${i}`; }),
    });
  }
  if (comparison && !ofFolder(comparison)) return comparePage(comparison.tables, summaries);
  if (comparison) {
    const one = comparison.tables[/^#compare-(\d+)$/.exec(location.hash)?.[1]];
    return one ? { ...comparePage([one], summaries), up: 'All kernels' } : folderComparisonPage(comparison, summaries);
  }
  return summaries.length ? indexPage(summaries) : { title: 'No kernels', elements: h('p', 'There are no kernels.') };
}

// runThemes follows the system's theme until the button is pressed.
function runThemes(changed) {
  const { dataset } = document.documentElement;
  const system = matchMedia('(prefers-color-scheme: dark)');
  const toggle = document.getElementById('theme');
  const dark = () => (dataset.theme ? dataset.theme === 'dark' : system.matches);
  const update = () => {
    fill(toggle, dark() ? 'Light' : 'Dark');
    changed();
  };
  toggle.addEventListener('click', () => {
    dataset.theme = dark() ? 'light' : 'dark';
    update();
  });
  system.addEventListener('change', update);
  update();
}
