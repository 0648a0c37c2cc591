package lanes

import (
	"flag"
	"fmt"
	"math/bits"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/internal/testenv"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

var programs = flag.Int("programs", 1000, "how many random programs to hold against the interpreter")

// A generator writes programs in the shapes that compilers use, around random arithmetic.
type generator struct {
	*rand.Rand
	strings.Builder
	labels int
}

func (g *generator) emit(format string, args ...any) { fmt.Fprintf(g, format+"\n", args...) }
func (g *generator) oneOf(words string) string {
	list := strings.Fields(words)
	return list[g.IntN(len(list))]
}
func (g *generator) small() string  { return g.oneOf("0 1 2 3 4 5 7 8 15 16 31 32 63 64 -1 -4 -16") }
func (g *generator) scalar() string { return fmt.Sprint("s", g.IntN(4)) }
func (g *generator) vector() string { return fmt.Sprint("v", g.IntN(4)) }
func (g *generator) source() string { return g.oneOf(g.small() + " " + g.scalar() + " " + g.vector()) }
func (g *generator) test() string {
	return g.oneOf("lt le gt ge eq lg") + g.oneOf("_i32 _u32")
}

func (g *generator) label() string {
	g.labels++
	return fmt.Sprint("L", g.labels)
}

func (g *generator) arithmetic() {
	switch g.IntN(12) {
	case 0, 1:
		g.emit("s_%s %s, %s, %s", g.oneOf("add_u32 addc_u32 sub_u32 mul_i32 and_b32 or_b32 xor_b32 lshl_b32 lshl_b32 lshr_b32 ashr_i32 cselect_b32"),
			g.scalar(), g.scalar(), g.oneOf(g.small()+" "+g.small()+" 0xff00 "+g.scalar()))
	case 2, 3:
		g.emit("v_%s %s, vcc, %s, %s", g.oneOf("add_i32 sub_i32"), g.vector(), g.source(), g.vector())
	case 4, 5:
		g.emit("v_%s %s, %s, %s", g.oneOf("and_b32 or_b32 xor_b32 min_u32 max_i32 mul_lo_u32 mul_lo_u32 mul_hi_u32 mbcnt_lo_u32_b32 mbcnt_hi_u32_b32"),
			g.vector(), g.source(), g.vector())
	case 6:
		g.emit("v_%s %s, %s, %s", g.oneOf("lshl_b32 lshr_b32 ashr_i32"), g.vector(), g.vector(), g.oneOf(g.small()+" 1 2 "+g.scalar()))
	case 7:
		g.emit("v_%s %s, %s, %s, %s", g.oneOf("mad_u32_u24 mad_i32_i24 bfe_u32 bfi_b32 alignbit_b32"), g.vector(), g.source(), g.oneOf(g.small()+" "+g.vector()), g.small())
	case 8:
		g.emit("v_cmp_%s vcc, %s, %s", g.test(), g.source(), g.vector())
		g.emit([]string{"v_cndmask_b32 %s, %s, %s, vcc", "v_addc_u32 %s, vcc, %s, %s, vcc"}[g.IntN(2)], g.vector(), g.small(), g.vector())
	case 9:
		g.emit("v_readfirstlane_b32 %s, %s", g.scalar(), g.vector())
	default:
		g.emit("v_mov_b32 %s, %s", g.vector(), g.oneOf("v4 v4 v4 "+g.source()))
	}
	if g.IntN(2) == 0 {
		g.emit("ds_read_b32 v15, %s", g.vector())
	}
}

func (g *generator) body(depth int) {
	for range 1 + g.IntN(4) {
		if depth < 3 && g.IntN(3+depth) == 0 {
			g.construct(depth)
		} else {
			g.arithmetic()
		}
	}
}

func (g *generator) construct(depth int) {
	top, middle, end := g.label(), g.label(), g.label()
	saved, other := fmt.Sprintf("s[%d:%d]", 20+4*depth, 21+4*depth), fmt.Sprintf("s[%d:%d]", 22+4*depth, 23+4*depth)
	scalar, vector := fmt.Sprint("s", 10+depth), fmt.Sprint("v", 10+depth)
	start, step, limit := g.oneOf("0 0 1 64 -16 "+g.scalar()), g.oneOf("1 1 2 3 8 16 -1 -8"), g.oneOf("0 8 16 33 64 -16 "+g.scalar())
	switch g.IntN(7) {
	case 0:
		g.emit("v_cmp_%s vcc, %s, %s; s_and_saveexec_b64 %s, vcc; s_xor_b64 %[4]s, exec, %[4]s; s_cbranch_execz %s", g.test(), g.source(), g.vector(), saved, middle)
		g.body(depth + 1)
		g.emit("%s:; s_or_saveexec_b64 %s, %[2]s; s_xor_b64 exec, exec, %[2]s; s_cbranch_execz %s", middle, saved, end)
		g.body(depth + 1)
		g.emit("%s:; s_or_b64 exec, exec, %s", end, saved)
	case 1:
		g.emit("s_mov_b64 %s, exec; v_cmpx_%s vcc, %s, %s", saved, g.test(), g.source(), g.vector())
		if g.IntN(2) == 0 {
			g.emit("s_cbranch_execz %s", end)
		}
		g.body(depth + 1)
		g.emit("%s:; s_mov_b64 exec, %s", end, saved)
	case 2:
		g.emit("s_cmp_%s %s, %s; s_cbranch_scc1 %s", g.test(), g.scalar(), g.small(), g.oneOf(end+" "+end+" "+middle))
		g.emit("%s:", top)
		g.body(depth + 1)
		g.emit("%s:", middle)
		g.body(depth + 1)
		if g.IntN(4) == 0 { // a loop, at times with a second entry
			g.emit("s_lshr_b32 s3, s3, 3; s_cbranch_scc1 %s", top)
		}
		g.emit("%s:", end)
	case 3, 4:
		g.emit("s_mov_b32 %s, %s; %s:", scalar, start, top)
		g.body(depth + 1)
		if g.IntN(4) == 0 {
			g.emit("s_cmp_%s %s, %s; s_cbranch_scc1 %s", g.test(), g.oneOf(scalar+" "+g.scalar()), g.small(), g.oneOf(end+" "+middle))
			g.arithmetic()
		}
		g.emit("%s:; s_%s %s, %[3]s, %s; s_cmp_%s %[3]s, %[6]s", middle, g.oneOf("add_u32 add_u32 sub_u32 lshl_b32 lshr_b32"), scalar, step, g.test(), limit)
		if g.IntN(3) == 0 {
			g.emit("s_cselect_b64 %s, -1, 0; s_%s_b64 vcc, exec, %[1]s; s_cbranch_%[3]s %s", other, g.oneOf("and andn2"), g.oneOf("vccz vccnz"), top)
		} else {
			g.emit("s_cbranch_%s %s", g.oneOf("scc0 scc1"), top)
		}
		g.emit("%s:", end)
	case 5:
		g.emit("v_mov_b32 %s, %s; s_mov_b64 %s, 0; %s:", vector, g.oneOf("v4 "+start+" "+g.vector()), saved, top)
		g.body(depth + 1)
		if g.IntN(3) == 0 { // a break, after which the counter moves only if a lane goes on
			flag := fmt.Sprintf("s[%d:%d]", 40+2*depth, 41+2*depth)
			g.emit("s_or_b64 %s, %[1]s, exec; v_cmp_%s vcc, %s, %s; s_and_saveexec_b64 %s, vcc; s_cbranch_execz %s", flag, g.test(), g.source(), g.vector(), other, middle)
			g.arithmetic()
			g.emit("v_add_i32 %s, vcc, %s, %[1]s; v_cmp_%[3]s vcc, %s, %[1]s", vector, step, g.test(), limit)
			g.emit("s_andn2_b64 %s, %[1]s, exec; s_or_b64 %[1]s, %[1]s, vcc; %s:; s_or_b64 exec, exec, %s; s_and_b64 vcc, exec, %[1]s", flag, middle, other)
		} else {
			g.emit("v_add_i32 %s, vcc, %s, %[1]s; v_cmp_%[3]s vcc, %s, %[1]s", vector, step, g.test(), limit)
		}
		if g.IntN(4) == 0 {
			g.emit("s_cbranch_%s %s", g.oneOf("vccz vccnz"), top)
			return
		}
		g.emit("s_or_b64 %s, vcc, %[1]s; s_andn2_b64 exec, exec, %[1]s; s_cbranch_execnz %s; s_or_b64 exec, exec, %[1]s", saved, top)
	default:
		g.emit("v_mov_b32 %s, %s; s_mov_b64 %s, exec; %s:", vector, g.oneOf("v4 "+start), saved, top)
		g.emit("s_mov_b64 %s, exec; v_cmpx_%s vcc, %s, %s; s_andn2_b64 %[1]s, %[1]s, exec; s_cbranch_scc0 %[5]s; s_mov_b64 exec, %[1]s", other, g.test(), limit, vector, end)
		g.body(depth + 1)
		g.emit("v_add_i32 %s, vcc, %s, %[1]s; s_branch %[3]s; %s:; s_mov_b64 exec, %s", vector, step, top, end, saved)
	}
}

func randomProgram(seed uint64) string {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 1))}
	g.emit("v_mov_b32 v4, v0; v_mov_b32 v2, v0; s_lshl_b32 s1, s1, 8; s_mov_b32 s2, %s", g.small())
	g.body(0)
	g.construct(0)
	g.body(1)
	g.emit("s_endpgm")
	return g.String()
}

