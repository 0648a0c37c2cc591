package kernel

import (
	"cmp"
	"sort"
	"strconv"
	"strings"
)

// A Position is a line of the source from which code was compiled or expanded.
// The zero Position stands for code of no known line.
type Position struct {
	File string `json:"file"` // as the compiler was given it
	Line int    `json:"line"`
}

// IsZero reports whether p names no line.
func (p Position) IsZero() bool { return p.Line == 0 }

// String returns "blur.cl:14", or "" if p names no line.
func (p Position) String() string {
	if p.IsZero() {
		return ""
	}
	return p.File + ":" + strconv.Itoa(p.Line)
}

// Compare orders positions by file, and then by line.
func (p Position) Compare(q Position) int {
	return cmp.Or(cmp.Compare(p.File, q.File), cmp.Compare(p.Line, q.Line))
}

// Short is String without the file's folders.
func (p Position) Short() string {
	p.File = p.File[strings.LastIndexAny(p.File, `/\`)+1:]
	return p.String()
}

// Position returns the line that s names, if any.
func (s Source) Position() Position {
	if s.Line == 0 {
		return Position{}
	}
	return Position{s.File, s.Line}
}

// PositionAt returns the line that Code[index] came from.
func (k *Kernel) PositionAt(index int) Position {
	if n := k.sourcesUpTo(index); n > 0 {
		return k.Sources[n-1].Position()
	}
	return Position{}
}

// PositionNear is PositionAt, but gives code of no line, which compilers make when they
// merge or move code, the latest line before it, or else the first one after it.
func (k *Kernel) PositionNear(index int) Position {
	n := k.sourcesUpTo(index)
	for i := n - 1; i >= 0; i-- {
		if k.Sources[i].Line != 0 {
			return k.Sources[i].Position()
		}
	}
	for _, s := range k.Sources[n:] {
		if s.Line != 0 {
			return s.Position()
		}
	}
	return Position{}
}

// LoopPosition returns the line of Loops[loop]: that of its last branch back to the
// header, which compilers give the line of the loop's statement. Where the code
// runs on into the header, that holds the test.
func (k *Kernel) LoopPosition(loop int) Position {
	l := &k.Loops[loop]
	header := &k.Blocks[l.Header]
	last := header.First
	for _, pred := range header.Preds {
		if b := &k.Blocks[pred]; b.Order >= header.Order && b.Order < header.Order+len(l.Blocks) {
			last = b.End - 1
		}
	}
	if _, branches := k.Code[last].BranchDelta(); !branches {
		last = header.End - 1
	}
	return k.PositionNear(last)
}

func (k *Kernel) sourcesUpTo(index int) int {
	return sort.Search(len(k.Sources), func(i int) bool { return k.Sources[i].Index > index })
}
