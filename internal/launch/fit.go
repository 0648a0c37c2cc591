package launch

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"github.com/gcnca/gcnca/kernel"
)

// The kinds of explicit argument, as metadata names them.
const (
	BufferArgument = "global_buffer"
	LocalArgument  = "dynamic_shared_pointer"
	valueArgument  = "by_value"
)

// The sizes of what Mesa puts before the arguments in its old convention, and
// after them in both.
const (
	oldMesaHead = 36
	mesaTail    = 16
)

// maxAlignment is the most that an argument may ask for.
const maxAlignment = 4096

// Hidden reports whether the driver supplies an argument.
func Hidden(arg kernel.Arg) bool { return arg.Hidden() }

func explicit(k *kernel.Kernel) []kernel.Arg {
	return slices.DeleteFunc(slices.Clone(k.ABI.Args), Hidden)
}

func (a *Arg) kind() string {
	switch {
	case a.LocalBytes > 0:
		return LocalArgument
	case a.Bytes != nil:
		return valueArgument
	}
	return BufferArgument
}

// Layout returns the place of each explicit argument in the block of arguments,
// and where the last ends. Without metadata, places follow from the launch's types.
func (l *Launch) Layout(k *kernel.Kernel) (places []kernel.Arg, end int) {
	convention := cmp.Or(l.Convention, k.ABI.Convention)
	if convention == kernel.OldMesa {
		end = oldMesaHead
	}
	if places = explicit(k); len(places) > 0 {
		for _, place := range places {
			end = max(end, place.Offset+place.Size)
		}
		return places, end
	}
	start := end
	for _, arg := range l.Args {
		size := len(arg.Bytes)
		switch {
		case arg.Align == 0 && size == 3*cmp.Or(arg.Type, U32).Size():
			size = size / 3 * 4 // a vector of three takes the room of four
		case arg.Bytes == nil && (arg.LocalBytes > 0 || convention == kernel.Catalyst):
			size = 4
		case arg.Bytes == nil:
			size = 8
		}
		alignment := cmp.Or(arg.Align, 1<<bits.TrailingZeros(uint(size)))
		if convention == kernel.Catalyst {
			alignment = 16
		}
		end = start + (end-start+alignment-1)/alignment*alignment
		places = append(places, kernel.Arg{Name: arg.Name, Kind: arg.kind(), Offset: end, Size: size})
		end += size
	}
	return places, end
}

// Fit checks the launch against what a kernel declares. Its error is a *kernel.Error.
func (l *Launch) Fit(k *kernel.Kernel) error {
	declared := &k.Declared
	switch {
	case declared.GroupShape != [3]int{} && declared.GroupShape != l.GroupSize && k.ABI.Convention != kernel.Catalyst:
		return l.errorAt("group_size", "%s requires %v, not %v", k.Name, declared.GroupShape, l.GroupSize)
	case declared.MaxGroupSize > 0 && l.GroupItems() > declared.MaxGroupSize:
		return l.errorAt("group_size", "%s was compiled for at most %d work-items, not %d", k.Name, declared.MaxGroupSize, l.GroupItems())
	}
	places, end := l.Layout(k)
	last := "arg"
	if len(l.Args) > 0 {
		last = fmt.Sprint("arg.", min(len(places), len(l.Args)-1))
	}
	unsure := l.firstUnsure(places)
	switch convention := cmp.Or(l.Convention, k.ABI.Convention); {
	case len(l.Args) > 0 && (convention == kernel.Unstated || convention == kernel.RADV):
		err := l.errorAt("arg.0", "the file does not say how %s takes arguments", k.Name)
		err.Suggestion = `put abi = "amdhsa" at the top if s[4:5] points to them, "amdgcn" if s[0:1] does, or "catalyst" for AMD's compiler; ` +
			"a shader takes [[buffer]] and [[register]] instead, which simulate --init writes"
		return err
	case unsure >= 0 && convention != kernel.Catalyst && len(explicit(k)) == 0:
		err := l.errorAt(fmt.Sprint("arg.", unsure), "the place of argument %d depends on its alignment, which the file does not state", unsure+1)
		err.Suggestion = "set align to the size of the structure's widest member, or of the whole vector"
		return err
	case len(places) != len(l.Args) && (len(l.Args) > 0 || len(l.Registers) == 0):
		var names []string
		for _, place := range places {
			names = append(names, cmp.Or(place.Name, place.Type, place.Kind))
		}
		return l.errorAt(last, "%s takes %d arguments (%s), and the launch has %d", k.Name, len(places), strings.Join(names, ", "), len(l.Args))
	case end > MaxArgumentBytes:
		return l.errorAt(last, "the arguments take %d bytes, and the limit is %d", end, MaxArgumentBytes)
	case len(explicit(k)) == 0 && !fillsBlock(end, convention, &k.ABI):
		return l.errorAt(last, "these %d arguments take %d bytes, which does not fit the %d that %s declares with its hidden ones",
			len(l.Args), end, k.ABI.KernargBytes, k.Name)
	}
	for i := range l.Args {
		if err := l.fitArg(i, places[i]); err != nil {
			return err
		}
	}
	return nil
}

