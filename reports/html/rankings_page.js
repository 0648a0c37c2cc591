// The builds of a sweep of macros, fastest first.

const buildLabel = (build) => build.defines.join(' ');

function rankingsPage(rankings, summaries) {
  return { title: `${counted(summaries.length, 'build')} ranked`, elements: rankings.map((ranking, n) => rankingSection(ranking, summaries, n, rankings.length > 1)) };
}

function rankingSection(ranking, summaries, n, inContents) {
  const builds = ranking.builds.map((build) => ({ ...build, kernel: summaries[build.kernel_index] }));
  const [{ kernel: first }] = builds;
  const slowest = largest(builds, (b) => b.time);
  return h('section.card.answer', { id: `ranking-${n}`, tabindex: -1, 'data-contents': inContents ? `${nameOf(first)} on ${ranking.machine}` : null },
    h('h1', h('bdi', nameOf(first)), h('span.note', h('bdi', ranking.file), ` · ${ranking.machine} · ${counted(builds.length, 'build')}`)),
    h('p.verdict', ranking.answer), ranking.warnings.map((warning) => h('p.alert', warning.message)),
    table('Builds', [
      { title: 'Build', wide: true, cell: (b) => h('a', { href: `#kernel-${b.kernel_index}` }, buildLabel(b)) },
      { title: ranking.by_time ? 'Expected µs' : 'Expected cycles', value: (b) => b.time, cell: (b) => [marked(b.basis, figure(b.time)), bar(slowest, [b.time, 'vm'])] },
      { title: 'Ratio', value: (b) => b.ratio, cell: (b) => times(b.ratio) },
      { title: 'Bound by', cell: ({ kernel: k }) => title(k.expected?.limit ?? k.expected?.bottleneck ?? k.regions[0].bottleneck) },
      ranking.by_time && { title: 'Groups', cell: (b) => b.kernel.dispatch.groups.join(' × ') },
      { title: 'Waves', value: (b) => b.kernel.occupancy.waves_per_simd },
      { title: 'VGPRs', value: (b) => b.kernel.resources.vgprs },
      { title: 'LDS', value: (b) => b.kernel.resources.lds_bytes },
      { title: 'Scratch', value: (b) => b.kernel.resources.scratch_bytes },
    ].filter(Boolean), builds, { first: 50 }),
    marksNote(builds.map((b) => b.basis)), restsOn(builds.flatMap((b) => b.kernel.assumptions ?? []).filter((a) => a.topic !== 'memory')));
}
