package lanes

import (
	"math"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// launched assembles a kernel with the dispatch packet in s[0:1], the arguments in s[2:3] and the group's id in s4.
func launched(t *testing.T, code string) *kernel.Kernel {
	k := assemble(t, code)
	k.ABI = kernel.ABI{Convention: kernel.AMDHSA, UserSGPRs: []kernel.UserSGPR{
		{Kind: kernel.DispatchPointer, Count: 2}, {Kind: kernel.KernargPointer, First: 2, Count: 2},
	}}
	return k
}

func TestALoopNamesWhatItsCountHangsOn(t *testing.T) {
	const loads = "s_load_dword s8, s[2:3], 2; s_load_dword s9, s[2:3], 3; s_mov_b32 s10, 0;"
	for _, test := range []struct {
		name, code string
		want       *Wants
	}{
		{"a step", "top:; s_add_u32 s10, s10, 16; s_cmp_lt_u32 s10, s8; s_cbranch_scc1 top", &Wants{Arguments: []string{"K"}, Slope: 1.0 / 16}},
		{"a dword with no name", "s_sub_u32 s9, s9, 2; top:; s_add_u32 s10, s10, 1; s_cmp_lt_u32 s10, s9; s_cbranch_scc1 top",
			&Wants{Arguments: []string{"+12"}, Slope: 1, Intercept: -2}},
		{"no line", "top:; s_lshr_b32 s8, s8, 1; s_cbranch_scc1 top", &Wants{Arguments: []string{"K"}}},
		{"two", "top:; s_add_u32 s10, s10, s9; s_cmp_lt_u32 s10, s8; s_cbranch_scc1 top", &Wants{Arguments: []string{"K", "+12"}}},
		{"a break", "top:; ds_read_b32 v1, v0; v_cmp_eq_u32 vcc, s9, v1; s_cbranch_vccnz end; s_add_u32 s10, s10, 1; s_cmp_lt_u32 s10, s8; s_cbranch_scc1 top",
			&Wants{Arguments: []string{"K"}, Slope: 1, AtMost: true}},
		{"a break in the same test", "top:; ds_read_b32 v1, v0; v_cmp_lt_f32 vcc, 1.0, v1; s_add_u32 s10, s10, 1; s_cmp_eq_u32 s10, s8;" +
			"s_cselect_b64 s[12:13], -1, 0; s_or_b64 s[12:13], vcc, s[12:13]; s_andn2_b64 vcc, exec, s[12:13]; s_cbranch_vccnz top",
			&Wants{Arguments: []string{"K"}, Slope: 1, AtMost: true}},
		{"the grid", "s_load_dword s9, s[0:1], 3; top:; s_add_u32 s10, s10, s9; s_cmp_lt_u32 s10, 1000; s_cbranch_scc1 top", &Wants{Groups: true}},
		{"data", "ds_read_b32 v1, v0; v_readfirstlane_b32 s9, v1; s_add_u32 s8, s8, s9; top:; s_add_u32 s10, s10, 1; s_cmp_lt_u32 s10, s8; s_cbranch_scc1 top", nil},
	} {
		opts := group(64, 1)
		opts.Arguments = []Argument{{Name: "K", Offset: 8, Size: 4}}
		if got := Analyze(launched(t, loads+test.code+"; end:; s_endpgm"), opts).Loops[0].Wants; !reflect.DeepEqual(got, test.want) {
			t.Errorf("%s: got %+v, want %+v", test.name, got, test.want)
		}
	}
}

func TestTripsThatFollowFromTheGroupAreSampled(t *testing.T) {
	k := launched(t, "top:; s_sub_u32 s4, s4, 1; s_cmp_ge_i32 s4, 0; s_cbranch_scc1 top; s_endpgm")
	opts := group(64, 1)
	opts.Groups = [3]int{1000}
	// Group g makes g+1 runs.
	if got := Analyze(k, opts).Loops[0]; math.Abs(got.Mean-500.5) > 1 || got.Assumed != AssumedGroups {
		t.Errorf("got %+v, want a mean of 500.5", got)
	}
}

func TestFloatCountersAgainstCounting(t *testing.T) {
	const most = 1 << 16
	random, ended := rand.New(rand.NewPCG(1, 2)), 0
	number := func() float32 {
		return float32(math.Ldexp(float64(random.IntN(1<<random.IntN(25)))*float64(1-2*random.IntN(2)), random.IntN(24)-22))
	}
	for range 4000 {
		c, x, step := isa.Condition(1+random.IntN(6)), number(), number()
		limit := x + step*float32(random.IntN(most))
		if random.IntN(4) == 0 {
			limit = number()
		}
		got, ok := firstFloatTrip(c, x, step, limit)
		want := uint64(0)
		for sum := x; want < most && c&outcomeOf(float64(sum), float64(limit)) == 0; sum += step {
			want++
		}
		if !ok || min(got, most) != want {
			t.Fatalf("condition %b, from %v by %v to %v: got %d, %v; want %d", c, x, step, limit, got, ok, want)
		}
		if want > 100 && want < most {
			ended++
		}
	}
	if ended < 500 {
		t.Errorf("only %d long loops ended", ended)
	}
}

func TestFloatLoops(t *testing.T) {
	for body, want := range map[string]Loop{
		"v_add_f32 v1, 0x39800000, v1; v_cmp_gt_f32 vcc, 1.0, v1":                           {Runs: 4096, Exit: 1},
		"v_cmp_gt_f32 vcc, 1.0, v1; v_add_f32 v1, 0x39800000, v1":                           {Runs: 4097, Exit: 1},
		"v_subrev_f32 v1, 0.5, v1; v_cmp_lt_f32 vcc, 0xc47a0000, v1":                        {Runs: 2000, Exit: 1},
		"v_add_f32 v1, 1.0, v1; v_cmp_gt_f32 vcc, 0x4c000000, v1":                           {Exit: kernel.None, Endless: true}, // it sticks at 2^24
		"v_add_f32 v1, 1.0, v1; v_mul_f32 v1, 2.0, v1; v_cmp_gt_f32 vcc, 0x42c80000, v1":    {Runs: 6, Exit: 1},
		"v_add_f32 v1, s0, v1; v_cmp_gt_f32 vcc, 1.0, v1":                                   {Exit: kernel.None},
		"s_setreg_b32 hwreg(1, 0, 4), s0; v_add_f32 v1, 0.5, v1; v_cmp_gt_f32 vcc, 4.0, v1": {Exit: kernel.None},
	} {
		if got := Analyze(assemble(t, "v_mov_b32 v1, 0; top:;"+body+"; s_cbranch_vccnz top; s_endpgm"), group(64, 1)).Loops[0]; got != want {
			t.Errorf("%s: got %+v, want %+v", body, got, want)
		}
	}
}

func TestTheShareOfGroupsThatPassAGuard(t *testing.T) {
	for _, test := range []struct {
		name, test string
		groups     int
		want       float64
	}{
		{"the first few", "s_cmp_ge_u32 s4, 300", 10000, 0.03},
		{"a third", "s_cmp_ge_u32 s4, 3333", 10000, 0.3333},
		{"odd ones of a small dispatch", "s_bitcmp0_b32 s4, 0", 16, 0.5},
		{"odd ones of a middling one", "s_bitcmp0_b32 s4, 0", 512, 0.5},
		{"every fourth", "s_and_b32 s4, s4, 3", 100000, 0.25},
	} {
		opts := group(64, 1)
		opts.Groups = [3]int{test.groups}
		got := Analyze(launched(t, test.test+"; s_cbranch_scc1 end; v_mov_b32 v1, 0; end:; s_endpgm"), opts).Branches[0]
		if !got.Mixed || math.Abs(1-got.Odds-test.want) > 0.005 {
			t.Errorf("%s: got %+v, want %g of the groups to pass", test.name, got, test.want)
		}
	}
}

// LLVM sums the lanes of an atomic one by one.
func TestALoopOverTheActiveLanes(t *testing.T) {
	for _, find := range []string{"s_ff1_i32_b64 s1, s[6:7]", "s_flbit_i32_b64 s1, s[6:7]; s_sub_i32 s1, 63, s1"} {
		for _, items := range []int{64, 40, 7} {
			k := assemble(t, "s_mov_b64 s[6:7], exec; top:;"+find+"; s_lshl_b64 s[2:3], 1, s1; s_andn2_b64 s[6:7], s[6:7], s[2:3]; s_cbranch_scc1 top; s_endpgm")
			if got := Analyze(k, group(items, 1)).Loops[0]; got.Runs != uint64(items) || got.AtMost {
				t.Errorf("%s with %d lanes: got %+v", find, items, got)
			}
		}
	}
}

// So compilers divide 64-bit numbers: a path that the arguments rule out leaves the quotient unwritten.
func TestAPathThatIsRuledOutLosesNoValue(t *testing.T) {
	for _, code := range []string{"s_mov_b32 s10, s8; skip:", "v_mov_b32 v2, s8; skip:; v_readfirstlane_b32 s10, v2"} {
		k := launched(t, "s_load_dword s8, s[2:3], 2; s_cmp_eq_u32 s8, 0; s_cbranch_scc1 skip;"+code+
			"; s_add_u32 s10, s10, s4; top:; s_sub_u32 s10, s10, 1; s_cmp_gt_i32 s10, 0; s_cbranch_scc1 top; s_endpgm")
		opts := group(64, 1)
		opts.Groups, opts.Arguments = [3]int{3}, []Argument{{Offset: 8, Size: 4, Given: true, Value: 100}}
		if got := Analyze(k, opts).Loops[0]; math.Abs(got.Mean-101) > 0.01 {
			t.Errorf("%s: got %+v, want a mean of 101", code, got)
		}
	}
}
