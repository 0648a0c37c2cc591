package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// randomLoop writes a correct loop of loads, LDS traffic, barriers, arithmetic and maybe MFMAs,
// for four waves that read what the others wrote. Each load is waited for before its first use.
func randomLoop(r *rand.Rand, withMatrix bool) string {
	const first, pairs = 10, 8
	var code []string
	emit := func(format string, args ...any) { code = append(code, fmt.Sprintf(format, args...)) }
	inFlight := map[string][]int{} // by counter, the register pair of each access in turn
	use := func() int {
		pair := first + 2*r.IntN(pairs)
		for _, counter := range []string{"vmcnt", "lgkmcnt"} {
			if at := slices.Index(inFlight[counter], pair); at >= 0 {
				left := min(len(inFlight[counter])-1-at, 14) * r.IntN(2)
				emit("s_waitcnt %s(%d)", counter, left)
				inFlight[counter] = inFlight[counter][len(inFlight[counter])-left:]
			}
		}
		return pair
	}
	start := func(counter string, pair int) { inFlight[counter] = append(inFlight[counter], pair) }
	barrier := func() {
		emit("s_waitcnt lgkmcnt(0)\ns_barrier")
		inFlight["lgkmcnt"] = nil
	}
	emit(`.amdgcn_target "amdgcn-amd-amdhsa--gfx942"`)
	emit("s_load_dwordx4 s[0:3], s[0:1], 0\nv_lshlrev_b32 v1, 3, v0\nv_xor_b32 v2, 0x200, v1\ns_mov_b32 s8, 3")
	for reg := range 2 * pairs {
		emit("v_add_u32 v%d, %d, v0\nv_accvgpr_write_b32 a%d, 0", first+reg, reg, reg)
	}
	emit("ds_write_b64 v1, v[10:11]\ns_waitcnt lgkmcnt(0)\ns_barrier\ntop:")
	for range 6 + r.IntN(14) {
		switch kind := r.IntN(16); {
		case kind < 4:
			reg := use()
			emit("global_load_dwordx2 v[%d:%[1]d+1], v1, s[0:1] offset:%d", reg, 8*r.IntN(200))
			start("vmcnt", reg)
		case kind < 7:
			reg := use()
			emit("ds_read_b64 v[%d:%[1]d+1], v2", reg)
			start("lgkmcnt", reg)
		case kind == 7:
			barrier()
			emit("ds_write_b64 v1, v[%d:%[1]d+1]", use())
			barrier()
		case kind == 8:
			emit("global_store_dwordx2 v1, v[%d:%[1]d+1], s[0:1] offset:2048\ns_waitcnt vmcnt(0)\ns_barrier", use())
			inFlight["vmcnt"] = nil
		case kind < 11 || !withMatrix:
			for range 1 + r.IntN(6) {
				emit("v_xad_u32 v%d, v%d, v0, %d", use(), use(), r.IntN(60))
			}
			emit("s_nop 1")
		default:
			for sum := range 2 + r.IntN(3) {
				emit("v_mfma_i32_16x16x32_i8 a[%d:%[1]d+3], v[%d:%[2]d+1], v[%d:%[3]d+1], a[%[1]d:%[1]d+3]", 4*sum, use(), use())
			}
		}
	}
	emit("s_waitcnt vmcnt(0) lgkmcnt(0)\ns_sub_u32 s8, s8, 1\ns_cmp_gt_u32 s8, 0\ns_cbranch_scc1 top ; GCNCA-TRIPS 100\ns_nop 15\nv_lshlrev_b32 v1, 7, v0")
	for reg := range 2 * pairs {
		emit("global_store_dword v1, v%d, s[2:3] offset:%d\nglobal_store_dword v1, a%d, s[2:3] offset:%d", first+reg, 8*reg, reg, 8*reg+4)
	}
	return strings.Join(code, "\n") + "\ns_endpgm\n"
}

