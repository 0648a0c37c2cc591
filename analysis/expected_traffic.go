package analysis

// The cache model's traffic, given to each access of a planned function.

import (
	"cmp"
	"math"

	"github.com/gcnca/gcnca/internal/cache"
	"github.com/gcnca/gcnca/internal/lanes"
	"github.com/gcnca/gcnca/internal/timing"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/model"
	"github.com/gcnca/gcnca/occupancy"
	"github.com/gcnca/gcnca/sched"
)

// A trafficBasis is what a function's traffic rests on.
type trafficBasis struct {
	of            map[int]cache.Basis // by index in the code
	assumedGroups [3]int              // zero if the dispatch is known
	guessedIDs    bool
}

// negligibleShare of an access's lines is left to L1 when the dispatch is assumed: such a share follows from its size alone.
const negligibleShare = 0.002

// launchOf tells the cache model how a function's groups come to the chip.
func (p *planner) launchOf(fn *function) cache.Launch {
	opts, launch := p.setup.opts, cache.Launch{Machine: p.setup.machine, Resident: 1}
	if fn.kernel.Stage != kernel.Function {
		launch.Groups = opts.Groups
	}
	if fits, err := occupancy.Of(launch.Machine, fn.resources.Usage); err == nil { // else its study says why not
		load := sched.LoadOf(cmp.Or(float64(opts.Waves), fits.WavesPerSIMD), fits.WavesPerGroup)
		launch.Resident = max(load.Waves/load.GroupWaves, 1)
		if profile := opts.Profiles[fn.kernel]; profile != nil {
			launch.About = profile.UnitWaves / float64(load.GroupWaves) * float64(launch.Machine.Chip.ComputeUnits)
		}
	}
	return launch
}

// serve finds the traffic of a function, which the waves of a group run in classes.
func (p *planner) serve(classes []*function, group timing.Group) {
	fn := classes[0]
	if fn.traffic != nil || p.setup.isQuick() {
		return
	}
	basis, launch := &trafficBasis{of: map[int]cache.Basis{}}, p.launchOf(fn)
	traffic := p.recordedTraffic(fn.kernel, basis)
	if traffic == nil {
		traffic = p.predictedTraffic(fn, group, launch, basis)
	}
	idle := idleUnits(launch)
	for _, t := range traffic {
		t.IdleUnits = idle
	}
	for i, class := range classes {
		accesses := class.timed.Listing().Accesses
		for at := range accesses {
			accesses[at].Traffic = traffic[accesses[at].Index]
		}
		if class.traffic = basis; p.setup.opts.Memory == model.Auto {
			class.timed = class.timed.Recosted()
			group[i].Function = class.timed
		}
	}
}

// idleUnits gives the share of the chip's places for groups that stay empty while its busiest unit works.
func idleUnits(launch cache.Launch) float64 {
	if launch.Groups == [3]int{} {
		return 0
	}
	perUnit := countGroups(launch.Groups) / float64(launch.Machine.Chip.ComputeUnits)
	return 1 - perUnit/math.Ceil(perUnit)
}

func countGroups(groups [3]int) float64 {
	return float64(max(groups[0], 1)) * float64(max(groups[1], 1)) * float64(max(groups[2], 1))
}

// recordedTraffic gives that of a run's addresses, by index in the code, or nil if no run has them.
func (p *planner) recordedTraffic(k *kernel.Kernel, basis *trafficBasis) map[int]*model.Traffic {
	profile := p.setup.opts.Profiles[k]
	if profile == nil || profile.Addresses == nil {
		return nil
	}
	if p.recorded == nil {
		p.recorded = profile.Addresses.Traffic(p.launchOf(p.root))
	}
	traffic := map[int]*model.Traffic{}
	for index, site := range profile.Sites {
		traffic[index], basis.of[index] = &p.recorded[site], cache.Recorded
	}
	return traffic
}

func (p *planner) predictedTraffic(fn *function, group timing.Group, launch cache.Launch, basis *trafficBasis) map[int]*model.Traffic {
	code := p.codeOf(fn, group)
	if len(code.Accesses) == 0 {
		return nil
	}
	found := cache.Predict(code, launch)
	if basis.guessedIDs = found.GuessedIDs; launch.Groups == [3]int{} {
		basis.assumedGroups = found.Groups
	}
	traffic := make(map[int]*model.Traffic, len(code.Accesses))
	for i, a := range code.Accesses {
		t := &found.Traffic[i]
		if launch.Groups == [3]int{} && t.L1() > 1-negligibleShare {
			*t = model.Traffic{Lines: t.Lines}
		}
		traffic[a.Index], basis.of[a.Index] = t, found.Bases[i]
	}
	return traffic
}

// codeOf lists the vector accesses that some wave makes, and the runs of each loop in the waves that have most.
func (p *planner) codeOf(fn *function, group timing.Group) *cache.Code {
	k, costs := fn.kernel, p.setup.timer.Model()
	code := &cache.Code{Kernel: k, Options: fn.launch, Ranked: p.setup.opts.Profiles[k] != nil, Way: lanes.Way{
		Runs: make([]float64, len(k.Loops)), Next: make([]bool, len(k.Blocks)), Taken: make([]bool, len(k.Blocks)),
	}}
	for _, class := range group {
		for b, block := range k.Blocks {
			if odds := class.Function.Plan().Odds(b); class.Function.Runs(block.First) > 0 {
				code.Next[b], code.Taken[b] = code.Next[b] || odds < 1, code.Taken[b] || odds > 0
			}
		}
		for l := range code.Runs {
			if class.Function.Entries(l) > 0 {
				code.Runs[l] = max(code.Runs[l], class.Function.Plan().Runs(l))
			}
		}
	}
	for _, a := range fn.timed.Listing().Accesses {
		in := &k.Code[a.Index].Inst
		if !in.Space().IsVectorMemory() {
			continue
		}
		access := cache.Access{Index: a.Index, ElementBytes: costs.ElementBytes(in, a.Access)}
		_, access.WaveBytes = costs.Bytes(in, a.Access)
		for _, class := range group {
			if class.Function.Runs(a.Index) == 0 {
				continue
			}
			for _, wave := range class.Waves {
				access.Waves |= 1 << wave
			}
			if len(group) == 1 {
				access.Waves = math.MaxUint32
			}
		}
		if access.Waves != 0 {
			code.Accesses = append(code.Accesses, access)
		}
	}
	return code
}
