// Package launch reads launch files: the TOML that says how to dispatch a
// kernel, what its memory and registers hold, and what it should produce.
package launch

import (
	"fmt"

	"github.com/gcnca/gcnca/internal/texel"
	"github.com/gcnca/gcnca/internal/tomlfile"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// Version is the newest version of the format.
const Version = 1

// The limits of a launch. Past one, it is refused before any data is made or read.
const (
	MaxBytes         = 1 << 30 // buffers, images, tables, exports and expected values together
	MaxGroups        = 1 << 24
	MaxGroupSize     = 1024
	MaxResources     = 512
	MaxLDSBytes      = 160 << 10 // on any chip
	MaxScratchBytes  = 1 << 17   // for each lane
	MaxArgumentBytes = 1 << 16
	MaxFileBytes     = 4 << 20 // of the launch file itself
)

// A Launch is a launch file, with its data loaded. A run does not change it.
type Launch struct {
	File                            string
	Kernel                          string // "" if the file names none
	Groups, GroupSize, GlobalOffset [3]int
	// These replace what the kernel declares, where they are set.
	Convention                   kernel.Convention
	LDSBytes, ScratchBytes, Mode *int
	SkipMissingCalls             bool

	Args      []Arg
	Resources []*Resource // the arguments' own buffers first
	Registers []Register
	// Attributes are the four channels of an attribute at three vertices, by index.
	Attributes map[int][3][4]uint32
	Bytes      int64    // what counts against MaxBytes
	Inputs     []string // the data files that were read

	lines tomlfile.Lines
}

// GroupCount returns the number of groups.
func (l *Launch) GroupCount() int { return volume(l.Groups) }

// GroupItems returns the number of work-items in a group.
func (l *Launch) GroupItems() int { return volume(l.GroupSize) }

// WavesPerGroup returns the number of waves in a group.
func (l *Launch) WavesPerGroup() int { return (l.GroupItems() + isa.Lanes - 1) / isa.Lanes }

func volume(box [3]int) int { return box[0] * box[1] * box[2] }

// A Kind is a kind of resource, named as its section is.
type Kind string

// The kinds of resource.
const (
	Buffer  Kind = "buffer"
	Image   Kind = "image"
	Sampler Kind = "sampler"
	Table   Kind = "table"
	Export  Kind = "export"
)

// A Shape is a kind of image, numbered as in a descriptor.
type Shape uint8

// The shapes.
const (
	Image1D Shape = iota + 8
	Image2D
	Image3D
	ImageCube
	Image1DArray
	Image2DArray
)

// A Resource is something named that a kernel reads or writes.
type Resource struct {
	Kind Kind
	Name string
	Type Type
	Data []byte // the contents at the start
	// Expect is nil if nothing is expected. With no Tolerance, the bits must match.
	Expect    []byte
	Tolerance *float64

	Format   texel.Format // of a buffer or an image
	Stride   int          // of a buffer
	Low      bool         // a 32-bit pointer leads to it
	Shape    Shape
	Size     [3]int // an image's width, height and slices
	Sampling Sampling
	Entries  []Entry // of a table
	Target   int     // of an export
}

// Sampling is a sampler's settings, numbered as in its descriptor.
type Sampling struct {
	Filter, Address, Compare, Border uint32
	Unnormalised                     bool
	Truncate                         *bool // nil leaves it to the convention
}

// A Value is what fills registers or a table's entry. One field is set.
type Value struct {
	Words      []uint32
	Pointer    *Resource
	Descriptor *Resource
}

// Dwords returns the value's full size.
func (v *Value) Dwords() int {
	switch {
	case v.Pointer != nil:
		return 2
	case v.Descriptor == nil:
		return len(v.Words)
	case v.Descriptor.Kind == Image:
		return 8
	}
	return 4
}

// An Entry is a value at a byte offset in a table.
type Entry struct {
	Offset int
	Value
}

// An Arg is a kernel argument: Bytes passed by value, LocalBytes of LDS, a
// Pointer to a resource, or a pointer to a Descriptor.
type Arg struct {
	Name       string
	Type       Type
	Bytes      []byte
	Align      int // of Bytes, or 0 if the launch does not say
	LocalBytes int
	Value
}

// A System value is one that differs between waves or lanes.
type System string

// The system values.
const (
	GroupX         System = "group_id_x"
	GroupY         System = "group_id_y"
	GroupZ         System = "group_id_z"
	GroupInfo      System = "group_info"
	MergedWaveInfo System = "merged_wave_info" // of two graphics stages that run as one program
	ScratchOffset  System = "scratch_offset"
	LocalX         System = "local_id_x"
	LocalY         System = "local_id_y"
	LocalZ         System = "local_id_z"
	ItemIndex      System = "item_index" // counts the work-items of the whole dispatch
)

// A Register gives Count registers their first contents: a System value, or a
// Value. A single VGPR may have many Words, which the work-items take in turn.
type Register struct {
	First  isa.Reg
	Count  int
	System System
	Value
}

// Export targets are numbered as in the exp instruction.
const (
	depthTarget   = 8
	NullTarget    = 9
	ExportTargets = 64
	// ExportBytes is what one work-item sends to one target: four channels.
	ExportBytes = 16
)

// ExportName returns a target's name in a listing.
func ExportName(target int) string {
	switch {
	case target < depthTarget:
		return fmt.Sprint("mrt", target)
	case target == depthTarget:
		return "mrtz"
	case target >= isa.FirstParameterTarget:
		return fmt.Sprint("param", target-isa.FirstParameterTarget)
	case target >= isa.FirstPositionTarget && target < isa.FirstPositionTarget+4:
		return fmt.Sprint("pos", target-isa.FirstPositionTarget)
	}
	return fmt.Sprint("target", target)
}
