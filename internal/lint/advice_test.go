package lint_test

// Advice is followed here as a user would follow it: by its words, in the text of
// the listing. The result is loaded again, linted, run and cross-checked.

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/internal/codetest"
	"github.com/gcnca/gcnca/internal/crosscheck"
	"github.com/gcnca/gcnca/internal/diag"
	"github.com/gcnca/gcnca/internal/emu"
	"github.com/gcnca/gcnca/internal/flow"
	"github.com/gcnca/gcnca/internal/launch"
	"github.com/gcnca/gcnca/internal/lint"
	"github.com/gcnca/gcnca/internal/testenv"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/load"
	"github.com/gcnca/gcnca/machines"
)

// A tip is a sentence about a line.
type tip struct {
	line  int
	words string
}

var (
	loosenTip = regexp.MustCompile(`^loosen this wait to ([^;]+)`)
	moveTip   = regexp.MustCompile(`^move this wait down to before line (\d+)(?:, as ([^;]+))?`)
	cureTip   = regexp.MustCompile(`; put (.+) before this line$`)
)

// follow returns a listing with the tips followed.
func follow(t *testing.T, text string, tips ...tip) string {
	t.Helper()
	lines := strings.Split(text, "\n")
	before := make([]string, len(lines))
	for _, tip := range tips {
		line := &lines[tip.line-1]
		if m := loosenTip.FindStringSubmatch(tip.words); m != nil {
			*line = m[1]
		} else if m := moveTip.FindStringSubmatch(tip.words); m != nil {
			if m[2] != "" {
				*line = m[2]
			}
			to, _ := strconv.Atoi(m[1])
			before[to-1], *line = before[to-1]+*line+"\n", ""
		} else if m := cureTip.FindStringSubmatch(tip.words); m != nil {
			before[tip.line-1] += strings.ReplaceAll(m[1], " and then ", "\n") + "\n"
		} else if strings.HasPrefix(tip.words, "remove this wait") {
			*line = ""
		} else {
			t.Fatalf("line %d: cannot follow %q", tip.line, tip.words)
		}
	}
	for i := range lines {
		lines[i] = before[i] + lines[i]
	}
	return strings.Join(lines, "\n")
}

// A trial is a listing on a machine, with the way to run it.
type trial struct {
	*testing.T
	machine *machines.Machine
	launch  *launch.Launch // nil for a run with none
}

func (t trial) load(text string) *kernel.Module {
	t.Helper()
	module, err := load.Bytes("edited.s", []byte(text), load.Options{Archs: isa.ArchSetOf(t.machine.Arch)})
	if err != nil {
		t.Fatal(err)
	}
	return module
}

func (t trial) lint(k *kernel.Kernel) lint.Report {
	code := flow.New(k)
	return lint.Check(code, code.Waits(lint.Limits(t.machine)), nil, t.machine, false)
}

// faults returns what the lint finds wrong in a module's waits, wait states and VCCZ.
func (t trial) faults(module *kernel.Module) (tips []tip) {
	for _, k := range module.Kernels {
		for _, d := range t.lint(k).Diagnostics {
			if cureTip.MatchString(d.Message) {
				tips = append(tips, tip{d.Line, d.Message})
			}
		}
	}
	return tips
}

// edits returns a tip for each edit, and those of two sets that may be made together.
// One set prefers early waits and the other late ones, so an edit that the first
// shuts out can be in the second.
func (t trial) edits(module *kernel.Module) (all []tip, sets [2][]tip) {
	for _, k := range module.Kernels {
		edits := t.lint(k).Edits
		for n := range sets {
			var set lint.EditSet
			for i := range edits {
				e := &edits[i]
				tip := tip{int(k.Code[e.Index].Line), e.Describe(k)}
				if n == 0 {
					all = append(all, tip)
				}
				if set.Admits(e) {
					set.Add(e)
					sets[n] = append(sets[n], tip)
				}
			}
			slices.Reverse(edits)
		}
	}
	return all, sets
}

