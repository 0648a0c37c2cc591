package lint

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/internal/codetest"
	"github.com/gcnca/gcnca/internal/diag"
	"github.com/gcnca/gcnca/internal/flow"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/load"
	"github.com/gcnca/gcnca/machines"
)

// loadFor loads a file for a chip, or for whichever it fits if that is "".
func loadFor(t *testing.T, file, target string) ([]*kernel.Kernel, *machines.Machine) {
	t.Helper()
	archs := isa.Archs()
	if target != "" {
		archs = []isa.Arch{builtin(t, target).Arch}
	}
	module, err := load.File(file, load.Options{Archs: isa.ArchSetOf(archs...)})
	if err != nil {
		t.Fatal(err)
	}
	return module.Kernels, builtin(t, cmp.Or(target, module.Target, "pitcairn"))
}

// eachLaterListing runs a test on the shared builds for later chips, and on the listings of other compilers.
func eachLaterListing(t *testing.T, test func(t *testing.T, k *kernel.Kernel, m *machines.Machine)) {
	each := func(t *testing.T, file, target string) {
		kernels, m := loadFor(t, file, target)
		for _, k := range kernels {
			test(t, k, m)
		}
	}
	codetest.EachLaterBuild(t, func(t *testing.T, b codetest.Build, listing string) { each(t, listing, b.Target) })
	for _, file := range codetest.Shared(t).Files(t, "listings-later/*/*", "listings-cdna/*/*") {
		if filepath.Ext(file) == ".json" {
			continue
		}
		// Mesa's dumps do not name their chips, but their files do, as in blur.hawaii.txt.
		chip := strings.TrimPrefix(filepath.Ext(strings.TrimSuffix(file, filepath.Ext(file))), ".")
		t.Run(filepath.Base(file), func(t *testing.T) { each(t, file, chip) })
	}
}

func TestCompilersGetNoFalseAlarmOnLaterChips(t *testing.T) {
	alarms := []string{diag.MissingWaitcnt.String(), diag.MissingWaitStates.String(), diag.StaleVCCZ.String(), diag.NeedlessWaitStates.String()}
	eachLaterListing(t, func(t *testing.T, k *kernel.Kernel, m *machines.Machine) {
		report := check(k, m)
		for _, d := range report.Diagnostics {
			at := slices.IndexFunc(k.Code, func(in kernel.Instruction) bool { return int(in.Line) == d.Line })
			if slices.Contains(alarms, d.Code) && (d.Code != diag.NeedlessWaitStates.String() || !padsASpill(k, at)) {
				t.Errorf("%s:%d: %s", k.Module.File, d.Line, d.Message)
			}
		}
		for i := 0; i < len(report.Edits); i += 1 + len(k.Code)/200 {
			requireSafe(t, k, &report.Edits[i], m, k.Module.File)
		}
	})
}

// padsASpill reports whether Code[i] comes before an SGPR's spill. LLVM takes the spill of a
// pair's first half to write the pair, and pads the second for nothing.
func padsASpill(k *kernel.Kernel, i int) bool {
	return i+1 < len(k.Code) && k.Code[i+1].Op == isa.MustOp("v_writelane_b32")
}

func TestDeleteEachNop(t *testing.T) {
	found, onlyLLVM := 0, 0
	eachLaterListing(t, func(t *testing.T, k *kernel.Kernel, m *machines.Machine) {
		nops := 0
		for i := range k.Code {
			if !k.Code[i].Op.Has(isa.Nop) || k.Blocks[k.BlockAt(i)].Order == kernel.None || padsASpill(k, i) {
				continue
			}
			if nops++; len(k.Code) > 10_000 && nops%20 != 0 { // each deletion is a search of the whole kernel
				continue
			}
			if spacing := findSpacing(flow.New(without(t, k, i)), hazardRules, m); len(spacing.hazards) > 0 {
				found++
			} else if len(spacing.contested) > 0 {
				onlyLLVM++
			} else {
				t.Errorf("%s:%d: deleting this s_nop goes unnoticed", k.Module.File, k.Code[i].Line)
			}
		}
	})
	if t.Logf("%d found; %d more are for rules that only LLVM has", found, onlyLLVM); found <= onlyLLVM {
		t.Error("too few deletions were found")
	}
}

func TestDeleteEachWaitOnLaterChips(t *testing.T) {
	tallies := map[string]map[string]int{}
	codetest.EachLaterBuild(t, func(t *testing.T, b codetest.Build, listing string) {
		if tallies[b.Target] == nil {
			tallies[b.Target] = map[string]int{}
		}
		kernels, m := loadFor(t, listing, b.Target)
		for _, k := range kernels {
			deleteWaits(t, k, m, tallies[b.Target])
		}
	})
	for target, tally := range tallies {
		if t.Log(target, tally); tally["found"] == 0 {
			t.Errorf("%s: no deletion was found", target)
		}
	}
}
