package occupancy

import (
	"math/rand/v2"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/machines"
)

func pitcairn(tb testing.TB) *machines.Machine { return machine(tb, "pitcairn") }

func machine(tb testing.TB, name string) *machines.Machine {
	tb.Helper()
	m, err := machines.Load(name)
	if err != nil {
		tb.Fatal(err)
	}
	return m
}

func usage(vgprs, sgprs, lds, group int) Usage {
	return Usage{VGPRs: vgprs, SGPRs: sgprs, LDSBytes: lds, GroupSize: group}
}

func TestWorkedExamples(t *testing.T) {
	m := pitcairn(t)
	for _, c := range []struct {
		Usage
		groups   int
		waves    float64
		limiters []Limiter
		next     string
	}{
		{usage(20, 30, 32, 256), 10, 10, []Limiter{None}, ""},
		{usage(24, 8, 0, 64), 40, 10, []Limiter{None}, ""},
		{usage(25, 8, 0, 64), 36, 9, []Limiter{VGPRs}, "1 VGPR fewer gives 10 waves"},
		{usage(43, 8, 0, 64), 20, 5, []Limiter{VGPRs}, "3 VGPRs fewer gives 6 waves"},
		{usage(8, 97, 0, 64), 16, 4, []Limiter{SGPRs}, "1 SGPR fewer gives 5 waves"},
		{usage(16, 16, 0, 128), 16, 8, []Limiter{Groups}, "a group size of 192 gives 9.75 waves"},
		{usage(16, 16, 0, 192), 13, 9.75, []Limiter{Groups}, "a group size of 256 gives 10 waves"},
		{usage(40, 16, 0, 1024), 1, 4, []Limiter{Groups}, "8 VGPRs fewer gives 8 waves"},
		{usage(16, 16, 4096, 64), 16, 4, []Limiter{LDS}, "256 bytes less LDS gives 4.25 waves"},
		{usage(32, 32, 8192, 256), 8, 8, []Limiter{VGPRs, LDS}, "4 VGPRs fewer and 1024 bytes less LDS together give 9 waves"},
		{usage(32, 32, 12288, 256), 5, 5, []Limiter{LDS}, "1536 bytes less LDS gives 6 waves"},
		{usage(16, 16, 20480, 256), 3, 3, []Limiter{LDS}, "4096 bytes less LDS gives 4 waves"},
		{Usage{SGPRs: 48, GroupSize: 1, TrapHandler: true}, 32, 8, []Limiter{SGPRs}, "8 SGPRs fewer gives 9 waves"},
	} {
		r, err := Of(m, c.Usage)
		next := ""
		if r.Next != nil {
			next = r.Next.Text
		}
		if err != nil || r.Groups != c.groups || r.WavesPerSIMD != c.waves || next != c.next ||
			!slices.Equal(append([]Limiter{r.Limiter}, r.Tied...), c.limiters) {
			t.Errorf("%+v gave %+v, %q, %v", c, r, next, err)
		}
	}
}

// The register steps are those of AMD's optimization guide.
func TestStaircase(t *testing.T) {
	for resource, want := range map[Limiter][]int{
		VGPRs: {24, 28, 32, 36, 40, 48, 64, 84, 128, 256},
		SGPRs: {48, 56, 64, 72, 80, 96, 104},
	} {
		var got []int
		for i, stair := range Staircase(pitcairn(t), usage(1, 1, 0, 64), resource) {
			if got = append(got, stair.To); stair.WavesPerSIMD != float64(10-i) {
				t.Errorf("%s: %+v", resource, stair)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: steps at %v, want %v", resource, got, want)
		}
	}
}

func TestCannotLaunch(t *testing.T) {
	for u, want := range map[Usage]string{
		usage(257, 8, 0, 64): "257 VGPRs", usage(8, 105, 0, 64): "105 SGPRs", usage(8, 8, 32769, 64): "32769 bytes",
		usage(8, 8, 0, 1025): "1025 work-items", usage(8, 8, 0, 0): "0 work-items", usage(65, 8, 0, 1024): "only 12 waves",
	} {
		if _, err := Of(pitcairn(t), u); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v gave %v, want %s", u, err, want)
		}
	}
}