// The simulator sees a wrong order, and the lint a wrong wait.
func TestReorderedCodeComputesTheSame(t *testing.T) {
	t.Parallel()
	dir, tried := t.TempDir(), map[string]int{}
	launch := written(t, dir, "launch.toml", "abi = \"amdhsa\"\nlds_bytes = 2048\n"+launchOf(1, 256, randomOf("u32", 2048), "u32 count = 8192"))
	const flags = "--asic gfx942 --group-size 256,1,1 --lds 2048 --region top --waves 1"
	for seed := range uint64(48) {
		path := written(t, dir, fmt.Sprintf("seed%d.s", seed), randomLoop(rand.New(rand.NewPCG(seed, 1)), seed%2 == 0))
		before := reportOn(t, path, flags)
		if codes := warningsOf(before); codes != nil {
			t.Fatalf("seed %d is itself wrong: %v", seed, before.Diagnostics)
		}
		for _, a := range before.Advice {
			if a.Edits == nil {
				continue
			}
			tried[a.Kind]++
			next := edited(t, path, a.Edits)
			after := reportOn(t, next, flags)
			if codes := warningsOf(after); codes != nil {
				t.Errorf("seed %d: %v after %q", seed, codes, a.Message)
			}
			if got := after.Headline().Throughput; got > a.After+0.03*before.Headline().Throughput {
				t.Errorf("seed %d: %v cycles were promised, and %v are left", seed, a.After, got)
			}
			mustRun(t, "simulate", next, "--launch", launch, "--against", path)
		}
	}
	if t.Log(tried); tried["matrix-overlap"] == 0 || tried["early-load"] == 0 {
		t.Error("a kind was never tried")
	}
}

// Only a listing's author places waits, so the edit is made there.
func TestAdviceOnWaitsKeepsItsPromise(t *testing.T) {
	const (
		start = ".amdgcn_target \"amdgcn-amd-amdhsa--gfx906\"\ns_load_dwordx4 s[0:3], s[4:5], 0\nv_lshlrev_b32 v1, 2, v0\nv_mov_b32 v3, v0\n" +
			"s_waitcnt lgkmcnt(0)\nglobal_load_dword v2, v1, s[0:1]\n"
		end = "v_xor_b32 v2, v3, v2\nglobal_store_dword v1, v2, s[2:3]\ns_endpgm\n"
	)
	work, use := strings.Repeat("v_add_u32 v3, v3, v0\n", 25), strings.Repeat("v_add_u32 v2, v3, v2\n", 25)
	for name, c := range map[string]struct{ listing, says, from, to string }{
		"moved": {start + "s_waitcnt vmcnt(0)\n" + work + end, "Line 7: move this wait down to before line 33", "s_waitcnt vmcnt(0)\n" + work, work + "s_waitcnt vmcnt(0)\n"},
		"loosened": {
			start + work + "global_load_dword v3, v1, s[0:1] offset:256\ns_waitcnt vmcnt(0) ; strict\n" +
				strings.ReplaceAll(use, "v3", "v0") + "s_waitcnt vmcnt(0)\n" + end,
			"Line 33: loosen this wait to s_waitcnt vmcnt(1)", "vmcnt(0) ; strict", "vmcnt(1)",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			const flags = "--group-size 64,1,1 --waves 1"
			dir := t.TempDir()
			first, advised := written(t, dir, "first.s", c.listing), written(t, dir, "advised.s", strings.Replace(c.listing, c.from, c.to, 1))
			before, after := reportOn(t, first, flags), reportOn(t, advised, flags)
			a := adviceOf(t, before, "wait")
			if !strings.Contains(a.Message, c.says) || warningsOf(after) != nil {
				t.Errorf("want %q, got %q and then %v", c.says, a.Message, after.Diagnostics)
			}
			checkPromise(t, a, before, after, 1)
			launch := written(t, dir, "launch.toml", "abi = \"amdhsa\"\n"+launchOf(1, 64, randomOf("u32", 128), "u32 count = 64"))
			mustRun(t, "simulate", advised, "--launch", launch, "--against", first)
		})
	}
}
