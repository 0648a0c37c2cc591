package load_test

import (
	"bytes"
	"debug/elf"
	"os"
	"os/exec"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/internal/testenv"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/load"
)

// sameKernels compares all that figures come from. Literals may be addresses, which differ.
func sameKernels(t *testing.T, name string, listing, object *kernel.Module) {
	t.Helper()
	if len(listing.Kernels) != len(object.Kernels) {
		t.Fatalf("%s: %d kernels, want %d", name, len(object.Kernels), len(listing.Kernels))
	}
	for i, want := range listing.Kernels {
		got := object.Kernels[i]
		got.Declared.From = want.Declared.From
		if got.Name != want.Name || got.Stage != want.Stage || got.Address%32 != want.Address%32 || len(got.Marks) > len(want.Marks) {
			t.Errorf("%s: %s is a %s at %#x, want %s, %s, %#x", name, got.Name, got.Stage, got.Address, want.Name, want.Stage, want.Address)
		}
		if want.Stage != kernel.Function && (got.Declared != want.Declared || !reflect.DeepEqual(got.ABI, want.ABI)) {
			t.Errorf("%s: %s declares\n%+v %+v, want\n%+v %+v", name, got.Name, got.Declared, got.ABI, want.Declared, want.ABI)
		}
		if !slices.EqualFunc(got.Code, want.Code, func(a, b kernel.Instruction) bool {
			a.Literal = b.Literal
			return isa.Equivalent(&a.Inst, &b.Inst) && a.Offset == b.Offset && a.Target == b.Target
		}) || !slices.EqualFunc(got.Calls, want.Calls, func(a, b kernel.Call) bool { return a.Index == b.Index && a.Symbol == b.Symbol }) {
			t.Errorf("%s: the code or the calls of %s differ", name, got.Name)
		}
	}
}

func TestObjectsMatchTheirListings(t *testing.T) {
	for _, file := range slices.Concat(testenv.SharedGlob(t, "kernels/*/*.o"), testenv.SharedGlob(t, "kernels/*/*.hsaco")) {
		listing, err := load.File(file[:strings.LastIndexByte(file, '.')]+".s", load.Options{})
		if err != nil {
			t.Fatal(err)
		}
		object, err := load.File(file, load.Options{})
		if err != nil {
			t.Fatal(err)
		}
		sameKernels(t, file, listing, object)
	}
}

func TestAssembleAgainstLLVM(t *testing.T) {
	tool := testenv.Tool(t, "llvm-mc-19")
	for pattern, flags := range map[string][]string{
		"hsa-pitcairn-O2.s": {"-triple=amdgcn-amd-amdhsa", "-mcpu=pitcairn"},
		"mesa-verde-O1.s":   {"-triple=amdgcn-mesa-mesa3d", "-mcpu=verde"},
	} {
		for _, file := range testenv.SharedGlob(t, "kernels/*/"+pattern) {
			data, err := exec.Command(tool, append(flags, "-filetype=obj", file)...).Output()
			if err != nil {
				t.Fatalf("%s: %v", file, err)
			}
			source, _ := os.ReadFile(file)
			listing, err := load.Bytes(file, source, load.Options{})
			if err != nil {
				t.Fatal(err)
			}
			object, err := load.Bytes("object", data, load.Options{})
			if err != nil {
				t.Fatalf("%s: %v", file, err)
			}
			// llvm-mc reserves four SGPRs for VCC and flat scratch, and no directive for gfx6
			// can turn the second off. clang reserves only VCC, so it may need a block less.
			for i, k := range object.Kernels[:min(len(object.Kernels), len(listing.Kernels))] {
				if want := listing.Kernels[i]; k.Declared.AllocatedSGPRs == want.Declared.AllocatedSGPRs+8 &&
					want.Declared.SGPRs+4 > want.Declared.AllocatedSGPRs {
					k.Declared.AllocatedSGPRs, k.ABI.RSRC1 = want.Declared.AllocatedSGPRs, k.ABI.RSRC1-1<<6
				}
			}
			sameKernels(t, file, listing, object)
			f, _ := elf.NewFile(bytes.NewReader(data))
			if f.Section(".rela.text") != nil || f.Section(".rel.text") != nil || len(object.Kernels) > 1 {
				continue
			}
			want, _ := f.Section(".text").Data()
			if got, err := load.Assemble(file, source); !bytes.Equal(got, want[object.Kernels[0].Address:]) {
				t.Errorf("%s: other bytes than llvm-mc's (%v)", file, err)
			}
		}
	}
}

func TestRawCodeSurvivesARoundTrip(t *testing.T) {
	for _, file := range testenv.SharedGlob(t, "shaders/*.bin") {
		want, _ := os.ReadFile(file)
		var listing bytes.Buffer
		if err := load.Disassemble(&listing, file, want, load.Options{}); err != nil {
			t.Fatal(err)
		}
		if got, err := load.Assemble("listing", listing.Bytes()); !bytes.Equal(got, want) {
			t.Errorf("%s: %d bytes came back as %d others (%v)", file, len(want), len(got), err)
		}
	}
}