// A shape is what limits the waves of a chip, apart from any machine file.
type shape struct{ slots, sgprs, sgprGranule, mostSGPRs, ldsGranule, mostLDS int }

var shapes = map[string]shape{
	"pitcairn": {10, 512, 8, 104, 256, 32768},
	"hawaii":   {10, 512, 8, 104, 512, 65536},
	"tonga":    {10, 800, 96, 96, 512, 65536},
	"polaris":  {8, 800, 16, 108, 512, 65536},
	"vega64":   {10, 800, 16, 108, 512, 65536},
}

// placeGroups fills a compute unit wave by wave, as the dispatcher would.
func (s shape) placeGroups(u Usage) int {
	var held [4]int
	for groups := 0; ; groups++ {
		if u.GroupSize > 64 && groups == 16 || (groups+1)*roundUp(u.LDSBytes, s.ldsGranule) > 65536 {
			return groups
		}
		for range ceilDiv(u.GroupSize, 64) {
			simd := slices.Index(held[:], slices.Min(held[:]))
			if held[simd]++; held[simd] > s.slots || held[simd]*roundUp(u.VGPRs, 4) > 256 || held[simd]*roundUp(u.SGPRs, s.sgprGranule) > s.sgprs {
				return groups
			}
		}
	}
}

func TestAgainstPlacementAndOwnPromises(t *testing.T) {
	for name, s := range shapes {
		t.Run(name, s.checkPromises)
	}
}

func (s shape) checkPromises(t *testing.T) {
	m, random := machine(t, path.Base(t.Name())), rand.New(rand.NewPCG(1, 2))
	waves := func(u Usage) float64 { return float64(s.placeGroups(u)*ceilDiv(u.GroupSize, 64)) / 4 }
	amount := func(u *Usage, resource Limiter) *int {
		return map[Limiter]*int{VGPRs: &u.VGPRs, SGPRs: &u.SGPRs, LDS: &u.LDSBytes, Groups: &u.GroupSize}[resource]
	}
	for range 10000 {
		u := usage(1+random.IntN(256)>>random.IntN(4), 1+random.IntN(s.mostSGPRs), random.IntN(s.mostLDS+1)>>random.IntN(8), 1+random.IntN(1024)>>random.IntN(4))
		r, err := Of(m, u)
		if r.WavesPerSIMD != waves(u) || (err != nil) != (waves(u) == 0) {
			t.Fatalf("%+v gave %v waves (%v), want %v", u, r.WavesPerSIMD, err, waves(u))
		}
		if err != nil {
			continue
		}
		roomy := usage(u.VGPRs+r.Headroom.VGPRs, u.SGPRs+r.Headroom.SGPRs, u.LDSBytes+r.Headroom.LDSBytes, u.GroupSize)
		for _, resource := range []Limiter{VGPRs, SGPRs, LDS} {
			over := roomy
			*amount(&over, resource)++
			if past, _ := Of(m, over); waves(roomy) != r.WavesPerSIMD || roomy.SGPRs > s.mostSGPRs ||
				past.WavesPerSIMD >= r.WavesPerSIMD && over.SGPRs <= s.mostSGPRs {
				t.Fatalf("%+v: wrong headroom %+v", u, r.Headroom)
			}
		}
		if r.Next == nil {
			continue
		}
		next := u
		for _, change := range r.Next.Changes {
			*amount(&next, change.Resource) = change.To
		}
		if waves(next) != r.Next.WavesPerSIMD || waves(next) <= r.WavesPerSIMD {
			t.Fatalf("%+v: %q gives %v", u, r.Next.Text, waves(next))
		}
		for _, change := range r.Next.Changes {
			short := next
			if *amount(&short, change.Resource)++; change.Resource != Groups && waves(short) > r.WavesPerSIMD {
				t.Fatalf("%+v: %q asks for too much", u, r.Next.Text)
			}
		}
	}
}
