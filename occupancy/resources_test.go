package occupancy

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

func kernelOf(t *testing.T, code string, declared kernel.Resources) *kernel.Kernel {
	return kernelIn(t, isa.GFX6, code, declared)
}

func kernelIn(t *testing.T, arch isa.Arch, code string, declared kernel.Resources) *kernel.Kernel {
	t.Helper()
	k := &kernel.Kernel{Stage: kernel.Compute, Declared: declared}
	for i, line := range strings.Split(code, ";") {
		in, _, err := arch.Parse(strings.TrimSpace(line), nil)
		if err != nil {
			t.Fatal(err)
		}
		k.Code = append(k.Code, kernel.Instruction{Inst: in, Line: int32(i + 1)})
	}
	return k
}

func summary(r Resources, diagnostics []kernel.Diagnostic) string {
	text := fmt.Sprintf("v%d/%d s%d/%d lds%d group%d %s %v", r.VGPRs, r.AllocatedVGPRs, r.SGPRs, r.AllocatedSGPRs,
		r.LDSBytes, r.GroupSize, r.GroupSizeFrom, r.GroupShape)
	for _, d := range diagnostics {
		text += fmt.Sprintf(" %s@%d", d.Code, d.Line)
	}
	return text
}

func TestResources(t *testing.T) {
	type declared = kernel.Resources
	for _, c := range []struct {
		code string
		declared
		Overrides
		want string
	}{
		{"v_mov_b32 v4, s7", declared{}, Overrides{}, "v5/8 s8/8 lds0 group64 assumed [0 0 0]"},
		{"v_add_i32 v4, vcc, s7, v0", declared{}, Overrides{}, "v5/8 s10/16 lds0 group64 assumed [0 0 0]"},
		{"v_add_i32 v0, vcc, s103, v0", declared{}, Overrides{}, "v1/4 s106/104 lds0 group64 assumed [0 0 0] too-many-registers@1"},
		{"s_endpgm", declared{VGPRs: 10, SGPRs: 9, AllocatedVGPRs: 36}, Overrides{}, "v10/36 s9/16 lds0 group64 assumed [0 0 0]"},
		{"s_nop 0; v_mov_b32 v12, 0", declared{VGPRs: 10}, Overrides{}, "v10/16 s0/8 lds0 group64 assumed [0 0 0] undeclared-registers@2"},
		{"v_add_i32 v0, vcc, s11, v0", declared{SGPRs: 12, AllocatedSGPRs: 16}, Overrides{}, "v1/4 s12/16 lds0 group64 assumed [0 0 0]"},
		{"v_add_i32 v0, vcc, s12, v0", declared{SGPRs: 12, AllocatedSGPRs: 16}, Overrides{}, "v1/4 s12/16 lds0 group64 assumed [0 0 0] undeclared-registers@1"},
		{"v_add_i32 v0, vcc, s15, v0", declared{SGPRs: 16, AllocatedSGPRs: 16}, Overrides{}, "v1/4 s16/24 lds0 group64 assumed [0 0 0] undeclared-registers@1"},
		{"s_barrier", declared{}, Overrides{}, "v0/4 s0/8 lds0 group256 assumed [0 0 0] assumed-group-size@0"},
		{"s_barrier", declared{MaxGroupSize: 128}, Overrides{}, "v0/4 s0/8 lds0 group128 assumed [0 0 0] assumed-group-size@0"},
		{"ds_read_b32 v0, v0", declared{GroupShape: [3]int{16, 8}}, Overrides{}, "v1/4 s0/8 lds0 group128 declared [16 8 1] assumed-lds@1"},
		{"ds_swizzle_b32 v0, v0", declared{}, Overrides{}, "v1/4 s0/8 lds0 group64 assumed [0 0 0]"},
		{"s_endpgm", declared{LDSBytes: 32768, LDSIsLimit: true}, Overrides{GroupShape: [3]int{128}}, "v0/4 s0/8 lds32768 group128 user [0 0 0] assumed-lds@0"},
		{"s_endpgm", declared{LDSBytes: 32768, LDSIsLimit: true}, Overrides{[3]int{8, 8, 1}, new(512)}, "v0/4 s0/8 lds512 group64 user [8 8 1]"},
		{"s_endpgm", declared{GroupShape: [3]int{8, 8, 1}}, Overrides{GroupShape: [3]int{64}}, "v0/4 s0/8 lds0 group64 user [8 8 1]"},
		{"s_endpgm", declared{GroupShape: [3]int{8, 8, 1}}, Overrides{GroupShape: [3]int{128}}, "v0/4 s0/8 lds0 group128 user [0 0 0] group-size@0"},
	} {
		if got := summary(ResourcesOf(pitcairn(t), kernelOf(t, c.code, c.declared), c.Overrides)); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.code, got, c.want)
		}
	}
}

func TestCalleesCountEvenWhenTheyRecurse(t *testing.T) {
	caller, callee := kernelOf(t, "v_mov_b32 v1, s20", kernel.Resources{}), kernelOf(t, "v_add_i32 v40, vcc, 0, v0", kernel.Resources{})
	caller.Calls = []kernel.Call{{Callee: callee}, {}}
	callee.Calls = []kernel.Call{{Callee: caller}, {Callee: callee}}
	if r, _ := ResourcesOf(pitcairn(t), caller, Overrides{}); r.VGPRs != 41 || r.SGPRs != 23 {
		t.Errorf("got %+v", r)
	}
}
