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

// A Starter is a launch of one group, for a user to edit.
type Starter struct {
	GroupSize [3]int
	Args      []Guess
	// Unlisted is set if the file does not list the arguments, which then begin as dwords.
	Unlisted bool

	kernel   *kernel.Kernel
	ldsBytes int // 0 leaves it to the kernel
}

// A Guess is an argument of a Starter.
type Guess struct {
	kernel.Arg
	Value int // of an integer, or of each in a vector or a structure

	element Type
	bytes   int // of a buffer or of local memory
}

// Starters returns first guesses at a launch, the likeliest first. There is at least one.
func Starters(k *kernel.Kernel) []Starter {
	base := Starter{kernel: k, GroupSize: usualGroup(k)}
	with := func(args []kernel.Arg) Starter {
		s := base
		for i, arg := range args {
			if !plainName(arg.Name) || slices.ContainsFunc(args[:i], func(a kernel.Arg) bool { return a.Name == arg.Name }) {
				arg.Name = fmt.Sprint("arg", i)
			}
			s.Args = append(s.Args, s.guess(arg))
		}
		return s
	}
	const mostDwords = 64
	size := k.ABI.KernargBytes
	if len(k.ABI.Args) > 0 || size <= 0 || size > 4*mostDwords || k.ABI.Convention != kernel.Mesa3D && k.ABI.Convention != kernel.AMDHSA {
		return []Starter{with(explicit(k))}
	}
	dwords := make([]kernel.Arg, size/4)
	for i := range dwords {
		dwords[i] = kernel.Arg{Kind: valueArgument, Offset: 4 * i, Size: 4}
	}
	base.Unlisted = true
	if k.ABI.Convention == kernel.Mesa3D && size > mesaTail { // the block may end with hidden arguments
		return []Starter{with(dwords[:len(dwords)-mesaTail/4]), with(dwords)}
	}
	return []Starter{with(dwords)}
}

// usualGroup gives one wave, or four to code that has a barrier or a second dimension.
func usualGroup(k *kernel.Kernel) [3]int {
	const side = 16
	most := min(cmp.Or(k.Declared.MaxGroupSize, side*side), side*side)
	switch {
	case k.Declared.GroupShape != [3]int{}:
		return k.Declared.GroupShape
	case k.ABI.HasRSRC2 && k.Entry().LocalID[1].Given() && most >= side:
		return [3]int{side, most / side, 1}
	case slices.ContainsFunc(k.Code, func(in kernel.Instruction) bool { return in.Op.Has(isa.Barrier) }):
		return [3]int{most, 1, 1}
	}
	return [3]int{min(most, isa.Lanes), 1, 1}
}

func (s *Starter) guess(arg kernel.Arg) Guess {
	t, width := sourceType(arg.Type)
	g := Guess{Arg: arg, Value: s.GroupSize[0], element: cmp.Or(t, U32)}
	switch {
	case arg.Kind != valueArgument:
		g.bytes = volume(s.GroupSize) * width * g.element.Size()
	case t == "" && arg.Size == 8: // most often a size, which two dwords would make huge
		g.element = "u64"
	case arg.Size%g.element.Size() != 0:
		g.element, g.Value = U8, 1
	case t == "" && arg.Size > 8:
		g.Value = 1
	}
	return g
}

// Integers returns the places of the arguments whose Value counts.
func (s *Starter) Integers() (places []int) {
	for i, arg := range s.Args {
		if arg.Kind == valueArgument && !arg.element.float() {
			places = append(places, i)
		}
	}
	return places
}

// JoinPointer makes a buffer of the dword at a place and the one before it, if
// they can be a pointer.
func (s *Starter) JoinPointer(high int) bool {
	if high < 1 || s.Args[high].Offset%8 != 4 {
		return false
	}
	low := s.Args[high-1].Arg
	low.Kind, low.Size = BufferArgument, 8
	s.Args = slices.Replace(slices.Clone(s.Args), high-1, high+1, s.guess(low))
	return true
}