// A checker runs a kernel and holds each fact against what happens.
type checker struct {
	k      *kernel.Kernel
	facts  *Facts
	counts map[string]int
}

func (c *checker) run(w *wave) error {
	runs := make([]uint64, len(c.k.Loops))
	from := kernel.None
	for block, budget := 0, 600; block != kernel.None && budget > 0; {
		b := &c.k.Blocks[block]
		for l := range c.k.Loops {
			if err := c.checkLoop(l, from, block, &runs[l]); err != nil {
				return err
			}
		}
		taken := false
		for i := b.First; i < b.End; i++ {
			if err := c.checkInstruction(i, w); err != nil {
				return fmt.Errorf("instruction %d, %s: %w", i, c.k.Code[i].Text, err)
			}
			taken = w.step(&c.k.Code[i].Inst)
			budget--
		}
		if d := c.facts.Branches[block].Direction; d != Undecided && c.facts.Branches[block].Assumed == 0 {
			if c.counts["directions"]++; taken != (d == Taken) {
				return fmt.Errorf("branch %d, %s: taken is %v", b.End-1, c.k.Code[b.End-1].Text, taken)
			}
		}
		if from, block = block, b.Next; taken {
			block = b.Taken
		}
	}
	return nil
}

func (c *checker) checkLoop(l, from, to int, runs *uint64) error {
	loop := c.facts.Loops[l]
	if to == c.k.Loops[l].Header {
		*runs++
	}
	leaves := from != kernel.None && c.k.InLoop(from, l) && !c.k.InLoop(to, l)
	if loop.Assumed != 0 {
		return nil
	}
	exact := leaves && loop.exact() && loop.meanRuns() == float64(loop.Runs)
	if exact {
		c.counts["trip counts"]++
	}
	if loop.Runs != 0 && *runs > loop.Runs || leaves && loop.Endless || exact && (*runs != loop.Runs || from != loop.Exit && loop.Exit != kernel.None) {
		return fmt.Errorf("loop at %d is %+v, but has run %d times, to block %d", c.k.Blocks[c.k.Loops[l].Header].First, loop, *runs, from)
	}
	if leaves {
		*runs = 0
	}
	return nil
}

