package flow

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/internal/codetest"
	"github.com/gcnca/gcnca/internal/testenv"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// asAGPR sends each odd VGPR to the AGPR with the number of its even neighbour.
func asAGPR(r isa.Reg) isa.Reg {
	if r.IsVGPR() && r%2 == 1 {
		return r - 1 - isa.V0 + isa.A0
	}
	return r
}

func withAGPRs(k *kernel.Kernel) *kernel.Kernel {
	for i := range k.Code {
		in := &k.Code[i]
		for _, o := range []*isa.Operand{&in.Dst, &in.Src[0], &in.Src[1], &in.Src[2], &in.Src[3]} {
			if o.Kind == isa.Register {
				o.Reg = asAGPR(o.Reg)
			}
		}
	}
	return k
}

func renamed(set isa.Regs) (moved isa.Regs) {
	for r := range set.All() {
		moved.Add(asAGPR(r), 1)
	}
	return moved
}

// Renaming registers changes no fact, even where a0 and v0 are both in use.
func TestAGPRsAreRegistersOfTheirOwn(t *testing.T) {
	for seed := range uint64(testenv.Trials(300)) {
		text := codetest.Random(seed, seed%3 != 0)
		plain, mixed := New(codetest.Load(t, text)), New(withAGPRs(codetest.Load(t, text)))
		same := func(what string, equal bool) {
			t.Helper()
			if !equal {
				t.Fatalf("seed %d: the %s differ\n%s", seed, what, text)
			}
		}
		n := len(plain.Kernel.Code)
		live, deps, mixedDeps := mixed.Liveness(), plain.Dependencies(), mixed.Dependencies()
		mixedSets := live.Sets(0, n)
		for i, sets := range plain.Liveness().Sets(0, n) {
			same("live sets", mixedSets[i] == LiveSets{renamed(sets.Before), renamed(sets.After)})
			same("numbers of producers", len(deps.Of(i)) == len(mixedDeps.Of(i)))
			for _, d := range deps.Of(i) {
				d.Reg = asAGPR(d.Reg)
				same("producers", slices.Contains(mixedDeps.Of(i), d))
			}
		}
		mixedCarried := mixed.Carried()
		for l, carries := range plain.Carried() {
			same("numbers of carried registers", len(carries) == len(mixedCarried[l]))
			for _, c := range carries {
				c.Reg = asAGPR(c.Reg)
				same("carried registers", slices.Contains(mixedCarried[l], c))
			}
		}
		waits, mixedWaits := plain.Waits(smallLimits), mixed.Waits(smallLimits)
		same("waits", reflect.DeepEqual(waits.List, mixedWaits.List))
		same("conflicts", slices.EqualFunc(waits.Conflicts, mixedWaits.Conflicts, func(a, b Conflict) bool {
			return a.Index == b.Index && a.Pending == b.Pending && asAGPR(a.Touch.Reg()) == b.Touch.Reg()
		}))
	}
}

func TestAGPRsAreCountedApart(t *testing.T) {
	const text = "v_mov_b32 v0, 0 / v_mov_b32 v1, 0 / v_mov_b32 v2, v0 / v_mov_b32 v2, v1 / s_endpgm"
	if live := New(codetest.Load(t, text)).Liveness(); live.AGPRs != nil {
		t.Error("code that names no AGPR has counts of them")
	}
	live := New(withAGPRs(codetest.Load(t, text))).Liveness()
	if got := fmt.Sprint(live.VGPRs, live.AGPRs); got != "[1 1 1 1 0] [0 1 1 1 0]" {
		t.Errorf("live VGPRs and AGPRs: %s", got)
	}
}

func TestAgesFillASixBitCounter(t *testing.T) {
	for later, want := range map[int]string{40: "[40]", 62: "[62]", 63: "[]"} {
		k := codetest.Load(t, "buffer_load_dword v1, off, s[0:3], 0 / "+strings.Repeat("buffer_load_dword v2, off, s[0:3], 0 / ", later)+"v_mov_b32 v3, v1")
		var ages []int8
		for _, c := range New(k).Waits(Limits{VM: 63, Exp: 7, LGKM: 15}).Conflicts {
			ages = append(ages, c.Pending.Age)
		}
		if fmt.Sprint(ages) != want {
			t.Errorf("after %d more loads the first has the ages %v, want %s", later, ages, want)
		}
	}
}
