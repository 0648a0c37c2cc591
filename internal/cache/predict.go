package cache

import (
	"math/bits"

	"github.com/gcnca/gcnca/internal/lanes"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/model"
)

// Code is a kernel or function, with what has been decided of its way.
type Code struct {
	Kernel  *kernel.Kernel
	Options lanes.Options
	lanes.Way
	Accesses []Access // those to vector memory that run, in code order
	// Ranked says that the accesses' Waves tell how many waves run them but not which, as a run's profile does.
	Ranked bool
}

// An Access is a vector memory instruction.
type Access struct {
	Index        int    // in the kernel's code
	ElementBytes int    // that a lane touches
	WaveBytes    int    // that a wave moves if nothing more is known
	Waves        uint32 // a bit for each wave of a group that runs it
}

// A Basis says what is known of an access's addresses.
type Basis uint8

// The bases.
const (
	Evaluated  Basis = iota // they were worked out
	FirstTrips              // so too, but trips move them unevenly, and the first stand for the rest
	Pitched                 // they were worked out with an unknown argument taken as large
	Indexed                 // data chooses them within known bounds, and is taken as random
	Dependent               // only what they depend on is known
	Neighbours              // they are an image's unknown coordinates
	Recorded                // they are those of a run
)

// A Prediction is the traffic of each access of some Code.
type Prediction struct {
	Traffic []model.Traffic
	Bases   []Basis
	Groups  [3]int // those of the launch, or those that were assumed
	// GuessedIDs says that the registers of the group's ids were taken from their use.
	GuessedIDs bool
}

// The work of finding touches, in steps of about ten nanoseconds: so much for a launch that is
// assumed, or one that is known, and so much more for each access.
const (
	assumedWork = 30_000
	knownWork   = 300_000
	workEach    = 40
)

// Predict finds the traffic of each access from the code alone.
func Predict(code *Code, launch Launch) Prediction {
	s := newStreams(code, launch)
	p := Prediction{Traffic: make([]model.Traffic, len(code.Accesses)), Bases: make([]Basis, len(code.Accesses)), Groups: s.groups, GuessedIDs: s.sampler.GuessedIDs}
	work := assumedWork
	if launch.Groups != [3]int{} {
		work = knownWork
	}
	tiers, flows := tiersOf(launch.Machine), make([]flow, len(s.sites))
	for _, some := range byLine(tiers) {
		book := newLedger(s.timetable, some, s.roles)
		book.settle(s.sampleLines(book, work+workEach*len(s.sites)), flows)
	}
	for i := range s.sites {
		site := &s.sites[i]
		p.Bases[site.access] = site.basis
		if site.family == nil {
			continue
		}
		waves := float64(bits.OnesCount32(code.Accesses[site.access].Waves & (1<<((s.sampler.Items()+isa.Lanes-1)/isa.Lanes) - 1)))
		flows[i].per(s.timetable.groups * site.family.trips() * waves)
		flows[i].lines = site.lines / waves
		flows[i].bunching = site.bunched/site.lines - 1
		p.Traffic[site.access] = flows[i].traffic(s.roles[i], tiers)
	}
	return p
}