// advice returns the needless-waitcnt notes of a report. Each piece of wait advice names some of them.
func (t trial) advice(module *kernel.Module) (tips []tip) {
	t.Helper()
	result, err := analysis.Analyze(t.Context(), module, t.machine, analysis.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for _, k := range result.Kernels {
		for _, d := range k.Diagnostics {
			if d.Code == diag.NeedlessWaitcnt.String() {
				tips = append(tips, tip{d.Line, d.Message})
			}
		}
	}
	return tips
}

// requireNoFault follows tips in a listing that has no fault, and lints the result.
func (t trial) requireNoFault(text string, tips ...tip) *kernel.Module {
	t.Helper()
	module := t.load(follow(t.T, text, tips...))
	if faults := t.faults(module); len(faults) > 0 {
		t.Fatalf("after %v\nline %d: %s\n%.3000s", tips, faults[0].line, faults[0].words, text)
	}
	return module
}

// requireCorrect is requireNoFault, and then a cross-checked run.
func (t trial) requireCorrect(text string, tips ...tip) []emu.Output {
	t.Helper()
	module := t.requireNoFault(text, tips...)
	at := slices.IndexFunc(module.Kernels, func(k *kernel.Kernel) bool { return t.launch == nil || k.Name == t.launch.Kernel })
	report, err := crosscheck.Run(t.Context(), module.Kernels[at], t.machine, crosscheck.Options{Run: emu.Options{Launch: t.launch}})
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range report.Findings {
		if f.Failure && (f.Check == "in-flight" || f.Check == "waits" || f.Check == "run") {
			t.Fatalf("after %v\nline %d: %s\n%.3000s", tips, f.Line, f.Message, text)
		}
	}
	return report.Ran.Outputs
}

func (t trial) requireExpected(outputs []emu.Output) {
	t.Helper()
	outputs = slices.DeleteFunc(outputs, func(out emu.Output) bool { return out.Expect == nil })
	if len(outputs) == 0 {
		t.Fatal("the launch expects nothing")
	}
	for _, out := range outputs {
		if count, first := out.Compare(out.Got, out.Expect, 3); count > 0 {
			t.Fatalf("%s: %d elements differ: %+v", out.Name, count, first)
		}
	}
}

func builtin(t *testing.T, name string) *machines.Machine {
	t.Helper()
	m, err := machines.Builtin(name)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// A tally counts what was tried.
type tally struct{ listings, notes, edits, singly, runs int }

// tryListing makes a listing's edits: each alone, or a sample in a long listing, and in sets.
func (t trial) tryListing(text string, n *tally) {
	const linesOfSingleEdits = 10_000
	module := t.load(text)
	all, sets := t.edits(module)
	if n.listings++; len(all) == 0 {
		return
	}
	for i := 0; i < len(all); i += 1 + len(all)*strings.Count(text, "\n")/linesOfSingleEdits {
		t.requireNoFault(text, all[i])
		n.singly++
	}
	notes := t.advice(module)
	n.notes, n.edits = n.notes+len(notes), n.edits+len(all)
	var tried []string
	for _, tips := range [...][]tip{notes, sets[0], sets[1]} {
		if edited := follow(t.T, text, tips...); len(tips) > 0 && !slices.Contains(tried, edited) {
			t.requireExpected(t.requireCorrect(text, tips...))
			tried, n.runs = append(tried, edited), n.runs+1
		}
	}
}

// overcautious waits for each load at once. Compilers' own waits leave little to advise on.
func (t trial) overcautious(text string) string {
	lines := strings.Split(text, "\n")
	for _, k := range t.load(text).Kernels {
		for i := range k.Code {
			if in := &k.Code[i]; in.Op.Has(isa.Load) {
				lines[in.Line-1] += fmt.Sprintf("\ns_waitcnt %s(0)", in.Queues()[0].Counter())
			}
		}
	}
	return strings.Join(lines, "\n")
}

func tryBuild(t *testing.T, listing, launchFile string, m *machines.Machine, n *tally) {
	text, err := os.ReadFile(listing)
	if err != nil {
		t.Fatal(err)
	}
	l, err := launch.Load(launchFile)
	if err != nil {
		t.Fatal(err)
	}
	try := trial{t, m, l}
	try.tryListing(string(text), n)
	try.tryListing(try.overcautious(string(text)), n)
}

func TestAdviceKeepsLaterKernelsCorrect(t *testing.T) {
	var n tally
	codetest.SomeLaterBuilds(t, func(t *testing.T, b codetest.Build, listing string) {
		tryBuild(t, listing, b.Launch(), builtin(t, b.Target), &n)
	})
	if t.Logf("%+v", n); n.notes == 0 {
		t.Error("there was no advice to follow")
	}
}

func TestAdviceKeepsKernelsCorrect(t *testing.T) {
	codetest.EachCorpus(t, func(t *testing.T, corpus codetest.Corpus) {
		if testing.Short() && corpus.Shared {
			t.Skip("runs the whole corpus")
		}
		n := tally{}
		for i, file := range corpus.Files(t, "kernels/*/*.s") {
			if corpus.Shared && !codetest.InSample(i) {
				continue
			}
			t.Run(filepath.Base(filepath.Dir(file))+"/"+filepath.Base(file), func(t *testing.T) {
				module, err := load.File(file, codetest.AnyArch)
				if err != nil {
					t.Fatal(err)
				}
				tryBuild(t, file, filepath.Join(filepath.Dir(file), "launch.toml"), codetest.Machine(t, module), &n)
			})
		}
		if t.Logf("%+v", n); n.notes == 0 {
			t.Error("there was no advice to follow")
		}
	})
}

// randomListing returns a program that ends, with waits at random. Most lack some.
func randomListing(seed uint64, arch isa.Arch) string {
	r := rand.New(rand.NewPCG(seed, 3))
	forms := []string{
		"v_add_f32 V, V, V", "v_add_f32 V, S, V", "v_mov_b32 V, 1", "s_mov_b32 S, S", "v_readfirstlane_b32 S, V",
		"buffer_load_dword V, off, s[0:3], 0", "buffer_load_dword V, off, s[0:3], S", "buffer_store_dword V, off, s[0:3], 0",
		"buffer_load_dwordx2 v[2:3], off, s[0:3], 0", "buffer_store_dwordx4 v[1:4], off, s[0:3], 0",
		"ds_read_b32 V, v9", "ds_read_b32 V, v9", "ds_write_b32 v9, V", "s_load_dword S, s[4:5], 0", "s_load_dword S, s[4:5], S",
		"v_cmp_lt_f32 vcc, V, V", "s_mov_b32 vcc_lo, S", "v_div_fmas_f32 V, V, V, V", "s_barrier",
		"s_mov_b32 m0, N\ns_movrels_b32 S, s10\ns_mov_b32 m0, -1",
		"s_waitcnt vmcnt(N)", "s_waitcnt vmcnt(0)", "s_waitcnt lgkmcnt(N)", "s_waitcnt lgkmcnt(0)", "s_waitcnt vmcnt(0) lgkmcnt(0)", "s_waitcnt vmcnt(N) expcnt(0)",
	}
	for _, later := range [...]struct{ op, form string }{
		{"ds_bpermute_b32", "ds_bpermute_b32 V, v9, V"},
		{"v_add_f16", "v_add_f32_dpp V, V, V row_shr:1"},
		{"v_add_f16", "v_mov_b32_sdwa V, V dst_sel:byte_1 dst_unused:unused_preserve"},
		{"s_set_gpr_idx_on", "s_set_gpr_idx_on N, 1\nv_mov_b32 V, v1\ns_set_gpr_idx_off\ns_mov_b32 m0, -1"},
		{"global_load_dword", "global_load_dword V, v[10:11], off"},
	} {
		if arch.Has(isa.MustOp(later.op)) {
			forms = append(forms, later.form)
		}
	}
	// Each # is a label, and a loop's counter and an if's mask are by depth.
	nests := []string{
		"s_cbranch_vccz #\n@#:", "v_cmp_lt_f32 vcc, V, V\ns_cbranch_vccnz #\n@#:", "s_cmp_eq_u32 S, 0\ns_cbranch_scc1 #\n@#:",
		"s_load_dword S, s[4:5], 0\ns_waitcnt lgkmcnt(0)\nv_cmp_lt_f32 vcc, V, V\ns_mov_b32 S, S\ns_cbranch_vccz #\n@#:",
		"s_mov_b32 C, 0\n#:\n@s_add_u32 C, C, 1\ns_cmp_lt_u32 C, 3\ns_cbranch_scc1 #",
		"v_cmp_lt_u32 vcc, 9, v0\ns_and_saveexec_b64 P, vcc\n@s_andn2_b64 exec, P, exec\n@s_mov_b64 exec, P",
	}
	var text bytes.Buffer
	var write func(form string, depth int)
	write = func(form string, depth int) {
		label := text.Len()
		for _, c := range form {
			switch c {
			case 'V':
				fmt.Fprint(&text, "v", 1+r.IntN(6))
			case 'S':
				fmt.Fprint(&text, "s", 10+r.IntN(4))
			case 'N':
				fmt.Fprint(&text, r.IntN(3))
			case 'C':
				fmt.Fprint(&text, "s", 20+depth)
			case 'P':
				fmt.Fprintf(&text, "s[%d:%d]", 24+2*depth, 25+2*depth)
			case '#':
				fmt.Fprint(&text, ".L", label)
			case '@':
				for range 2 + r.IntN(6) {
					if depth < 2 && r.IntN(7) == 0 {
						write(nests[r.IntN(len(nests))]+"\n", depth+1)
					} else {
						write(forms[r.IntN(len(forms))]+"\n", depth)
					}
				}
			default:
				text.WriteRune(c)
			}
		}
	}
	write("s_mov_b32 m0, -1\nv_mov_b32 v9, 0\nv_mov_b32 v10, 0\nv_mov_b32 v11, 0\n@@@s_endpgm\n", 0)
	return text.String()
}

// Each program is first mended by the lint's own cures, which the run then has to confirm.
func TestAdviceKeepsRandomProgramsCorrect(t *testing.T) {
	for _, chip := range []string{"pitcairn", "hawaii", "fiji", "vega64"} {
		t.Run(chip, func(t *testing.T) { tryRandomPrograms(t, builtin(t, chip), testenv.Trials(80)) })
	}
}

func tryRandomPrograms(t *testing.T, m *machines.Machine, programs int) {
	const mostRounds = 20
	try, edits := trial{T: t, machine: m}, 0
	for seed := range uint64(programs) {
		text := randomListing(seed, m.Arch)
		for range mostRounds {
			faults := try.faults(try.load(text))
			if len(faults) == 0 {
				break
			}
			text = follow(t, text, faults...)
		}
		try.requireCorrect(text)
		all, sets := try.edits(try.load(text))
		for _, tip := range all {
			try.requireNoFault(text, tip)
		}
		for _, set := range sets {
			try.requireCorrect(text, set...)
		}
		edits += len(all)
	}
	if t.Logf("%d edits", edits); edits < programs {
		t.Error("too few edits were tried")
	}
}
