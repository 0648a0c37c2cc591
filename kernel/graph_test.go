package kernel

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gcnca/gcnca/isa"
)

func instruction(mnemonic string, target int) Instruction {
	op, _ := isa.Lookup(mnemonic)
	return Instruction{Inst: isa.Inst{Op: op}, Target: int32(target)}
}

// reaches reports whether a path of at least one edge leads between two blocks through allowed ones.
func reaches(k *Kernel, from, to int, allowed func(int) bool) bool {
	seen := map[int]bool{}
	for work := []int{from}; len(work) > 0; work = work[1:] {
		for _, b := range k.Blocks[work[0]].Succs() {
			if b != None && !seen[b] && allowed(b) {
				seen[b], work = true, append(work, b)
			}
		}
	}
	return seen[to]
}

func TestLoopsOfRandomGraphs(t *testing.T) {
	for seed := range uint64(3000) {
		r, k := rand.New(rand.NewPCG(seed, 0)), &Kernel{}
		for n := 1 + r.IntN(20); len(k.Code) < n; {
			choices := []Instruction{instruction("s_nop", None), instruction("s_endpgm", None), instruction("s_branch", r.IntN(n+1)), instruction("s_cbranch_scc0", r.IntN(n+1))}
			k.Code = append(k.Code, choices[min(r.IntN(12), 3)])
		}
		if err := k.BuildGraph(); err != nil {
			t.Fatal(err)
		}
		require := func(ok bool, what string) {
			if !ok {
				t.Fatalf("seed %d: %s\n%+v\n%+v", seed, what, k.Blocks, k.Loops)
			}
		}
		for b, block := range k.Blocks {
			require((block.Order != None) == (b == 0 || reaches(k, 0, b, func(int) bool { return true })), "reachability")
			for _, pred := range block.Preds {
				back := block.Loop != None && k.Loops[block.Loop].Header == b && k.InLoop(pred, block.Loop)
				require(back == (k.Blocks[pred].Order >= block.Order), "only back edges go against Order")
			}
		}
		for l, loop := range k.Loops {
			inParent := func(b int) bool {
				return loop.Parent == None || k.InLoop(b, loop.Parent) && b != k.Loops[loop.Parent].Header
			}
			sideEntry := false
			for b, block := range k.Blocks {
				member := reaches(k, loop.Header, b, inParent) && reaches(k, b, loop.Header, inParent) && inParent(b)
				require(member == slices.Contains(loop.Blocks, b) && member == k.InLoop(b, l), "a loop is a whole cycle of its parent")
				sideEntry = sideEntry || member && b != loop.Header && slices.ContainsFunc(block.Preds, func(p int) bool { return !k.InLoop(p, l) })
			}
			require(sideEntry == loop.Irreducible, "irreducibility")
			require(slices.IndexFunc(k.Loops, func(o Loop) bool { return o.Name == loop.Name }) == l, "names are unique")
		}
	}
}

func nest(depth int) *Kernel {
	k := &Kernel{}
	for range depth {
		k.Code = append(k.Code, instruction("s_nop", None))
	}
	for i := range depth {
		k.Code = append(k.Code, instruction("s_cbranch_scc0", depth-1-i))
	}
	return k
}

func TestNestingLimit(t *testing.T) {
	for _, depth := range []int{maxLoopDepth, maxLoopDepth + 1, 50_000} {
		var placed *Error
		if err := nest(depth).BuildGraph(); errors.As(err, &placed) != (depth > maxLoopDepth) {
			t.Errorf("depth %d: %v", depth, err)
		}
	}
}

func TestLoopTakesTheLabelOfItsBackEdge(t *testing.T) {
	k := nest(1)
	k.Labels, k.Code[1].Text = []Label{{"main", 0}, {"again", 0}, {"again2", 0}}, "s_cbranch_scc0 again"
	if err := k.BuildGraph(); err != nil || k.Loops[0].Name != "again" || !k.Blocks[0].Exits {
		t.Errorf("%v, %+v, %+v", err, k.Loops, k.Blocks)
	}
}

func BenchmarkBuildGraph(b *testing.B) {
	for _, n := range []int{10_000, 100_000} {
		k := &Kernel{}
		for i := range n {
			k.Code = append(k.Code, instruction("s_cbranch_scc0", i-i%64/2))
			k.Code[i].Line = int32(i + 1)
		}
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				if err := k.BuildGraph(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
