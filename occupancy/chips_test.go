package occupancy

import (
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/internal/codetest"
	"github.com/gcnca/gcnca/internal/testenv"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/load"
)

// A chipCase is a kernel of 16 VGPRs that names so many SGPRs, VCC and perhaps more.
type chipCase struct {
	chip       string
	sgprs      int
	more       string // "flat_scratch", "xnack_mask" or ""
	lds, group int

	counted int // SGPRs with the reserved ones
	waves   float64
	limiter Limiter
	next    string
	// Where llc gives other waves, llc is its figure and why is the cause.
	llc float64
	why string
}

var chipCases = []chipCase{
	{"hawaii", 46, "", 0, 64, 48, 10, None, "", 0, ""},
	{"hawaii", 46, "flat_scratch", 0, 64, 50, 9, SGPRs, "2 SGPRs fewer gives 10 waves", 0, ""},
	{"hawaii", 16, "", 1600, 64, 18, 8, LDS, "64 bytes less LDS gives 10 waves", 10, "it does not round LDS up to the granule"},
	{"hawaii", 16, "", 49152, 256, 18, 1, LDS, "16384 bytes less LDS gives 2 waves", 0, ""},
	{"tonga", 16, "", 0, 64, 18, 8, SGPRs, "", 0, ""},
	{"iceland", 16, "", 0, 64, 18, 8, SGPRs, "", 0, ""},
	{"fiji", 16, "", 0, 64, 18, 10, None, "", 0, ""},
	{"polaris", 16, "", 0, 64, 18, 8, None, "", 10, "it gives every gfx803 Fiji's 10 slots"},
	{"gfx900", 78, "", 0, 64, 80, 10, None, "", 0, ""},
	{"gfx900", 78, "xnack_mask", 0, 64, 82, 8, SGPRs, "2 SGPRs fewer gives 10 waves", 9, "its table of SGPRs ignores the granule of 16"},
	{"gfx900", 74, "flat_scratch", 0, 64, 80, 10, None, "", 0, ""},
	{"gfx900", 96, "", 0, 64, 98, 7, SGPRs, "2 SGPRs fewer gives 8 waves", 8, "its table of SGPRs ignores the granule of 16"},
	{"gfx906", 102, "flat_scratch", 0, 64, 108, 7, SGPRs, "12 SGPRs fewer gives 8 waves", 0, ""},
}

func (c *chipCase) kernel(t *testing.T, arch isa.Arch) *kernel.Kernel {
	code := fmt.Sprintf("v_cndmask_b32 v15, v0, v0, vcc; s_mov_b32 s%d, 0", c.sgprs-1)
	if c.more != "" {
		code += "; s_mov_b32 " + c.more + "_hi, 0"
	}
	return kernelIn(t, arch, code, kernel.Resources{LDSBytes: c.lds, GroupShape: [3]int{c.group}})
}

func TestLaterChips(t *testing.T) {
	for _, c := range chipCases {
		m := machine(t, c.chip)
		resources, _ := ResourcesOf(m, c.kernel(t, m.Arch), Overrides{})
		r, err := Of(m, resources.Usage)
		next := ""
		if r.Next != nil {
			next = r.Next.Text
		}
		if err != nil || resources.SGPRs != c.counted || r.WavesPerSIMD != c.waves || r.Limiter != c.limiter || next != c.next {
			t.Errorf("%+v gave %d SGPRs, %+v, %q, %v", c, resources.SGPRs, r, next, err)
		}
	}
}

func TestLaterChipsAgainstLLC(t *testing.T) {
	llc := testenv.Tool(t, "llc-22", "llc-19")
	for _, c := range chipCases {
		m := machine(t, c.chip)
		clobbers, feature := fmt.Sprintf("~{v15},~{s%d},~{vcc}", c.sgprs-1), "-xnack"
		switch c.more {
		case "flat_scratch":
			clobbers += ",~{flat_scratch}"
		case "xnack_mask":
			feature = "+xnack"
		}
		cmd := exec.CommandContext(t.Context(), llc, "-mtriple=amdgcn-mesa-mesa3d", "-mcpu="+m.Processor, "-mattr="+feature)
		cmd.Stdin = strings.NewReader(fmt.Sprintf(`@lds = addrspace(3) global [%d x i8] undef
			define amdgpu_kernel void @k() "amdgpu-flat-work-group-size"="%d,%[2]d" {
			  call void asm sideeffect "; $0", "v,%s"(ptr addrspace(3) @lds)
			  ret void
			}`, c.lds, c.group, clobbers))
		out, err := cmd.Output()
		found := regexp.MustCompile(`(?s)NumSgprs: (\d+).*Occupancy: (\d+)`).FindSubmatch(out)
		if err != nil || found == nil {
			t.Fatalf("%+v: %v", c, err)
		}
		sgprs, waves := c.counted, c.waves
		if m.Registers.SGPRGranule == m.Registers.MaxSGPRs { // llc counts the whole of a fixed allocation
			sgprs = m.Registers.MaxSGPRs
		}
		if c.why != "" {
			waves = c.llc
		}
		if string(found[1]) != strconv.Itoa(sgprs) || string(found[2]) != fmt.Sprint(waves) {
			t.Errorf("%+v: llc gives %s SGPRs and %s waves", c, found[1], found[2])
		}
	}
}

func TestReservedSGPRsOfCodeThatDeclaresNone(t *testing.T) {
	for _, c := range []struct {
		chip, code string
		declared   kernel.Resources
		want       int
	}{
		{"vega64", "s_mov_b32 s9, 0", kernel.Resources{}, 10},
		{"raven", "s_mov_b32 s9, 0", kernel.Resources{}, 14},
		{"raven", "s_mov_b32 s9, 0", kernel.Resources{SGPRs: 10}, 10},
		{"vega64", "scratch_load_dword v0, off, s9", kernel.Resources{}, 16},
		{"fiji", "s_mov_b32 s9, 0; flat_load_dword v0, v[0:1]", kernel.Resources{}, 10},
		{"carrizo", "s_mov_b64 flat_scratch, xnack_mask; s_mov_b64 s[8:9], vcc", kernel.Resources{}, 16},
	} {
		m := machine(t, c.chip)
		if r, warnings := ResourcesOf(m, kernelIn(t, m.Arch, c.code, c.declared), Overrides{}); r.Usage.SGPRs != c.want || warnings != nil {
			t.Errorf("%s on %s takes %d SGPRs (%v), want %d", c.code, c.chip, r.Usage.SGPRs, warnings, c.want)
		}
	}
}

// The compiler may reserve more than its code names: flat_scratch that it never
// sets, and xnack_mask wherever replay might be on.
func TestCodeNamesTheCompilersRegisters(t *testing.T) {
	codetest.EachLaterBuild(t, func(t *testing.T, b codetest.Build, listing string) {
		m := machine(t, b.Target)
		module, err := load.File(listing, load.Options{Archs: isa.ArchSetOf(m.Arch)})
		if err != nil {
			t.Fatal(err)
		}
		for _, k := range module.Kernels {
			use := survey(m, k)
			numbered := use.sgprs.count - use.extraSGPRs(&m.Registers)
			counts := []int{use.sgprs.count, numbered + m.Registers.XNACKSGPRs, numbered + m.Registers.FlatScratchSGPRs}
			if use.sgprs.count > k.Declared.SGPRs || !slices.Contains(counts, k.Declared.SGPRs) {
				t.Errorf("%s names %d SGPRs, %d with the reserved ones, and the compiler counts %d", k.Name, numbered, use.sgprs.count, k.Declared.SGPRs)
			}
		}
	})
}