// firstUnsure returns the first argument that may be a structure and that a guess
// at its alignment has moved, or -1.
func (l *Launch) firstUnsure(places []kernel.Arg) int {
	for i := 1; i < min(len(places), len(l.Args)); i++ {
		arg := &l.Args[i]
		if arg.Bytes == nil || arg.Align != 0 || places[i].Offset == places[i-1].Offset+places[i-1].Size {
			continue
		}
		count := len(arg.Bytes) / arg.Type.Size()
		if count > 1 && (arg.Type == U8 || !slices.Contains([]int{2, 3, 4, 8, 16}, count)) {
			return i
		}
	}
	return -1
}

// fillsBlock reports whether explicit arguments that end at end agree with the
// size of the block, which is all that a kernel without metadata declares.
func fillsBlock(end int, convention kernel.Convention, abi *kernel.ABI) bool {
	switch spare := abi.KernargBytes - (end+3)/4*4; {
	case len(abi.Args) > 0: // only hidden ones
		return end <= abi.Args[0].Offset
	case abi.KernargBytes == 0:
		return true
	case convention == kernel.Mesa3D:
		return spare == 0 || spare == mesaTail
	}
	return end <= abi.KernargBytes
}

func (l *Launch) fitArg(i int, place kernel.Arg) error {
	arg, path := &l.Args[i], fmt.Sprint("arg.", i)
	words := map[string]string{BufferArgument: "a buffer", LocalArgument: "local memory (local_bytes)", valueArgument: "a value"}
	name := fmt.Sprintf("argument %d", i+1)
	if label := cmp.Or(place.Name, place.Type); label != "" {
		name += " (" + label + ")"
	}
	// A null pointer is given as a value, and so may be an argument of a kind not known here.
	null := place.Kind == BufferArgument && arg.Bytes != nil && slices.Max(arg.Bytes) == 0
	if words[place.Kind] != "" && place.Kind != arg.kind() && !null {
		return l.errorAt(path, "%s is %s, but the launch gives %s", name, words[place.Kind], words[arg.kind()])
	}
	if size := len(arg.Bytes); arg.Bytes != nil && size != place.Size && (size != 3*arg.Type.Size() || size/3*4 != place.Size) {
		return l.errorAt(path+".value", "%s has %d bytes, but the launch gives %d", name, place.Size, size)
	}
	return nil
}

// Comparable checks that the runs of two launches can be compared: they must share
// a buffer or an image by name, and what they share must agree in size. Its error is
// a *kernel.Error.
func (l *Launch) Comparable(other *Launch) error {
	shared, unshared := 0, 0
	for _, r := range l.Resources {
		i := slices.IndexFunc(other.Resources, func(o *Resource) bool { return o.Name == r.Name && o.Kind == r.Kind })
		switch {
		case r.Kind != Buffer && r.Kind != Image:
		case i < 0:
			unshared++
		case len(r.Data) != len(other.Resources[i].Data):
			err := other.errorAt("", "%s has %d bytes here and %d in %s", r.Name, len(other.Resources[i].Data), len(r.Data), l.File)
			err.Suggestion = "give both the same size, or different names to leave them out of the comparison"
			return err
		default:
			shared++
		}
	}
	if shared == 0 && unshared > 0 {
		return other.errorAt("", "no buffer or image has the name of one in %s, so nothing could be compared", l.File)
	}
	return nil
}
