package emu

import (
	"context"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/internal/rsrc"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

const usualFloatMode = rsrc.UsualFloatMode

// assemble makes a kernel of instructions, which semicolons divide. They are gfx6's,
// unless they follow the name of an instruction set and a colon.
func assemble(t testing.TB, text string) *kernel.Kernel {
	t.Helper()
	k := &kernel.Kernel{Name: "test", Stage: kernel.Compute}
	name, rest, _ := strings.Cut(text, ":")
	if arch, err := isa.ParseArch(name); err == nil {
		k.Arch, text = arch, rest
	}
	offset := 0
	for line := range strings.SplitSeq(text, ";") {
		in, _, err := k.Arch.Parse(strings.TrimSpace(line), nil)
		if err != nil {
			t.Fatalf("%s: %v", line, err)
		}
		k.Code = append(k.Code, kernel.Instruction{Inst: in, Line: int32(len(k.Code) + 1), Offset: uint32(offset), Target: kernel.None})
		offset += in.Size()
	}
	return k
}

// bench returns a wave at the start of some instructions, in a run without a launch.
func bench(t testing.TB, modeBits uint32, text string) *wave {
	t.Helper()
	k := assemble(t, text)
	r, err := newRun(k, Options{MaxSteps: math.MaxInt64})
	if err != nil {
		t.Fatal(err)
	}
	w := r.waves[0]
	r.startWave(w, r.enter(k), 0, 0)
	w.mode = modeOf(modeBits)
	return w
}

// again runs the wave's instructions from the first.
func (w *wave) again(t testing.TB) {
	w.pc, w.state = 0, running
	if w.advance(math.MaxInt32); w.state != ended {
		t.Fatal(w.run.fault)
	}
}

func (w *wave) put64(n, lane int, x uint64) { w.v[n][lane], w.v[n+1][lane] = uint32(x), uint32(x>>32) }
func (w *wave) get64(n, lane int) uint64    { return uint64(w.v[n][lane]) | uint64(w.v[n+1][lane])<<32 }

// extremeFloat returns the bits of a finite float, weighted to the ends of the
// range and to fractions of few or many ones.
func extremeFloat(random *rand.Rand, exponentBits, fractionBits int) uint64 {
	top := uint64(1)<<exponentBits - 2
	exponent := [...]uint64{random.Uint64N(top + 1), random.Uint64N(4), top - random.Uint64N(4), top/2 - 12 + random.Uint64N(25)}[random.IntN(4)]
	fraction := [...]uint64{random.Uint64(), random.Uint64(), 1 << random.IntN(64), ^(1 << random.IntN(64))}[random.IntN(4)]
	return (random.Uint64N(2)<<exponentBits|exponent)<<fractionBits | fraction&(1<<fractionBits-1)
}

// steps is an Observer that hands each Step to a function.
type steps func(*Step)

func (steps) Start(*Wave)     {}
func (steps) End(*Wave, bool) {}
func (f steps) Step(s *Step)  { f(s) }

func observe(t testing.TB, k *kernel.Kernel, f steps) *Result {
	t.Helper()
	result, err := Run(context.Background(), k, Options{Observer: f})
	if err != nil {
		t.Fatal(err)
	}
	return result
}