// GrowBuffer gives the named buffer more bytes, and reports whether it could.
func (s *Starter) GrowBuffer(name string, bytes int) bool {
	i := slices.IndexFunc(s.Args, func(g Guess) bool { return g.Name == name && g.Kind == BufferArgument })
	if i < 0 || bytes <= s.Args[i].bytes {
		return false
	}
	s.Args[i].bytes = bytes
	return true
}

// GrowLDS doubles the local arguments, or with none states the bytes that a group
// needs. It reports whether that fits the limit.
func (s *Starter) GrowLDS(has, needs, limit int) bool {
	local := 0
	for _, arg := range s.Args {
		if arg.Kind == LocalArgument {
			local += arg.bytes
		}
	}
	if max(needs, has+local) > limit {
		return false
	}
	for i, arg := range s.Args {
		if arg.Kind == LocalArgument {
			s.Args[i].bytes *= 2
		}
	}
	if local == 0 {
		s.ldsBytes = needs
	}
	return true
}

// Write writes the launch file. The writer keeps its own errors.
func (s *Starter) Write(w io.Writer) {
	size := s.GroupSize
	name, _ := toml.Marshal(map[string]string{"kernel": s.kernel.Name}) // a string always encodes
	fmt.Fprintf(w, "version = %d\n%sgroups = [1, 1, 1]\ngroup_size = [%d, %d, %d]\n", Version, name, size[0], size[1], size[2])
	if s.ldsBytes > 0 {
		fmt.Fprintf(w, "lds_bytes = %d\n", s.ldsBytes)
	}
	if len(s.Args) == 0 {
		writeExamples(w, s.kernel, volume(size))
		return
	}
	if s.Unlisted {
		fmt.Fprintln(w, "\n# The file does not list the arguments. Each pointer that a trial run used is a")
		fmt.Fprintln(w, "# buffer here, and every other dword a u32, though it may be a float or local memory.")
	}
	fmt.Fprintln(w, "\n# The sizes and values below are guesses. A buffer also takes file = \"NAME.bin\" or")
	fmt.Fprintln(w, "# values = [...] for its contents, and expect in either form for its result.")
	end := 0
	for i, arg := range s.Args {
		fmt.Fprintf(w, "\n[[arg]]%s\nname = \"%s\"\n", strings.TrimRight(" # "+safetext.Line(arg.Type), " #"), arg.Name)
		arg.write(w, volume(size), i+1)
		// A target without metadata needs the alignment of what may be a structure.
		if t, _ := sourceType(arg.Type); arg.Kind == valueArgument && arg.Size > arg.element.Size() && (t == "" || t == U8) {
			fmt.Fprintf(w, "align = %d\n", leastAlignment(end, arg.Offset))
		}
		end = arg.Offset + arg.Size
	}
}

// leastAlignment returns the smallest alignment that leads from end to offset.
func leastAlignment(end, offset int) int {
	return min(1<<min(bits.Len(uint(max(offset-end, 0))), 30), maxAlignment)
}

func (g *Guess) write(w io.Writer, items, seed int) {
	switch t := g.element; g.Kind {
	case LocalArgument:
		fmt.Fprintf(w, "local_bytes = %d\n", g.bytes)
	case BufferArgument:
		fmt.Fprintf(w, "type = %q\ncount = %d\n", t, g.bytes/t.Size())
		if t.float() {
			fmt.Fprintf(w, "random = { seed = %d, min = 0.0, max = 1.0 }\n", seed)
		} else {
			fmt.Fprintf(w, "random = { seed = %d, min = 0, max = %d }\n", seed, min(items, isa.Lanes)-1)
		}
	case "image":
		fmt.Fprintf(w, "descriptor = \"%[1]s\"\n\n[[image]]\nname = \"%[1]s\"\nformat = \"32_32_32_32_float\"\nsize = [%[2]d, %[2]d]\n", g.Name, isa.Lanes)
	case "sampler":
		fmt.Fprintf(w, "descriptor = \"%[1]s\"\n\n[[sampler]]\nname = \"%[1]s\"\n", g.Name)
	default:
		value := "1.0"
		if _, most := t.bounds(); !t.float() {
			value = fmt.Sprint(min(int64(g.Value), most))
		}
		if count := min(g.Size, MaxArgumentBytes) / t.Size(); count > 1 {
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