func (c *checker) checkInstruction(i int, w *wave) error {
	in, exec := &c.k.Code[i].Inst, w.pair(isa.ExecLo)
	a, fit := c.facts.Access(i), c.facts.Multiply(i)
	proved := a != nil && a.Known() && a.Assumed&^AssumedActive == 0 && a.Mix == nil
	if proved && (exec&^a.Active != 0 || a.Assumed == 0 && exec != a.Active) {
		return fmt.Errorf("EXEC is %x, not %x", exec, a.Active)
	}
	if proved && exec != 0 {
		c.counts["addresses"]++
	}
	if fit != FitUnknown {
		c.counts["fits"]++
	}
	first := bits.TrailingZeros64(exec)
	for rest := exec; rest != 0; rest &= rest - 1 {
		l := bits.TrailingZeros64(rest)
		x := w.read(in, 0, l)
		if proved {
			if base := w.read(in, 0, first) - uint32(a.Lanes[first]); x-uint32(a.Lanes[l]) != base || base%a.Align != 0 {
				return fmt.Errorf("lane %d is at %#x, not %#x + %#x aligned to %d", l, x, a.Lanes[l], base, a.Align)
			}
		}
		if fit == FitsUnsigned || fit == FitsSigned {
			y, bias := w.read(in, 1, l), one(fit == FitsSigned)<<23
			if ((x+bias)|(y+bias))>>24 != 0 {
				return fmt.Errorf("lane %d multiplies %#x by %#x", l, x, y)
			}
		}
	}
	return nil
}

