package crosscheck

import (
	"cmp"
	"slices"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/internal/cache"
	"github.com/gcnca/gcnca/internal/emu"
	"github.com/gcnca/gcnca/internal/launch"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/machines"
	"github.com/gcnca/gcnca/model"
	"github.com/gcnca/gcnca/occupancy"
)

// A Profiler is an emu.Observer that counts what a run does, in the form that
// the analysis takes. Patterns depend on the machine's banks and cache lines.
type Profiler struct {
	// Profiles has an entry for each kernel and function that ran. A group's counts
	// enter it when the group ends, since only then are its waves' ranks known.
	Profiles map[*kernel.Kernel]*analysis.Profile

	model           *model.Model
	tallies         []*waveTally // by place in the group
	touches         *cache.Record
	groups          int // that have ended
	running         int // waves
	addresses, rows [isa.Lanes]uint64
}

// NewProfiler returns a profiler that has seen nothing.
func NewProfiler(m *machines.Machine) *Profiler {
	return &Profiler{Profiles: map[*kernel.Kernel]*analysis.Profile{}, model: model.New(m), touches: cache.NewRecord(m)}
}

// Start implements emu.Observer.
func (p *Profiler) Start(w *emu.Wave) {
	for len(p.tallies) <= w.InGroup {
		p.tallies = append(p.tallies, &waveTally{functions: map[*kernel.Kernel]*tally{}})
	}
	p.running++
}

// End implements emu.Observer.
func (p *Profiler) End(*emu.Wave, bool) {
	if p.running--; p.running > 0 {
		return
	}
	p.groups++
	ranked := slices.SortedStableFunc(slices.Values(p.tallies), func(a, b *waveTally) int { return cmp.Compare(b.steps, a.steps) })
	for rank, w := range ranked {
		for k, t := range w.functions {
			whole := p.profileOf(k)
			if t.addTo(whole); whole.Waves != nil {
				t.addTo(whole.Waves[rank])
			}
			t.clear()
		}
		w.steps, w.accesses, w.paused, w.caller = 0, 0, 0, nil
	}
}

// Step implements emu.Observer.
func (p *Profiler) Step(s *emu.Step) { p.count(s) }

// count adds a step to its wave's tally, and returns what the step shows of its memory access.
func (p *Profiler) count(s *emu.Step) (access model.Access) {
	if s.Memory.Space != emu.NoSpace {
		access = p.accessOf(&s.Kernel.Code[s.Index].Inst, &s.Memory)
	}
	p.record(s)
	p.tallies[s.Wave.InGroup].count(s, access)
	return access
}

func (p *Profiler) profileOf(k *kernel.Kernel) *analysis.Profile {
	if p.Profiles[k] == nil {
		whole := newProfile(len(k.Code))
		whole.Addresses, whole.Sites = p.touches, map[int]int{}
		if len(p.tallies) > 1 {
			for range p.tallies {
				whole.Waves = append(whole.Waves, newProfile(len(k.Code)))
			}
		}
		p.Profiles[k] = whole
	}
	return p.Profiles[k]
}

func newProfile(instructions int) *analysis.Profile {
	return &analysis.Profile{
		Executions: make([]uint64, instructions), Taken: make([]uint64, instructions), Lanes: make([]uint64, instructions),
		Patterns: map[int]map[model.Pattern]uint64{}, TexelBytes: map[int]int{}, Callees: map[int]map[*kernel.Kernel]uint64{},
	}
}

func (p *Profiler) accessOf(in *isa.Inst, memory *emu.Memory) (access model.Access) {
	lanes := model.Lanes{Active: memory.Lanes, Address: &p.addresses}
	space := memory.Space
	if in.Space().IsFlat() { // it has a buffer access's costs, wherever it leads
		space = emu.BufferSpace
	}
	switch space {
	case emu.LDSSpace:
		// The model adds a single offset itself. Two offsets move all lanes alike.
		var offset uint32
		if !in.Op.Has(isa.TwoAddress) {
			offset = uint32(in.Memory().Offset)
		}
		for lane := range p.addresses {
			p.addresses[lane] = uint64(uint32(memory.Address[lane]) - offset)
		}
	case emu.BufferSpace:
		lanes.Address = &memory.Address
		if in.Op.Has(isa.Formatted) {
			lanes.ElementBytes, access.TexelBytes = memory.Bytes, uint8(memory.Bytes)
		}
	case emu.ImageSpace:
		for lane, texel := range &memory.Texel {
			p.addresses[lane], p.rows[lane] = uint64(texel[0]), uint64(texel[1])
		}
		lanes.Row, access.TexelBytes = &p.rows, uint8(memory.Bytes)
	default:
		return access
	}
	access.Pattern = p.model.Pattern(in, &lanes)
	return access
}

// Resources adds to the user's overrides what a launch settles and the file does
// not: the group's shape, and the LDS with the local arguments.
func Resources(k *kernel.Kernel, l *launch.Launch, ran *emu.Result, user occupancy.Overrides) occupancy.Overrides {
	user = withShape(k, l, user)
	local := slices.ContainsFunc(l.Args, func(a launch.Arg) bool { return a.LocalBytes > 0 })
	if user.LDSBytes == nil && (local || l.LDSBytes != nil) {
		user.LDSBytes = &ran.LDSBytes
	}
	return user
}

func withShape(k *kernel.Kernel, l *launch.Launch, user occupancy.Overrides) occupancy.Overrides {
	if user.GroupShape == [3]int{} && l.GroupSize != k.Declared.GroupShape && k.IsCompute() {
		user.GroupShape = l.GroupSize
	}
	return user
}
