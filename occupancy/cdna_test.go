package occupancy

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/internal/testenv"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/load"
)

var cdnaTargets = [...]string{"gfx908", "gfx90a", "gfx942", "gfx950"}

// cdnaCases has the waves of groups of 256 on each of cdnaTargets.
var cdnaCases = []struct {
	vgprs, agprs, lds int
	waves, llc        [4]float64 // llc is zero where it agrees; it ignores the LDS granule
}{
	{24, 0, 0, [4]float64{10, 8, 8, 8}, [4]float64{}},
	{65, 0, 0, [4]float64{3, 7, 7, 7}, [4]float64{}},
	{66, 60, 0, [4]float64{3, 4, 4, 4}, [4]float64{}},
	{65, 63, 0, [4]float64{3, 3, 3, 3}, [4]float64{}},
	{10, 100, 0, [4]float64{2, 4, 4, 4}, [4]float64{}},
	{128, 128, 0, [4]float64{2, 2, 2, 2}, [4]float64{}},
	{130, 126, 0, [4]float64{1, 1, 1, 1}, [4]float64{}},
	{256, 256, 0, [4]float64{1, 1, 1, 1}, [4]float64{}},
	{24, 0, 21800, [4]float64{2, 2, 2, 7}, [4]float64{3, 3, 3, 0}},
	{24, 0, 32768, [4]float64{2, 2, 2, 4}, [4]float64{0, 0, 0, 5}},
	{24, 8, 65536, [4]float64{1, 1, 1, 2}, [4]float64{}},
}

func TestCDNA(t *testing.T) {
	for i, target := range cdnaTargets {
		m := machine(t, target)
		for _, c := range cdnaCases {
			if r, err := Of(m, Usage{VGPRs: c.vgprs, AGPRs: c.agprs, SGPRs: 16, LDSBytes: c.lds, GroupSize: 256}); err != nil || r.WavesPerSIMD != c.waves[i] {
				t.Errorf("%s: %+v gave %v waves, %v", target, c, r.WavesPerSIMD, err)
			}
		}
	}
	for chip, want := range map[string]string{"vega64": "vega64 has none", "mi300x": "257 AGPRs: a wave has 0 to 256"} {
		if _, err := Of(machine(t, chip), Usage{AGPRs: 257, GroupSize: 64}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %s", chip, err, want)
		}
	}
}

// Each case is a kernel of one file, whose counts, descriptor and occupancy come from llc.
func TestCDNAAgainstLLC(t *testing.T) {
	llc := testenv.Tool(t, "llc-22")
	var source strings.Builder
	for n, c := range cdnaCases {
		code := fmt.Sprintf("v_mov_b32 v%d, 0", c.vgprs-1)
		clobbers := fmt.Sprintf("~{v%d}", c.vgprs-1)
		if c.agprs > 0 {
			code += fmt.Sprintf(`\0Av_accvgpr_write_b32 a%d, 0`, c.agprs-1)
			clobbers += fmt.Sprintf(",~{a%d}", c.agprs-1)
		}
		fmt.Fprintf(&source, `@lds%d = addrspace(3) global [%d x i8] undef
			define amdgpu_kernel void @k%[1]d() "amdgpu-flat-work-group-size"="256,256" {
			  call void asm sideeffect "%[3]s ; $0", "s,%s"(ptr addrspace(3) @lds%[1]d)
			  ret void
			}
		`, n, c.lds, code, clobbers)
	}
	for i, target := range cdnaTargets {
		cmd := exec.CommandContext(t.Context(), llc, "-mtriple=amdgcn-amd-amdhsa", "-mcpu="+target)
		cmd.Stdin = strings.NewReader(source.String())
		listing, err := cmd.Output()
		if err != nil {
			t.Fatal(err)
		}
		m := machine(t, target)
		module, err := load.Bytes(target+".s", listing, load.Options{Archs: isa.ArchSetOf(m.Arch)})
		theirs := regexp.MustCompile(`; Occupancy: (\d+)`).FindAllSubmatch(listing, -1)
		if err != nil || len(theirs) != len(cdnaCases) {
			t.Fatalf("%s: %d kernels, %v", target, len(theirs), err)
		}
		for n, c := range cdnaCases {
			if want := max(c.waves[i], c.llc[i]); string(theirs[n][1]) != fmt.Sprint(want) {
				t.Errorf("%s: %+v: llc gives %s waves", target, c, theirs[n][1])
			}
			resources, warnings := ResourcesOf(m, module.Kernels[n], Overrides{GroupShape: [3]int{256}})
			r, err := Of(m, resources.Usage)
			if err != nil || warnings != nil || resources.VGPRs != c.vgprs || resources.AGPRs != c.agprs || r.WavesPerSIMD != c.waves[i] {
				t.Errorf("%s: %+v is read as %+v with %v waves: %v, %v", target, c, resources, r.WavesPerSIMD, warnings, err)
			}
		}
	}
}