func TestFactsHoldInRuns(t *testing.T) {
	counts := map[string]int{}
	for seed := range uint64(testenv.Trials(*programs)) {
		text := randomProgram(seed)
		shape := [][3]int{{64, 1, 1}, {8, 8, 1}, {16, 8, 1}, {100, 1, 1}, {128, 1, 1}}[seed%5]
		c := checker{k: assemble(t, text), counts: counts}
		// A given argument, read or not, makes the graph keep more values.
		c.facts = Analyze(c.k, Options{Shape: shape, ShapeStated: true, Arguments: []Argument{{Size: 4, Given: seed%2 == 0}}})
		random := rand.New(rand.NewPCG(seed, 2))
		for run := range 4 {
			var w wave
			for r := range 4 {
				w.s[r] = [...]uint32{random.Uint32(), random.Uint32N(70), -random.Uint32N(70)}[random.IntN(3)]
			}
			size := shape[0] * shape[1]
			base := run % ((size + 63) / 64) * 64
			for l := range min(64, size-base) {
				w.v[0][l], w.v[1][l], w.v[3][l] = uint32((base+l)%shape[0]), uint32((base+l)/shape[0]), random.Uint32()
				w.setPair(isa.ExecLo, 2<<l-1)
			}
			if err := c.run(&w); err != nil {
				t.Fatalf("seed %d, shape %v, wave %d: %v\n%s", seed, shape, base/64, err, text)
			}
		}
	}
	for _, kind := range []string{"addresses", "directions", "trip counts", "fits"} {
		if t.Log(kind, counts[kind]); counts[kind] < testenv.Trials(*programs)/2 {
			t.Errorf("only %d %s were checked", counts[kind], kind)
		}
	}
}

func TestFirstTripAgainstCounting(t *testing.T) {
	const width = 5
	for c := range anyOutcome + 1 {
		for all := range uint64(1 << (3 * width)) {
			start, step, limit := all%32, all/32%32, all/1024
			want := never
			for n := uint64(31); n != never; n-- {
				if c&outcomeOf((start+n*step)%32, limit) != 0 {
					want = n
				}
			}
			if got, ok := firstTrip(c, start, step, limit, width); ok && got != want || !ok && step == 1 {
				t.Fatalf("condition %b, from %d by %d to %d: got %d, %v; want %d", c, start, step, limit, got, ok, want)
			}
		}
	}
}

func TestEveryRuleNamesAnOpcode(t *testing.T) {
	for _, row := range ruleRows {
		for name := range strings.FieldsSeq(row.names) {
			if len(isa.MustOp(name).Targets()) == 0 {
				t.Errorf("no opcode %s", name)
			}
		}
	}
}

// FuzzAnalyze holds that any decodable code is analyzed without a panic or a hang.
func FuzzAnalyze(f *testing.F) {
	for seed := range uint64(20) {
		var code []byte
		for i, in := range assemble(f, randomProgram(seed)).Code {
			if in.Target != kernel.None {
				in.SetBranchDelta(4 * (int(in.Target) - i))
			}
			code, _ = isa.Encode(code, &in.Inst)
		}
		f.Add(code)
	}
	f.Fuzz(func(t *testing.T, code []byte) {
		k := decodeLoosely(code)
		if k.BuildGraph() == nil {
			if facts := Analyze(k, Options{GroupSize: len(code) % 200}); len(facts.Loops) != len(k.Loops) {
				t.Errorf("facts of %d loops, not %d", len(facts.Loops), len(k.Loops))
			}
		}
	})
}

// decodeLoosely skips what does not decode, and counts a branch's distance in instructions.
func decodeLoosely(code []byte) *kernel.Kernel {
	k := &kernel.Kernel{Stage: kernel.Compute}
	for len(code) >= 4 {
		size := 4
		if in, err := isa.Decode(code); err == nil {
			k.Code, size = append(k.Code, kernel.Instruction{Inst: in, Target: kernel.None}), in.Size()
		}
		code = code[size:]
	}
	for i := range k.Code {
		if delta, ok := k.Code[i].BranchDelta(); ok {
			k.Code[i].Target = int32(uint(i+delta/4) % uint(len(k.Code)+1))
		}
	}
	return k
}
