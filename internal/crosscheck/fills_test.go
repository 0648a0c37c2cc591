package crosscheck

import (
	"strings"
	"testing"

	"github.com/gcnca/gcnca/internal/emu"
	"github.com/gcnca/gcnca/internal/launch"
	"github.com/gcnca/gcnca/occupancy"
)

// Each of two waves fills its own 256 bytes. In v1 is a lane's own place, and in v2 that in the other wave.
func TestEarlyReadsOfAFillFail(t *testing.T) {
	const start = "v_lshlrev_b32 v1, 2, v0 / v_xor_b32 v2, 256, v1 / v_readfirstlane_b32 s0, v1 / s_mov_b32 m0, s0 / s_mov_b64 s[10:11], 0 / " +
		"buffer_load_dword v1, s[8:11], 0 offen lds / s_mov_b32 m0, -1 / "
	const await, own, others = "s_waitcnt vmcnt(0) / ", "ds_read_b32 v3, v1", "ds_read_b32 v3, v2"
	l, err := launch.Parse("fill.toml", []byte("groups = 2\ngroup_size = 128\n"))
	if err != nil {
		t.Fatal(err)
	}
	lds := 1024
	for code, line := range map[string]int{
		own: 8, own + " offset:512": 0, "ds_read2st64_b32 v[4:5], v1 offset0:2": 8, await + own: 0,
		await + "s_barrier / " + others: 0, "s_barrier / " + await + own: 0,
		"s_barrier / " + await + others: 10, "s_barrier / " + await + "s_barrier / " + others: 0,
	} {
		t.Run(code, func(t *testing.T) {
			k := parse(t, strings.ReplaceAll(start+code+" / s_endpgm", " / ", "\n"))
			r := run(t, k, pitcairn(t), Options{Run: emu.Options{Launch: l}, Resources: occupancy.Overrides{LDSBytes: &lds}})
			if line == 0 {
				wantOnly(t, r, "")
			} else {
				wantOnly(t, r, "in-flight", 6, line)
			}
		})
	}
}
