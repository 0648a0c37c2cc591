package flow

import (
	"slices"
	"testing"

	"github.com/gcnca/gcnca/internal/codetest"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/load"
)

func TestPeakIsNearTheCompilersCount(t *testing.T) {
	codetest.EachCorpus(t, peakIsNearTheCompilersCount)
}

func peakIsNearTheCompilersCount(t *testing.T, corpus codetest.Corpus) {
	requirePeaksNearCounts(t, corpus.Kernels(t, "kernels/*/*-O[123].s"))
}

func requirePeaksNearCounts(t *testing.T, kernels []*kernel.Kernel) {
	peaks, counts := 0, 0
	for _, k := range kernels {
		if k.Stage == kernel.Function {
			continue
		}
		live := New(k).Liveness()
		peak := int(live.VGPRs[live.PeakVGPRs])
		if peak > k.Declared.VGPRs {
			t.Errorf("%s: %d live, %d declared", k.Module.File, peak, k.Declared.VGPRs)
		}
		peaks, counts = peaks+peak, counts+k.Declared.VGPRs
	}
	t.Logf("%d live at the peaks, %d declared", peaks, counts)
	if peaks*10 < counts*8 {
		t.Error("the peaks are under 80% of the compiler's counts")
	}
}

// A mask that is not understood lets lanes into ring 0, which blurs every fact
// after it. Compiled kernels have no such mask, unless they call a function or
// nest deeper than there are rings.
func TestCompilersMasksAreUnderstood(t *testing.T) {
	codetest.EachCorpus(t, compilersMasksAreUnderstood)
}

func compilersMasksAreUnderstood(t *testing.T, corpus codetest.Corpus) {
	requireUnderstoodMasks(t, corpus.Kernels(t, "kernels/*/*-O[123].s"))
}

func requireUnderstoodMasks(t *testing.T, kernels []*kernel.Kernel) {
	for _, k := range kernels {
		m := New(k).masks
		if k.Stage != kernel.Function && len(k.Calls) == 0 && m.lowestRing == 0 && slices.Max(m.depth) < maxDepth {
			t.Errorf("%s: a mask is not understood", k.Module.File)
		}
	}
}

func TestBuildsForLaterChips(t *testing.T) {
	var kernels []*kernel.Kernel
	codetest.EachLaterBuild(t, func(t *testing.T, _ codetest.Build, listing string) {
		module, err := load.File(listing, load.Options{Archs: isa.ArchSetOf(isa.Archs()...)})
		if err != nil {
			t.Fatal(err)
		}
		kernels = append(kernels, module.Kernels...)
	})
	requirePeaksNearCounts(t, kernels)
	requireUnderstoodMasks(t, kernels)
}
