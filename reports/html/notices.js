// The inputs that could not be analyzed and the budgets that broke, above every page.

const noticeTitles = [
  ['input', (n) => `${counted(n, 'fault')} in the inputs`],
  ['budget', (n) => `${counted(n, 'budget is', 'budgets are')} broken`],
  ['doubt', (n) => `${counted(n, 'remark')} on the budgets`],
];

function noticesSection(notices) {
  const byKind = grouped(notices, (notice) => notice.kind);
  return byKind.size > 0 && h('section.card.notices', { id: 'notices', 'aria-label': 'Notices' },
    noticeTitles.filter(([kind]) => byKind.has(kind)).map(([kind, heading]) =>
      table(kind, [{ title: heading(byKind.get(kind).length), wide: true, cell: (notice) => h('code', notice.text) }], byKind.get(kind), { first: 3 })));
}
