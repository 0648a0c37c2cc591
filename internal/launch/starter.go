package launch

import (
	"cmp"
	"fmt"
	"io"
	"math/bits"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
	"github.com/gcnca/gcnca/internal/safetext"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// WriteStarter writes a launch file for one group of a kernel, for a user to edit.
// The writer keeps its own errors.
func WriteStarter(w io.Writer, k *kernel.Kernel) {
	size := cmp.Or(k.Declared.GroupShape, [3]int{min(cmp.Or(k.Declared.MaxGroupSize, isa.Lanes), isa.Lanes), 1, 1})
	name, _ := toml.Marshal(map[string]string{"kernel": k.Name}) // a string always encodes
	fmt.Fprintf(w, "version = %d\n%sgroups = [1, 1, 1]\ngroup_size = [%d, %d, %d]\n", Version, name, size[0], size[1], size[2])
	args := explicit(k)
	if len(args) == 0 {
		writeExamples(w, k, volume(size))
		return
	}
	fmt.Fprintln(w, "\n# The sizes and values below are guesses. A buffer also takes file = \"NAME.bin\" or")
	fmt.Fprintln(w, "# values = [...] for its contents, and expect in either form for its result.")
	end := 0
	for i, arg := range args {
		if !plainName(arg.Name) || slices.ContainsFunc(args[:i], func(a kernel.Arg) bool { return a.Name == arg.Name }) {
			arg.Name = fmt.Sprint("arg", i)
		}
		fmt.Fprintf(w, "\n[[arg]]%s\nname = \"%s\"\n", strings.TrimRight(" # "+safetext.Line(arg.Type), " #"), arg.Name)
		writeArg(w, arg, volume(size), i+1)
		// A target without metadata needs the alignment of what may be a structure.
		if t, _ := sourceType(arg.Type); arg.Kind == valueArgument && arg.Size > 1 && (t == "" || t == U8) {
			fmt.Fprintf(w, "align = %d\n", leastAlignment(end, arg.Offset))
		}
		end = arg.Offset + arg.Size
	}
}

// leastAlignment returns the smallest alignment that leads from end to offset.
func leastAlignment(end, offset int) int {
	return min(1<<min(bits.Len(uint(max(offset-end, 0))), 30), maxAlignment)
}

func writeArg(w io.Writer, arg kernel.Arg, items, seed int) {
	t, width := sourceType(arg.Type)
	if t == "" && arg.Kind == valueArgument && arg.Size == 8 { // most often a size, which two ones would make huge
		t = "u64"
	}
	t = cmp.Or(t, U32)
	switch arg.Kind {
	case LocalArgument:
		fmt.Fprintf(w, "local_bytes = %d\n", items*width*t.Size())
	case BufferArgument:
		fmt.Fprintf(w, "type = %q\ncount = %d\n", t, items*width)
		if t.float() {
			fmt.Fprintf(w, "random = { seed = %d, min = 0.0, max = 1.0 }\n", seed)
		} else {
			fmt.Fprintf(w, "random = { seed = %d, min = 0, max = %d }\n", seed, min(items, isa.Lanes)-1)
		}
	case "image":
		fmt.Fprintf(w, "descriptor = \"%[1]s\"\n\n[[image]]\nname = \"%[1]s\"\nformat = \"32_32_32_32_float\"\nsize = [%[2]d, %[2]d]\n", arg.Name, isa.Lanes)
	case "sampler":
		fmt.Fprintf(w, "descriptor = \"%[1]s\"\n\n[[sampler]]\nname = \"%[1]s\"\n", arg.Name)
	default:
		if arg.Size%t.Size() != 0 {
			t = U8
		}
		value := map[bool]string{true: "1.0", false: "1"}[t.float()]
		if count := min(arg.Size, MaxArgumentBytes) / t.Size(); count > 1 {
			value = "[" + strings.Repeat(value+", ", count-1) + value + "]"
		}
		fmt.Fprintf(w, "type = %q\nvalue = %s\n", t, value)
	}
}

// sourceType returns the element type and the width of an OpenCL type such as "float4*".
// The type is empty if the name is not a built-in one.
func sourceType(name string) (Type, int) {
	name = strings.TrimRight(name, "* ")
	scalar, width := strings.TrimRight(name, "0123456789"), 1
	if n := map[string]int{"2": 2, "3": 4, "4": 4, "8": 8, "16": 16}[name[len(scalar):]]; n > 0 {
		width = n
	}
	return map[string]Type{
		"char": "i8", "uchar": U8, "short": "i16", "ushort": "u16", "int": I32, "uint": U32,
		"long": "i64", "ulong": "u64", "half": "f16", "float": F32, "double": "f64",
	}[scalar], width
}

// writeExamples serves a kernel that declares no arguments.
func writeExamples(w io.Writer, k *kernel.Kernel, items int) {
	needs := findNeeds(k)
	switch k.ABI.Convention {
	case kernel.AMDHSA, kernel.Mesa3D, kernel.OldMesa:
		fmt.Fprint(w, argumentExamples)
	case kernel.Catalyst:
		// The convention leads to the buffers of an OpenCL kernel, but not to images.
		if fmt.Fprint(w, argumentExamples); needs.hasImage() {
			needs.write(w, k, items)
		}
	case kernel.Unstated:
		fmt.Fprint(w, "\n# The file names no convention. To give [[arg]] entries, set one:\n# abi = \"amdhsa\"\n")
		fallthrough
	default:
		needs.write(w, k, items)
	}
}

const argumentExamples = `
# The file does not list the arguments. For an OpenCL kernel, give each in order:
#
# [[arg]]
# name = "data"
# type = "f32"
# count = 64
#
# [[arg]]
# type = "i32"
# value = 64
`
