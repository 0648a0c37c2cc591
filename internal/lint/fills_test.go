package lint

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/internal/codetest"
	"github.com/gcnca/gcnca/internal/flow"
	"github.com/gcnca/gcnca/internal/lanes"
)

var expandFills = strings.NewReplacer("fill", "buffer_load_dword off, s[0:3], 0 lds", "peek", "ds_read_b32 v1, v9", "poke", "ds_write_b32 v9, v2",
	"await", "s_waitcnt vmcnt(0)").Replace

func TestReadsOfLDSThatIsBeingFilled(t *testing.T) {
	m := builtin(t, "vega64")
	for code, want := range map[string]string{
		"fill / peek":                            "2: LDS is read while the buffer_load_dword on line 1 may still be filling it; put s_waitcnt vmcnt(0) before",
		"fill / fill / load2 / s_barrier / peek": "line 2 may still be filling it; put s_waitcnt vmcnt(1)",
		"fill / s_waitcnt lgkmcnt(0) / peek":     "3: LDS is read",
		"fill / peek / await / peek":             "2: LDS is read",
		"fill / await / peek":                    "",
		"fill / poke":                            "",
		// The first buffer is ready, or was written.
		"fill / fill / s_waitcnt vmcnt(1) / peek / await / peek":            "",
		"poke / fill / peek / await / peek":                                 "",
		"poke / fill / peek / await":                                        "3: LDS is read",
		"fill / await / a: / fill / peek / await / s_cbranch_scc0 a / peek": "",
		"fill / a: / fill / peek / await / s_cbranch_scc0 a / peek":         "4: LDS is read",
		"fill / await / a: / fill / peek / s_cbranch_scc0 a / await / peek": "5: LDS is read",
	} {
		requireDiagnostic(t, codetest.LoadAs(t, m.Arch, expand(expandFills(code))+" / s_endpgm"), m, code, want)
	}
}

// The fill covers bytes 512 to 767. Without the addresses, the write would excuse each read.
func TestKnownAddressesDecideWhetherAFillIsRead(t *testing.T) {
	const around = "v_lshlrev_b32 v9, 2, v0 / s_mov_b32 m0, 256 / s_add_u32 m0, m0, 256 / poke / fill / %s / await / peek / s_endpgm"
	m := builtin(t, "vega64")
	for read, want := range map[string]int{
		"peek offset:256": 0, "peek offset:260": 1, "peek offset:764": 1, "peek offset:768": 0,
		"ds_read_b64 v[2:3], v9 offset:256": 1, "ds_read2st64_b32 v[2:3], v9 offset1:2": 1, "ds_read2st64_b32 v[2:3], v9 offset1:3": 0,
	} {
		k := codetest.LoadAs(t, m.Arch, expandFills(fmt.Sprintf(around, read)))
		if got := findEarlyReads(k, flow.New(k).Waits(Limits(m)), lanes.Analyze(k, lanes.Options{})); len(got) != want {
			t.Errorf("%s: got %+v", read, got)
		}
	}
}

func TestTheWaitForAFillStays(t *testing.T) {
	m := builtin(t, "vega64")
	for _, code := range []string{
		"fill / await / work / peek", "fill / await / work / s_barrier", "fill / load2 / await / work / peek / use2",
		"load2 / fill / await / work / use2 / peek", "a: / fill / fill / s_waitcnt vmcnt(1) / work / peek / s_cbranch_scc0 a",
	} {
		requireEdits(t, codetest.LoadAs(t, m.Arch, expand(expandFills(code))+" / s_endpgm"), m, code, "")
	}
}
