// The report of one kernel: the answer, and then the views, which share one selected row.

class KernelPage {
  constructor(kernel, colours, textAt) {
    Object.assign(this, { kernel, colours, code: new Code(kernel), row: -1, views: [], trail: [] });
    this.why = h('div');
    this.chooseRegion(kernel.focus ?? 0);
    this.source = this.code.hasSources ? new SourcePane(this, textAt) : null;
    this.listing = new Listing(this);
    this.timeline = kernel.timeline && new Timeline(this);
    this.flow = kernel.blocks && new ControlFlow(this);
    this.views = [this.listing, this.source, this.timeline, this.flow].filter(Boolean);
    this.elements = [
      answer(this), gapsSection(this), matrixSection(this), adviceSection(this), diagnosticsSection(this), this.why, this.listing.element, this.timeline?.element,
      cards(curveSection(kernel), occupancySection(kernel)), cards(rooflineSection(kernel)), cards(this.flow?.element, peakSection(this)),
      detailSections(this), assumptionsSection(kernel),
    ];
  }

  get headline() { return this.kernel.regions[this.kernel.focus ?? 0]; }

  // start opens the listing at the hottest instruction, once the page is laid out.
  start() {
    this.listing.drawHead();
    this.views.forEach((view) => view.list.draw());
    this.select(this.listing.hottest()[0] ?? 0);
    this.views.forEach((view) => view.list.draw());
  }

  repaint(colours) {
    this.colours = colours;
    this.views.forEach((view) => view.list.redraw());
  }

  chooseRegion(index) {
    this.regionIndex = index;
    this.region = this.kernel.regions[index];
    this.cost = this.code.costs(this.region);
    this.regions ??= regionsSection(this);
    this.regions?.querySelectorAll('[data-region]').forEach((name) => name.setAttribute('aria-pressed', Number(name.dataset.region) === index));
    this.bounds ??= h('div');
    fill(this.bounds, cards(boundsSection(this.region), timeSection(this.region), opcodesSection(this.region)));
    if (!this.listing) {
      fill(this.why, this.regions, this.bounds);
      return;
    }
    this.listing.regionChanged();
    this.select(this.region.first_row);
  }

  select(row, from) {
    this.row = row;
    this.related = this.code.relations(row);
    this.views.forEach((view) => view.selected(row, view === from));
  }

  // jump selects a row so that Backspace can return.
  jump(row) {
    if (row === undefined) return;
    if (row !== this.row) this.trail.push(this.row);
    this.select(row);
  }

  reveal(row) {
    this.jump(row);
    goTo(this.listing.list.element);
  }

  // placeOf names a row by its source line, or else by its line in the listing.
  placeOf(row) { return sourceName(this.code.source(row)) || String(this.code.lines[row]); }

  rowLink(row, label = this.placeOf(row)) {
    return h('button.link', { type: 'button', title: `line ${this.code.lines[row]} of the listing`, onclick: () => this.reveal(row) }, label);
  }

  lineLink(line, label) {
    const [row] = this.code.rowsAt(line);
    return row === undefined ? String(label ?? line) : this.rowLink(row, label);
  }

  // sourceLink leads to the first instruction of a source line.
  sourceLink(source) {
    const row = this.code.text.findIndex((_, at) => this.code.source(at)?.line === source.line && this.code.source(at).file === source.file);
    return row < 0 ? sourceName(source) : this.rowLink(row);
  }
}

function passOf(region) {
  return region.kind === 'loop' ? `trip of ${region.name}` : region.kind === 'marked' ? `pass through ${region.name}` : 'wave';
}

function machineWords({ asic, machine }) {
  return `${asic} (${[machine.board, counted(machine.compute_units, 'compute unit'), `${figure(machine.clock_mhz)} MHz`].filter(Boolean).join(', ')})`;
}

// restsOn states, under an answer, the assumptions that its figures depend on.
function restsOn(assumptions) {
  const stated = [...grouped(assumptions?.filter((a) => a.headline), (a) => a.brief || a.message)];
  const most = 12;
  return stated.length > 0 && h('p.rests', h('strong', 'Assumes'),
    stated.slice(0, most).map(([words, [a]]) => h('span.chip', { title: a.message }, words, a.flag && h('code', a.flag))),
    stated.length > most && h('span.note', `and ${figure(stated.length - most)} more`));
}