func TestResourcesWithAGPRs(t *testing.T) {
	const code = "v_accvgpr_write_b32 a19, v9; s_mov_b32 s9, 0"
	for _, c := range []struct {
		chip     string
		declared kernel.Resources
		want     string
	}{
		{"mi100", kernel.Resources{}, "10+20/20 s10 0"},
		{"mi210", kernel.Resources{}, "10+20/32 s10 0"},
		{"mi300x", kernel.Resources{}, "10+20/32 s16 0"},
		{"mi210", kernel.Resources{AllocatedVGPRs: 512, AccumOffset: 256}, "10+20/512 s10 0"},
		{"mi210", kernel.Resources{AllocatedVGPRs: 32, AccumOffset: 16}, "10+20/40 s10 1"},
		{"mi210", kernel.Resources{AllocatedVGPRs: 32, AccumOffset: 8}, "10+20/32 s10 1"},
	} {
		m := machine(t, c.chip)
		r, warnings := ResourcesOf(m, kernelIn(t, m.Arch, code, c.declared), Overrides{})
		if got := fmt.Sprintf("%d+%d/%d s%d %d", r.VGPRs, r.AGPRs, r.AllocatedVGPRs, r.SGPRs, len(warnings)); got != c.want {
			t.Errorf("%s with %+v gives %s, want %s", c.chip, c.declared, got, c.want)
		}
	}
}

// The next step must give its waves with no register to spare, and the headroom be exact.
func TestStepsAndHeadroomWithAGPRs(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for _, chip := range []string{"mi100", "mi300x"} {
		m := machine(t, chip)
		waves := func(vgprs, agprs int) float64 {
			r, _ := Of(m, Usage{VGPRs: vgprs, AGPRs: agprs, GroupSize: 256})
			return r.WavesPerSIMD
		}
		for range 500 {
			v, a := 1+random.IntN(256), random.IntN(257)
			r, err := Of(m, Usage{VGPRs: v, AGPRs: a, GroupSize: 256})
			if err != nil {
				t.Fatal(err)
			}
			now, free := r.WavesPerSIMD, r.Headroom
			if waves(v+free.VGPRs, a) != now || waves(v+free.VGPRs+1, a) == now || waves(v, a+free.AGPRs) != now || waves(v, a+free.AGPRs+1) == now {
				t.Fatalf("%s: %d + %d has the headroom %+v", chip, v, a, free)
			}
			if r.Limiter == None {
				continue
			}
			to := map[Limiter]int{VGPRs: v, AGPRs: a}
			for _, change := range r.Next.Changes {
				to[change.Resource] = change.To
			}
			next, toV, toA := r.Next.WavesPerSIMD, to[VGPRs], to[AGPRs]
			if next <= now || waves(toV, toA) != next || toV < v && waves(toV+1, toA) == next || toA < a && waves(toV, toA+1) == next {
				t.Fatalf("%s: %d + %d: %s", chip, v, a, r.Next.Text)
			}
		}
	}
}
