// Chooses the page to show, and runs the header. The files of the script are
// joined into one module in the order of their names, and nothing runs until all are read.

document.addEventListener('DOMContentLoaded', () => {
  const blocks = (name) => [...document.querySelectorAll(`script.${name}`)];
  const parse = (block) => block && JSON.parse(block.textContent);
  const data = {
    summaries: blocks('summary').map(parse), comparison: parse(blocks('comparison')[0]), diff: parse(blocks('diff')[0]), rankings: parse(blocks('rankings')[0]),
  };
  const [kernels, texts] = [blocks('kernel'), blocks('text')];
  const notices = noticesSection(parse(blocks('notices')[0]));
  let page;
  let overview; // the page that leads to the others is kept, with its order, filter and place

  const show = () => {
    const chosen = /^#kernel-(\d+)$/.exec(location.hash)?.[1];
    const atTop = !/^#(kernel|compare)-\d+$/.test(location.hash);
    page = (atTop && (location.hash === '#all' || overview?.opens) && overview) || choosePage(data, chosen, (index) => parse(kernels[index]), (index) => parse(texts[index]));
    if (atTop && !page.up && !page.start) overview = Object.assign(page, { opens: page.opens || location.hash !== '#all' });
    document.title = printable(`${page.title} · gcnca`);
    const main = fill(document.getElementById('page'), notices, page.elements);
    fill(document.getElementById('contents'), page.up && h('a.up', { href: '#all' }, `‹ ${page.up}`), page.picker,
      [...main.querySelectorAll('[data-contents]')].map((part) => link(part.dataset.contents, () => {
        part.scrollIntoView();
        part.focus({ preventScroll: true });
      })));
    page.start?.();
  };
  let scrolled = 0;
  history.scrollRestoration = 'manual';
  addEventListener('click', () => { scrolled = scrollY; }, true);
  addEventListener('hashchange', () => {
    const picking = document.activeElement === page.picker;
    page.place = scrolled;
    show();
    scrollTo(0, page.place ?? 0);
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
    s: () => visit(page.source?.list?.element),
    t: () => visit(page.timeline?.list.element),
    c: () => visit(page.flow?.list.element),
  });
});

function choosePage({ summaries, comparison, diff, rankings }, chosen, kernelAt, textAt) {
  if (diff) return diffPage(diff, chosen);
  const oneFile = !comparison && !rankings && summaries.every((k) => k.file === summaries[0].file);
  const index = chosen ?? (oneFile && location.hash !== '#all' ? 0 : undefined);
  const kernel = kernelAt(index);
  if (kernel) {
    const several = summaries.length > 1;
    const labels = comparison?.tables.flatMap((t) => t.machines.map((entry) => (comparison.tables.length > 1 ? `${nameOf(t)}${ofFolder(comparison) ? ` (${t.file})` : ''} on ${entry.label}` : entry.label))) ??
      rankings?.flatMap((r) => r.builds.map((build) => `${nameOf(summaries[build.kernel_index])} with ${buildLabel(build)} on ${r.machine}`)) ??
      summaries.map((k) => (oneFile ? nameOf(k) : `${nameOf(k)} (${k.file})`));
    return Object.assign(new KernelPage(kernel, palette(), textAt), {
      title: `${nameOf(kernel)} on ${kernel.asic}`,
      up: comparison ? 'Comparison' : rankings ? 'All builds' : several && `All ${kernelCount(summaries)}`,
      picker: several && picker('Kernel', labels, Number(index), (i) => { location.hash = `kernel-${i}`; }),
    });
  }
  if (rankings) return rankingsPage(rankings, summaries);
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