function answer({ kernel, headline: region }) {
  const { occupancy, resources: r, dispatch, machine } = kernel;
  const spills = (r.spilled_vgprs ?? 0) + (r.spilled_sgprs ?? 0) > 0;
  const grave = kernel.diagnostics.filter((d) => d.severity !== 'note');
  const failed = (kernel.checks ?? []).filter((check) => !check.ok);
  const [whole] = kernel.regions;
  const differ = region.wave_classes?.length > 1;
  const other = kernel.memory_levels?.find((level) => level.level === 'dram' && level.bottleneck !== region.bottleneck);
  return h('section.card.answer', { id: 'answer', tabindex: -1, 'data-contents': 'Answer' },
    h('h1', h('bdi', nameOf(kernel)), h('span.note', joined([
      h('bdi', kernel.file), kernel.stage, counted(kernel.instructions, 'instruction'), machineWords(kernel), kernel.compiler?.name], ' · '))),
    matrixVerdict(kernel, region), expectedVerdict(kernel),
    h('p.verdict.throughput', 'Throughput: ', h('strong', `${withError(region)} cycles`), ` of a SIMD per ${passOf(region)}, bound by `, h('strong', title(region.bottleneck)),
      h('span.note', joined(['lower is better', portMeanings.get(region.bottleneck), methods[region.throughput_from]], ' · '))),
    measuredVerdict(region),
    h('.tiles',
      tile('Occupancy', `${counted(occupancy.waves_per_simd, 'wave')} per SIMD`,
        [limitedBy(occupancy), region.waves !== occupancy.waves_per_simd && `; the figures are for ${figure(region.waves)}`]),
      tile(differ ? 'Slowest wave' : 'One wave alone', (region.at_least ? 'at least ' : '') + counted(region.latency_cycles, 'cycle'), joined([
        region.latency_formula && `${region.latency_formula}, by trips of ${region.latency_formula_loops.join(', ')}`,
        region.shortest_latency_cycles < region.latency_cycles && `shortest path ${figure(region.shortest_latency_cycles)}`,
        `${figure(region.waitcnt_stall_cycles)} at waits`], '; ')),
      tile('Resources', joined([counted(r.vgprs, 'VGPR'), r.agprs > 0 && counted(r.agprs, 'AGPR'), counted(r.sgprs, 'SGPR')], ', '),
        `${figure(r.lds_bytes)} B of LDS, ${figure(r.scratch_bytes)} B of scratch${spills ? `; spills ${r.spilled_vgprs ?? 0} VGPRs and ${r.spilled_sgprs ?? 0} SGPRs` : ''}`),
      tile('Whole chip', marked(whole, `${rate(kernel.waves_per_second)} waves/s`, 'at most '), `groups of ${r.group_size} work-items`),
      dispatch && tile('Dispatch', `${dispatch.groups.join(' × ')} groups`, joined([
        counted(dispatch.waves, 'wave'), kernel.expected?.dram_bytes > 0 && `${figure(kernel.expected.dram_bytes / 1e6)} MB to and from DRAM`], '; '))),
    differ && h('p.note', waveClassWords(region)),
    restsOn(kernel.assumptions),
    machine.overrides && h('p.rests', h('strong', 'Machine changed'), machine.overrides.map((text) => h('span.chip', h('code', text)))),
    other && h('p.note', `With memory from DRAM it takes ${throughput(sideOf(region, other))} cycles, bound by ${title(other.bottleneck)}.`),
    marksNote([region, whole, other].filter(Boolean), showsError(region)),
    grave.length > 0 && h('p.alert', link(`${severities(grave)} in the code`, () => goTo(document.getElementById('diagnostics')))),
    failed.length > 0 && h('p.alert', link(`${counted(failed.length, 'check')} against a run failed`, () => goTo(document.getElementById('checks')))));
}

function severities(diagnostics) {
  return [...grouped(diagnostics, (d) => d.severity)].sort().map(([severity, all]) => counted(all.length, severity)).join(', ');
}
