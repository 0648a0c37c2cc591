package kernel

import "fmt"

// An Origin is where a line of hand-written assembly was written, before a macro,
// a repetition or an include brought it to its place in the file.
type Origin struct {
	Kind  string // what holds it, such as "the macro clear", "the .rept" or "the included file"
	File  string
	Line  int
	Outer *Origin // that of the use, if it too was brought there
}

// String returns a phrase such as "in the macro clear, at common.inc:12".
func (o *Origin) String() string { return fmt.Sprintf("in %s, at %s:%d", o.Kind, o.File, o.Line) }

// Origin returns where Code[index] was written, or nil if that is its own Line.
func (k *Kernel) Origin(index int) *Origin {
	if k.Module == nil {
		return nil
	}
	return k.Module.Origins[k.Address+uint64(k.Code[index].Offset)]
}
