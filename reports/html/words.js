// Numbers and names in words.

const withDecimals = [0, 1, 2].map((maximumFractionDigits) => new Intl.NumberFormat('en-US', { maximumFractionDigits }));
const compact = new Intl.NumberFormat('en-US', { notation: 'compact', maximumSignificantDigits: 3 });
const withExponent = (x, decimals) => x.toExponential(decimals).replace(/\.?0*e\+?/, 'e');

// figure rounds as the text report does.
function figure(x) {
  const size = Math.abs(x);
  if (size >= 999999999.5 || (size > 0 && size < 0.005)) return withExponent(x, 3);
  return withDecimals[size < 10 ? 2 : size < 999.95 ? 1 : 0].format(x || 0).replace('-', '−');
}

// brief fits a figure into a narrow column, and leaves a zero blank.
function brief(x) {
  return !x ? '' : x >= 1e15 || x < 0.005 ? withExponent(x, 1) : x >= 1e5 ? compact.format(x) : figure(x);
}

const signed = (x) => (x > 0 ? '+' : '') + figure(x);
const percent = (share) => `${figure(Math.abs(share) < 0.1 ? Math.round(share * 1000) / 10 : Math.round(share * 100))}%`;
const counted = (n, one, many = `${one}s`) => `${figure(n)} ${n === 1 ? one : many}`;
const times = (ratio) => `${ratio < 1 ? compact.format(ratio) : figure(ratio)}×`;

function rate(perSecond) {
  const [scale, word] = [[1e9, ' billion'], [1e6, ' million'], [1, '']].find(([least]) => perSecond >= least) ?? [1, ''];
  return figure(perSecond / scale) + word;
}

const nameOf = (kernel) => kernel.demangled_name ?? kernel.name;

const titles = new Map(Object.entries({
  valu: 'VALU', salu: 'SALU', smem: 'SMEM', vmem: 'VMEM', lds: 'LDS', l1: 'L1', l2: 'L2', dram: 'DRAM',
  vgprs: 'VGPRs', agprs: 'AGPRs', sgprs: 'SGPRs', groups: 'group size',
}));
const title = (name) => titles.get(name) ?? name;

const portMeanings = new Map(Object.entries({
  valu: 'the vector ALU', salu: 'the scalar ALU', smem: 'scalar memory', vmem: 'vector memory', lds: 'the local data share',
  export: 'the export unit', branch: 'the branch unit', l2: 'the bandwidth of L2', dram: 'the bandwidth of DRAM',
  matrix: 'the matrix unit', latency: 'stalls that the waves cannot hide',
}));

const methods = {
  scheduled: 'all waves scheduled', saturated: 'one port saturated', bounds: 'estimated from the bounds; --full schedules it',
};
const origins = { user: 'given', run: 'from a run', code: 'from the code' };
const origin = (from) => h(from === 'assumed' ? 'span.tag.guess' : 'span.tag', origins[from] ?? from);

// A figure that is only an estimate or a lower bound says so wherever it shows.
const estimated = (of) => of.throughput_from === 'bounds';
const marked = (of, text, bound = '≥ ') => (of.at_least ? bound : '') + (estimated(of) ? '~' : '') + text;
const throughput = (of) => marked(of, figure(of.throughput_cycles));
const latency = (of) => marked({ at_least: of.at_least }, figure(of.latency_cycles));
const sideOf = (region, side) => ({ ...side, at_least: region.at_least });
const roughly = (text, ...from) => text && (from.some(estimated) ? '~' : '') + text;
const showsError = (of) => of.throughput_error_cycles >= 0.01 && !estimated(of) && !of.at_least;
const plusMinus = (cycles) => `± ${figure(Number(cycles.toPrecision(2)))}`;
const withError = (of) => marked(of, figure(of.throughput_cycles), 'at least ') + (showsError(of) ? ` ${plusMinus(of.throughput_error_cycles)}` : '');

// marksNote explains the marks that some figures have.
function marksNote(all, withErrors = false) {
  const notes = [
    withErrors && all.some(showsError) && "± is the noise of gcnca's own sampling; a real chip may differ by far more.",
    all.some(estimated) && '~ marks an estimate from the bounds; --full schedules it.',
    all.some((of) => of.at_least) && '“At least” and ≥ mark a lower bound, which leaves out a call that could not be timed.',
  ].filter(Boolean);
  return notes.length > 0 && h('p.note', notes.join(' '));
}

function waveClassWords({ wave_classes: classes }) {
  const [slowest, next] = classes;
  const all = classes.reduce((sum, c) => sum + c.waves.length, 0);
  const rest = [...new Set([classes.at(-1), next].map((c) => figure(c.latency_cycles)))].join(' to ');
  return `A group's waves differ: ${slowest.waves.length} of ${all} ${slowest.waves.length === 1 ? 'takes' : 'take'} ${figure(slowest.latency_cycles)} cycles, the rest ${rest}. ` +
    "The throughput is their mean, and the latency the slowest's.";
}

function limitedBy(occupancy) {
  if (occupancy.limiter === 'none') return 'every slot filled';
  return `limited by ${[occupancy.limiter, ...(occupancy.tied ?? [])].map(title).join(' and ')}`;
}

// The reasons for a stall, in as many families as colours can tell apart. Each key
// is a colour of the style sheet. Any other reason is a busy port.
const families = [
  { key: 'issue', label: 'issue', reasons: ['issue'] },
  { key: 'vm', label: 'vmcnt, expcnt', reasons: ['vmcnt', 'expcnt', 'counter-full'] },
  { key: 'lgkm', label: 'lgkmcnt', reasons: ['lgkmcnt'] },
  { key: 'port', label: 'port busy', reasons: [] },
  { key: 'flow', label: 'branch, fetch, delay', reasons: ['branch', 'fetch', 'valu-to-salu', 'call'] },
  { key: 'barrier', label: 'barrier, slower waves', reasons: ['barrier', 'slower-waves'] },
  { key: 'drain', label: 'drain', reasons: ['drain'] },
  { key: 'turn', label: 'not selected', reasons: ['not-selected'] },
];
const familyKeys = new Map(families.flatMap((family) => family.reasons.map((reason) => [reason, family.key])));
const familyOf = (reason) => familyKeys.get(reason) ?? 'port';

const reasonWords = new Map(Object.entries({
  vmcnt: 'wait on vmcnt', expcnt: 'wait on expcnt', lgkmcnt: 'wait on lgkmcnt', 'counter-full': 'counter full',
  'valu-to-salu': 'VALU to SALU', 'not-selected': 'not selected', drain: 'drain at the end',
  'slower-waves': 'wait for slower waves',
}));

function reasonTitle(reason) {
  return reasonWords.get(reason) ?? (familyKeys.has(reason) ? reason : `${title(reason)} busy`);
}

// functionsLast puts the items that concern a kernel before those that concern a function.
function functionsLast(items, kernelOf) {
  return items.toSorted((a, b) => (kernelOf(a).stage === 'function') - (kernelOf(b).stage === 'function'));
}
