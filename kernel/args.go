package kernel

import (
	"slices"
	"strings"

	"github.com/gcnca/gcnca/isa"
)

// Hidden reports whether the driver supplies an argument.
func (a Arg) Hidden() bool { return strings.HasPrefix(a.Kind, "hidden_") }

// SourceArgs are what a compiler tells of a kernel's inputs, beyond its listing.
type SourceArgs struct {
	// Args are the kernel's explicit arguments, or a shader's push constants.
	Args []Arg
	// PushPointer is the SGPR with the low word of the push constants' address, or 0.
	// PushSGPRs gives the SGPR of each of their dwords that is passed in one, by offset.
	PushPointer int
	PushSGPRs   map[int]int
	Uniforms    []UniformBlock
}

// A UniformBlock is a buffer whose descriptor lies at a byte offset in a table.
type UniformBlock struct {
	Members    []Arg
	TableSGPR  int // holds the low word of the table's address
	Descriptor int
}

// HiddenArgs lists what a driver adds to explicit arguments that end at end.
func (k *Kernel) HiddenArgs(convention Convention, end int) (args []Arg) {
	triple := func(stem string, at, size int) {
		for i, axis := range []string{"_x", "_y", "_z"} {
			args = append(args, Arg{Kind: "hidden_" + stem + axis, Offset: at + i*size, Size: size})
		}
	}
	switch abi := &k.ABI; {
	case convention == Catalyst:
	case convention == OldMesa:
		triple("block_count", 0, 4)
		triple("grid_size", 12, 4)
		triple("group_size", 24, 4)
		fallthrough
	case convention == Mesa3D:
		end = (end + 3) &^ 3
		args = append(args, Arg{Kind: "hidden_grid_dims", Offset: end, Size: 4})
		triple("global_offset", end+4, 4)
	case len(abi.Args) > 0:
		return slices.DeleteFunc(slices.Clone(abi.Args), func(arg Arg) bool { return !arg.Hidden() })
	case abi.CodeObjectVersion >= 5:
		end = (end + 7) &^ 7
		triple("block_count", end, 4)
		triple("group_size", end+12, 2)
		triple("global_offset", end+40, 8)
		args = append(args, Arg{Kind: "hidden_grid_dims", Offset: end + 64, Size: 2})
		if k.Arch.HasEncoding(isa.FLAT) {
			args = append(args, Arg{Kind: "hidden_private_base", Offset: end + 192, Size: 4},
				Arg{Kind: "hidden_shared_base", Offset: end + 196, Size: 4}, Arg{Kind: "hidden_queue_ptr", Offset: end + 200, Size: 8})
		}
	default:
		triple("global_offset", (end+7)&^7, 8)
	}
	return args
}

// ExplicitArgs lists the arguments that a kernel's caller gives, as its source or else its metadata has them.
func (k *Kernel) ExplicitArgs() []Arg {
	if k.SourceArgs.Args != nil {
		return k.SourceArgs.Args
	}
	return slices.DeleteFunc(slices.Clone(k.ABI.Args), Arg.Hidden)
}
