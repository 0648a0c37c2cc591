package cache

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/machines"
	"github.com/gcnca/gcnca/model"
)

// A Record holds the touches that a run makes of a sample of lines. The sample has every
// line until that would take too much room, and is then halved. Past the last halving,
// the touches so far stand for the rest.
type Record struct {
	lineBytes int // of L1
	roles     []role
	counts    []siteCount
	touches   []lineTouch
	halved    int
	groups    int
	life      int32
	bursts    bursts
	lines     []uint64
}

type siteCount struct{ executions, lines float64 }

type lineTouch struct {
	line            uint64 // of L1
	group, at, site int32
}

const (
	mostTouches  = 1 << 20
	mostHalvings = 8
)

// NewRecord returns a record that has seen nothing.
func NewRecord(m *machines.Machine) *Record { return &Record{lineBytes: m.Cache.LineBytes} }

// AddSite gives a vector memory instruction its number.
func (r *Record) AddSite(in *isa.Inst) int {
	r.roles, r.counts = append(r.roles, roleOf(in)), append(r.counts, siteCount{})
	return len(r.roles) - 1
}

// An Execution is one access by one wave.
type Execution struct {
	Site  int
	Group int // in the order of the launch
	At    int // how many accesses the wave had made when it last waited or jumped
	Made  int // how many it has made, this one included
	Lanes uint64
	// Address has each lane's first byte. For an image, Texel has its x, y and slice instead.
	Address *[isa.Lanes]uint64
	Texel   *[isa.Lanes][3]int32
	Bytes   int // at each address
	// Private says that the addresses are in scratch, where each dword of the lanes has a row
	// of its own, and which a later group takes over.
	Private bool
	Image   uint32 // tells images apart
}

// Add enters an execution.
func (r *Record) Add(e *Execution) {
	r.lines = r.lines[:0]
	shift := bits.TrailingZeros(uint(r.lineBytes))
	for rest := e.Lanes; rest != 0; rest &= rest - 1 {
		lane := bits.TrailingZeros64(rest)
		if e.Texel != nil {
			r.lines = append(r.lines, tileOf(e, e.Texel[lane], r.lineBytes))
			continue
		}
		if e.Private {
			for dword := range uint64(e.Bytes+3) / 4 {
				r.lines = append(r.lines, (e.Address[lane]+dword*4*isa.Lanes)>>shift)
			}
			continue
		}
		for line := e.Address[lane] >> shift; line <= (e.Address[lane]+uint64(max(e.Bytes, 1))-1)>>shift; line++ {
			if len(r.lines) == 0 || r.lines[len(r.lines)-1] != line {
				r.lines = append(r.lines, line)
			}
		}
	}
	slices.Sort(r.lines)
	r.lines = slices.Compact(r.lines)
	r.counts[e.Site].executions++
	r.bursts.note(float64(e.Made-e.At), 1)
	r.counts[e.Site].lines += float64(len(r.lines))
	r.groups, r.life = max(r.groups, e.Group+1), max(r.life, int32(e.Made))
	for _, line := range r.lines {
		if e.Private {
			line = privateLine | line&math.MaxUint32
		}
		if r.samples(line) && len(r.touches) <= mostTouches {
			r.touches = append(r.touches, lineTouch{line, int32(e.Group), int32(e.At), int32(e.Site)})
		}
	}
	for len(r.touches) > mostTouches && r.halved < mostHalvings {
		r.halved++
		r.touches = slices.DeleteFunc(r.touches, func(t lineTouch) bool { return !r.samples(t.line) })
	}
}

// Lines that are not a buffer's have one of these bits.
const (
	privateLine = 1 << 63
	imageLine   = 1 << 62
	slotShift   = 40
)

func tileOf(e *Execution, texel [3]int32, lineBytes int) uint64 {
	texels := bits.Len(uint(max(lineBytes/max(e.Bytes, 1), 1))) - 1
	x, y := uint64(uint16(texel[0]>>(texels-texels/2))), uint64(uint16(texel[1]>>(texels/2)))
	return imageLine | uint64(e.Image+uint32(texel[2])*0x9e3779b1)>>2<<32 | y<<16 | x
}

// samples keeps or drops the neighbours that make one line of L2 together.
func (r *Record) samples(line uint64) bool {
	mixed := (line>>2 + 1) * 0x9e3779b97f4a7c15
	return bits.LeadingZeros64((mixed^mixed>>32)*0xd6e8feb86659fd93) >= r.halved
}

// Traffic gives that of each site, on a machine that has the record's line. The groups are the run's.
func (r *Record) Traffic(launch Launch) []model.Traffic {
	times := timetable{groups: float64(r.groups), listed: r.groups, round: launch.round(), life: float64(r.life), bursts: r.bursts, hefts: r.hefts()}
	tiers, flows := tiersOf(launch.Machine), make([]flow, len(r.roles))
	for _, some := range byLine(tiers) {
		book, scales := newLedger(times, some, r.roles), make([]float64, len(r.roles))
		touches, lineShift := slices.Clone(r.touches), bits.TrailingZeros(uint(some[0].lineBytes/tiers[l1].lineBytes))
		for i := range touches {
			t := &touches[i]
			if t.line&privateLine != 0 {
				t.line |= uint64(int(t.group)%times.round) << slotShift
			}
			t.line >>= lineShift
			scales[t.site]++
		}
		slices.SortFunc(touches, func(a, b lineTouch) int {
			if a.line != b.line {
				return cmp.Compare(a.line, b.line)
			}
			return cmp.Or(int(a.at-b.at), int(a.site-b.site), int(a.group-b.group))
		})
		for line := range runs(slices.Compact(touches), func(a, b *lineTouch) bool { return a.line == b.line }) {
			book.add(visitsOf(line), 1)
		}
		for site, sampled := range scales {
			scales[site] = r.counts[site].lines / max(sampled, 1) // one that is not in the sample has few lines, and hits
		}
		book.settle(scales, flows)
	}
	traffic := make([]model.Traffic, len(flows))
	for site, count := range r.counts {
		if count.executions > 0 {
			flows[site].per(count.executions)
			flows[site].lines = count.lines / count.executions
			traffic[site] = flows[site].traffic(r.roles[site], tiers)
		}
	}
	return traffic
}

func (r *Record) hefts() []float64 {
	var all siteCount
	for _, count := range r.counts {
		all.lines, all.executions = all.lines+count.lines, all.executions+count.executions
	}
	hefts := make([]float64, len(r.counts))
	for site, count := range r.counts {
		hefts[site] = count.lines / max(count.executions, 1) * all.executions / max(all.lines, 1)
	}
	return hefts
}

// runs yields the runs of touches that are alike.
func runs(touches []lineTouch, alike func(a, b *lineTouch) bool) func(func([]lineTouch) bool) {
	return func(yield func([]lineTouch) bool) {
		for first, end := 0, 1; first < len(touches); end++ {
			if end == len(touches) || !alike(&touches[first], &touches[end]) {
				if !yield(touches[first:end]) {
					return
				}
				first = end
			}
		}
	}
}

// visitsOf joins the groups that touch a line at one time and site.
func visitsOf(line []lineTouch) (visits []visit) {
	for same := range runs(line, func(a, b *lineTouch) bool { return a.at == b.at && a.site == b.site }) {
		v := visit{touches: []touch{{float64(same[0].at), 1, same[0].site}}}
		for _, t := range same {
			v.groups = append(v.groups, t.group)
		}
		visits = append(visits, v)
	}
	return visits
}
