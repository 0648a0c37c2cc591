package object

import (
	"bytes"
	"debug/elf"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/internal/testenv"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/load/internal/meta"
)

// sample is s_mov_b32 s0, 0x12345678; s_cbranch_scc0 to itself; s_endpgm.
var sample = []byte{0xff, 0x03, 0x80, 0xbe, 0x78, 0x56, 0x34, 0x12, 0xff, 0xff, 0x84, 0xbf, 0x00, 0x00, 0x81, 0xbf}

var gfx6 = meta.Choice{Archs: []isa.Arch{isa.GFX6}}

func assemble(t *testing.T, source []byte, flags ...string) []byte {
	t.Helper()
	cmd := exec.Command(testenv.Tool(t, "llvm-mc-19"), append(flags, "-filetype=obj")...)
	var stderr strings.Builder
	cmd.Stdin, cmd.Stderr = bytes.NewReader(source), &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("llvm-mc: %v\n%s", err, &stderr)
	}
	return out
}

func mustRead(t *testing.T, file string) []byte {
	t.Helper()
	data, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestHexDumps(t *testing.T) {
	for kind, text := range map[string]string{
		"xxd":        "00000000: ff03 80be 7856 3412 ffff 84bf 0000 81bf  ....xV4.........\n",
		"xxd -g4":    "00000000: ff0380be 78563412 ffff84bf 000081bf  ....xV4.........\n",
		"xxd -p":     "ff0380be78563412ffff84bf000081bf\n",
		"hexdump -C": "00000000  ff 03 80 be 78 56 34 12  ff ff 84 bf 00 00 81 bf  |....xV4.........|\n00000010\n",
		"od -x":      "0000000 03ff be80 5678 1234 ffff bf84 0000 bf81\n0000020\n",
		"od -tx4":    "0000000 be8003ff 12345678 bf84ffff bf810000\n0000020\n",
		"od":         "0000000 001777 137200 053170 011064 177777 137604 000000 137601\n0000020\n",
		"dwords":     "BE8003FF 12345678\nBF84FFFF\nBF810000",
		"C":          "const uint32_t code[] = {\n 0xbe8003ffu, 0x12345678, // mov\n 0xbf84ffff, 0xbf810000,\n};\n",
		"llvm-mc":    "[0xff,0x03,0x80,0xbe,0x78,0x56,0x34,0x12]\n[0xff,0xff,0x84,0xbf]\n[0x00,0x00,0x81,0xbf]\n",
	} {
		if p, err := Hex(kind, text, gfx6); !IsHex(text) || err != nil || !bytes.Equal(p.bodies[0].bytes, sample) {
			t.Errorf("%s: detected %v, error %v", kind, IsHex(text), err)
		}
	}
	if _, err := Hex("gap", "00000000: ff03 80be 7856 3412\n00000020: 0000 81bf\n", gfx6); err == nil || !strings.Contains(err.Error(), "gap:2") {
		t.Errorf("a lost line gives %v", err)
	}
	if IsHex("s_endpgm\n") || IsHex("; 12345678\n") {
		t.Error("a listing passes for a dump")
	}
}

func TestRawCode(t *testing.T) {
	p, err := Raw("x", append(slices.Clone(sample), 0, 0, 0x80, 0xbf, 0, 0, 0, 0), gfx6)
	if err != nil {
		t.Fatal(err)
	}
	var text strings.Builder
	if err := p.Disassemble(&text); err != nil {
		t.Fatal(err)
	}
	code := p.Module.Kernels[0].Code
	if len(code) != 3 || code[1].Target != 1 || strings.Split(text.String(), "\n")[code[1].Line-1] != "\ts_cbranch_scc0 .LBB0_1" {
		t.Errorf("got %v in\n%s", code, &text)
	}
	for want, bad := range map[string][]byte{
		"at byte 0x0": sample[:6],
		"gfx8":        {0x02, 0x00, 0x06, 0xc0, 8, 0, 0, 0, 0, 0, 0x81, 0xbf},
		"leads to":    {0x10, 0, 0x82, 0xbf},
	} {
		if _, err := Raw("x", bad, gfx6); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestOtherChipsAreRefused(t *testing.T) {
	for chip, want := range map[string]string{"bonaire": "gfx7", "fiji": "gfx8", "gfx906": "gfx9", "gfx1030": "gfx10", "gfx1100": "gfx11"} {
		_, err := Read("x", assemble(t, []byte("s_endpgm"), "-triple=amdgcn-amd-amdhsa", "-mcpu="+chip), gfx6)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", chip, err)
		}
	}
}

func TestDisassemblyGivesTheSameBytes(t *testing.T) {
	for _, file := range slices.Concat(testenv.SharedGlob(t, "shaders/*.bin"), testenv.SharedGlob(t, "kernels/*/*.hsaco")) {
		text := func(object []byte) []byte {
			f, err := elf.NewFile(bytes.NewReader(object))
			if err != nil {
				t.Fatal(err)
			}
			code, _ := f.Section(".text").Data()
			return code
		}
		data, read := mustRead(t, file), Raw
		want := data
		if IsELF(data) {
			read, want = Read, text(data)
		}
		p, err := read(file, data, gfx6)
		if err != nil {
			t.Fatal(err)
		}
		var listing bytes.Buffer
		if err := p.Disassemble(&listing); err != nil {
			t.Fatal(err)
		}
		if got := text(assemble(t, listing.Bytes(), "-triple=amdgcn", "-mcpu=pitcairn")); !bytes.Equal(got, want) {
			t.Errorf("%s: llvm-mc gives other bytes", file)
		}
	}
}

func TestRelocationsGiveTheLinkersCode(t *testing.T) {
	file := testenv.Shared(t, "kernels/calls/hsa-pitcairn-O2")
	unlinked, err := Read("o", mustRead(t, file+".o"), gfx6)
	if err != nil {
		t.Fatal(err)
	}
	linked, err := Read("hsaco", mustRead(t, file+".hsaco"), gfx6)
	if err != nil {
		t.Fatal(err)
	}
	for i, b := range linked.bodies {
		if a := unlinked.bodies[i]; !bytes.Equal(a.bytes, b.bytes) || a.Declared != b.Declared {
			t.Errorf("%s differs", b.Name)
		}
	}
}

func TestDamagedObjects(t *testing.T) {
	data := mustRead(t, "testdata/calls.o")
	for at := range data {
		if _, err := Read("x", data[:at], gfx6); err == nil {
			t.Errorf("the first %d bytes pass for an object", at)
		}
		damaged := slices.Clone(data)
		damaged[at] ^= 0xdd
		if p, err := Read("x", damaged, gfx6); err == nil && len(p.Module.Kernels) == 0 {
			t.Errorf("damage at %d gives neither code nor an error", at)
		}
	}
}

func TestRepeatPastTheLimitIsRefused(t *testing.T) {
	_, err := Hex("x", "0000000 0000 bf80 0000 bf80\n*\n0f00000\n", gfx6)
	if err == nil || !strings.Contains(err.Error(), "limit of 1 MiB") {
		t.Errorf("got %v", err)
	}
}

func FuzzMachineCode(f *testing.F) {
	f.Add(sample)
	f.Add([]byte("0000000 03ff be80 5678 1234\n*\n0000020\n"))
	if data, err := os.ReadFile("testdata/calls.o"); err == nil {
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, read := range []func(string, []byte, meta.Choice) (*Program, error){Read, Raw,
			func(name string, data []byte, c meta.Choice) (*Program, error) { return Hex(name, string(data), c) }} {
			if p, err := read("x", data, gfx6); err == nil {
				if err := p.Disassemble(new(bytes.Buffer)); err != nil {
					t.Fatal(err)
				}
			}
		}
	})
}
