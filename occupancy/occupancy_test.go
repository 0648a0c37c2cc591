package occupancy

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/machines"
)

func pitcairn(tb testing.TB) *machines.Machine {
	tb.Helper()
	m, err := machines.Load("pitcairn")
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

// placeGroups fills a compute unit wave by wave, as the dispatcher would.
func placeGroups(u Usage) int {
	var held [4]int
	for groups := 0; ; groups++ {
		if u.GroupSize > 64 && groups == 16 || (groups+1)*roundUp(u.LDSBytes, 256) > 65536 {
			return groups
		}
		for range ceilDiv(u.GroupSize, 64) {
			simd := slices.Index(held[:], slices.Min(held[:]))
			if held[simd]++; held[simd] > 10 || held[simd]*roundUp(u.VGPRs, 4) > 256 || held[simd]*roundUp(u.SGPRs, 8) > 512 {
				return groups
			}
		}
	}
}

func TestAgainstPlacementAndOwnPromises(t *testing.T) {
	m, random := pitcairn(t), rand.New(rand.NewPCG(1, 2))
	waves := func(u Usage) float64 { return float64(placeGroups(u)*ceilDiv(u.GroupSize, 64)) / 4 }
	amount := func(u *Usage, resource Limiter) *int {
		return map[Limiter]*int{VGPRs: &u.VGPRs, SGPRs: &u.SGPRs, LDS: &u.LDSBytes, Groups: &u.GroupSize}[resource]
	}
	for range 20000 {
		u := usage(1+random.IntN(256)>>random.IntN(4), 1+random.IntN(104), random.IntN(32769)>>random.IntN(8), 1+random.IntN(1024)>>random.IntN(4))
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
			if past, _ := Of(m, over); waves(roomy) != r.WavesPerSIMD || past.WavesPerSIMD >= r.WavesPerSIMD {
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
