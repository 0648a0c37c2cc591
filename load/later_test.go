package load_test

import (
	"bytes"
	"debug/elf"
	"fmt"
	"os"
	"path/filepath"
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

var anyTarget = load.Options{Archs: isa.ArchSetOf(isa.Archs()...)}

func mustLoadAny(t *testing.T, name, content string) *kernel.Module {
	t.Helper()
	m, err := load.Bytes(name, []byte(content), anyTarget)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// note returns a module's remark on its target, and fails on any other diagnostic.
func note(t *testing.T, m *kernel.Module) (message string) {
	t.Helper()
	for _, d := range diagnostics(m) {
		if d.Code == "assumed-target" {
			message = d.Message
		} else if d.Code != "undeclared-function" {
			t.Errorf("unexpected %+v", d)
		}
	}
	return message
}

func textOf(t *testing.T, object string) []byte {
	t.Helper()
	f, err := elf.NewFile(strings.NewReader(object))
	if err != nil {
		t.Fatal(err)
	}
	text, _ := f.Section(".text").Data()
	return text
}

func TestLaterBuildsInEveryForm(t *testing.T) {
	counts := regexp.MustCompile(`NumSgprs: (\d+)\n; NumVgprs: (\d+)`)
	codetest.SomeLaterBuilds(t, func(t *testing.T, b codetest.Build, path string) {
		t.Parallel()
		text := readFile(t, path)
		listing := mustLoadAny(t, "k.s", text)
		expect(t, "target", listing.Target+note(t, listing), b.Target)
		for i, stated := range counts.FindAllStringSubmatch(text, -1) {
			k := listing.Kernels[i]
			expect(t, k.Name, fmt.Sprint(k.Declared.SGPRs, k.Declared.VGPRs), stated[1]+" "+stated[2])
		}
		file := filepath.Join(t.TempDir(), "k")
		runTool(t, "llvm-mc-22", text, "-triple=amdgcn-amd-amdhsa -filetype=obj -mcpu="+b.Target, "-o", file+".o")
		runTool(t, "ld.lld-22", "", "-shared -o", file+".hsaco", file+".o")
		for _, name := range []string{file + ".o", file + ".hsaco"} {
			object := mustLoadAny(t, name, readFile(t, name))
			expect(t, "object's target", object.Target+note(t, object), b.Target)
			sameKernels(t, name, listing, object)
		}
		want := textOf(t, readFile(t, file+".o"))
		if !strings.Contains(text, "@rel32") && !strings.Contains(text, "@gotpcrel") {
			got, _, err := load.AssembleWith("k.s", []byte(text), anyTarget)
			const nop = "\x00\x00\x80\xbf" // pads the end of the code
			if rest, same := bytes.CutPrefix(want, got); err != nil || !same || string(rest) != strings.Repeat(nop, len(rest)/4) {
				t.Errorf("the listing gives other bytes than with llvm-mc (%v)", err)
			}
		}
		if listing.Arch.HasEncoding(isa.SMEM) { // llvm-objdump reads nothing earlier
			dump := mustLoadAny(t, "k.txt", runTool(t, "llvm-objdump-22", "", "-d", file+".hsaco"))
			wantFit(t, note(t, dump), b.Target)
			sameCode(t, listing, dump)
		}
		if len(listing.Kernels) == 1 {
			raw := mustLoadAny(t, "k.bin", string(want))
			if listing.Arch.HasEncoding(isa.SMEM) {
				wantFit(t, note(t, raw), b.Target)
			}
			sameCode(t, listing, raw)
		}
	})
}

// wantFit checks that a note's "the code fits A, B to C" covers a target.
func wantFit(t *testing.T, note, target string) {
	t.Helper()
	_, fits, _ := strings.Cut(note, "the code fits ")
	if !slices.ContainsFunc(strings.Split(fits, ", "), func(run string) bool {
		first, last, _ := strings.Cut(run, " to ")
		return first == target || first < target && target <= last
	}) {
		t.Errorf("%q leaves out %s", note, target)
	}
}

// sameCode compares opcodes, branches and calls. A dump has padding after its functions.
func sameCode(t *testing.T, listing, dump *kernel.Module) {
	t.Helper()
	if len(dump.Kernels) != len(listing.Kernels) {
		t.Fatalf("%s has %d kernels, want %d", dump.Dialect, len(dump.Kernels), len(listing.Kernels))
	}
	for i, want := range listing.Kernels {
		got := dump.Kernels[i]
		if len(got.Code) < len(want.Code) || !slices.EqualFunc(got.Code[:len(want.Code)], want.Code, func(a, b kernel.Instruction) bool {
			return a.Op == b.Op && a.Offset == b.Offset && a.Target == b.Target
		}) || !slices.EqualFunc(got.Calls, want.Calls, func(a, b kernel.Call) bool { return a.Symbol == b.Symbol }) {
			t.Errorf("%s: the code or the calls of %s differ", dump.Dialect, want.Name)
		}
	}
}

func TestDescriptorsMatchThoseOfLLVM(t *testing.T) {
	for _, target := range []string{"gfx700", "gfx801", "gfx802", "gfx803", "gfx810:xnack-", "gfx900", "gfx900:xnack+", "gfx906:sramecc+:xnack-", "gfx90c", "gfx908"} {
		var text strings.Builder
		fmt.Fprintf(&text, ".amdgcn_target \"amdgcn-amd-amdhsa--%s\"\n", target)
		for n := range 4 * 8 {
			fmt.Fprintf(&text, lines(".text | .p2align 8 | .type k%[1]d,@function | k%[1]d: s_mov_b32 s%[2]d, 0 | s_endpgm | .size k%[1]d, 8 | .rodata | .p2align 6 | "+
				".amdhsa_kernel k%[1]d | .amdhsa_next_free_vgpr %[2]d | .amdhsa_next_free_sgpr .amdgcn.next_free_sgpr | .amdhsa_user_sgpr_queue_ptr 1 | "+
				".amdhsa_user_sgpr_flat_scratch_init 1 | .amdhsa_group_segment_fixed_size 600 | %[3]s | %[4]s | .end_amdhsa_kernel"),
				n, 8+n/4, []string{"", ".amdhsa_reserve_vcc 0"}[n&1], []string{"", ".amdhsa_reserve_flat_scratch 0"}[n>>1&1])
		}
		processor, features, _ := strings.Cut(target, ":")
		var attributes []string
		for feature := range strings.FieldsFuncSeq(features, func(r rune) bool { return r == ':' }) {
			attributes = append(attributes, "-mattr="+feature[len(feature)-1:]+feature[:len(feature)-1])
		}
		listing := mustLoadAny(t, "k.s", text.String())
		object := mustLoadAny(t, "k.o", runTool(t, "llvm-mc-22", text.String(), "-triple=amdgcn-amd-amdhsa -filetype=obj -mcpu="+processor, attributes...))
		expect(t, target+" features", fmt.Sprint(listing.Target, listing.XNACK, listing.SRAMECC), fmt.Sprint(object.Target, object.XNACK, object.SRAMECC))
		expect(t, target+" XNACK", listing.XNACK == kernel.Off, strings.Contains(target, "xnack-"))
		for i, k := range listing.Kernels {
			want := object.Kernels[i]
			expect(t, target+" "+k.Name, fmt.Sprint(k.Declared, k.ABI.RSRC1, k.Entry()), fmt.Sprint(want.Declared, want.ABI.RSRC1, want.Entry()))
		}
	}
}

func TestLDSOfOtherSystemsCountsInTheChipsBlocks(t *testing.T) {
	for _, flags := range []string{"-target amdgcn-- -mcpu=hawaii", "-target amdgcn-mesa-mesa3d -mcpu=fiji", "-target amdgcn-amd-amdpal -mcpu=gfx900"} {
		for _, form := range []string{"-S", "-c"} {
			m := mustLoadAny(t, "k", runTool(t, "clang-19", programSource, flags+" -O2 -x cl -nogpulib -o - -", form))
			shared := m.Kernels[slices.IndexFunc(m.Kernels, func(k *kernel.Kernel) bool { return k.Name == "shared" })]
			if lds := shared.Declared.LDSBytes; lds != 768 && lds != 1024 && !strings.Contains(flags, "pal") || m.Target == "" {
				t.Errorf("%s %s: %d bytes of LDS on %q", flags, form, lds, m.Target)
			}
		}
	}
}

func TestListingsOfLaterChips(t *testing.T) {
	for _, row := range index(t, "listings-later") {
		path := testenv.Shared(t, "listings-later", row["file"])
		if _, err := os.Stat(path); err != nil && strings.HasSuffix(row["dialect"], "-hand") {
			continue // listed, but not copied
		}
		t.Run(row["file"], func(t *testing.T) {
			m := mustLoadAny(t, path, readFile(t, path))
			expect(t, "dialect", m.Dialect, strings.TrimSuffix(strings.Replace(row["dialect"], "mesa-llvm", "mesa", 1), "-aco"))
			padding := 0 // between the functions of a dump: this index counts it, and that of CDNA does not
			for _, nops := range regexp.MustCompile(`s_endpgm.*\n(\s*s_nop 0 .*\n)+`).FindAllString(readFile(t, path), -1) {
				padding += strings.Count(nops, "s_nop")
			}
			expect(t, "counts", fmt.Sprint(len(m.Kernels), instructions(m)+padding), row["kernels"]+" "+row["instructions"])
			var vgprs, sgprs, lds []string
			for _, k := range m.Kernels {
				if d := k.Declared; d.VGPRs > 0 {
					if m.Dialect == "amd" || m.Dialect == "clrx" {
						d.SGPRs -= 2 // VCC
					}
					vgprs, sgprs, lds = append(vgprs, strconv.Itoa(d.VGPRs)), append(sgprs, strconv.Itoa(d.SGPRs)), append(lds, strconv.Itoa(d.LDSBytes))
				}
			}
			expect(t, "registers", strings.Join(vgprs, ",")+" "+strings.Join(sgprs, ","), row["vgprs"]+" "+row["sgprs"])
			if row["lds"] != "" {
				expect(t, "LDS", strings.Join(lds, ","), row["lds"])
			}
			target := row["target"]
			if len(target) == len("gfx7") {
				target += "00"
			}
			chosen := anyTarget
			chosen.Chip = target
			asChosen, err := load.File(path, chosen)
			if err != nil {
				t.Fatal(err)
			}
			want, _ := isa.LookupTarget(target)
			expect(t, "with the chip chosen", asChosen.Arch.String()+note(t, asChosen), want.Arch.String())
			if said := note(t, m); said != "" {
				wantFit(t, said, target)
			} else if m.Target != "" {
				expect(t, "named", m.Arch, want.Arch)
			}
		})
	}
}
