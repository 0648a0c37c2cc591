package kernel

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"strconv"
	"strings"
	"unicode"

	"github.com/gcnca/gcnca/isa"
)

// maxLoopDepth is how deeply loops may nest.
const maxLoopDepth = 256

// BuildGraph fills Blocks and Loops from Code, Labels and each branch's Target.
// It fails, with an *Error, if a Target is outside the code or loops nest more
// than 256 deep.
//
// No block is empty, so a kernel with no code has none. A call returns to the
// next instruction and does not end its block. An s_setpc_b64 is a jump if it
// has a Target, and else an exit. A fork goes both ways and its join falls
// through. Unreachable blocks keep their Taken and Next, but they are in no loop
// and in no block's Preds.
func (k *Kernel) BuildGraph() error {
	k.Blocks, k.Loops = nil, nil
	if len(k.Code) == 0 {
		return nil
	}
	if err := k.splitBlocks(); err != nil {
		return err
	}
	if err := k.findLoops(); err != nil {
		return err
	}
	k.linkPreds()
	k.nameLoops()
	return nil
}

// Succs returns the blocks that b leads to, the fall-through first. Either may
// be None, and they are never the same block.
func (b *Block) Succs() [2]int {
	if b.Taken == b.Next {
		return [2]int{b.Next, None}
	}
	return [2]int{b.Next, b.Taken}
}

// BlockAt returns the block that holds the instruction at an index in Code.
func (k *Kernel) BlockAt(index int) int {
	return sort.Search(len(k.Blocks), func(b int) bool { return k.Blocks[b].End > index })
}

// InLoop reports whether a block is in a loop, or in a loop inside that one.
func (k *Kernel) InLoop(block, loop int) bool {
	l := &k.Loops[loop]
	place := k.Blocks[block].Order - k.Blocks[l.Header].Order
	return place >= 0 && place < len(l.Blocks)
}

func (k *Kernel) splitBlocks() error {
	// starts[i] is first 1 where a block starts, and then that block's number.
	starts := make([]int32, len(k.Code)+1)
	starts[0] = 1
	for i := range k.Code {
		in := &k.Code[i]
		jumps, falls := in.ways()
		if jumps {
			if int(in.Target) > len(k.Code) {
				return k.errorAt(i, "the branch leaves the kernel's code")
			}
			starts[in.Target] = 1
		}
		if jumps || !falls {
			starts[i+1] = 1
		}
	}
	count := 0
	for _, mark := range starts[:len(k.Code)] {
		count += int(mark)
	}
	k.Blocks = make([]Block, 0, count)
	for i := range k.Code {
		if starts[i] != 0 {
			starts[i] = int32(len(k.Blocks))
			k.Blocks = append(k.Blocks, Block{First: i, Taken: None, Next: None, Loop: None, Order: None})
		}
		k.Blocks[len(k.Blocks)-1].End = i + 1
	}
	starts[len(k.Code)] = None
	for i := range k.Blocks {
		b := &k.Blocks[i]
		last := &k.Code[b.End-1]
		jumps, falls := last.ways()
		if jumps {
			b.Taken = int(starts[last.Target])
		}
		if falls {
			b.Next = int(starts[b.End])
		}
		b.Exits = (jumps && b.Taken == None) || (falls && b.Next == None) || (!jumps && !falls)
	}
	return nil
}

// ways reports whether control can go from in to its Target, and to the next instruction.
func (in *Instruction) ways() (jumps, falls bool) {
	if in.Op.Has(isa.EndsProgram) {
		return false, false
	}
	if !in.Op.Has(isa.Branch|isa.IndirectJump) || in.Op.Has(isa.Call) {
		return false, true
	}
	return in.Target >= 0, in.Op.Has(isa.Conditional)
}

func (k *Kernel) linkPreds() {
	counts := make([]int32, len(k.Blocks))
	edges := 0
	eachEdge := func(visit func(from, to int)) {
		for from := range k.Blocks {
			if b := &k.Blocks[from]; b.Order != None {
				for _, to := range b.Succs() {
					if to != None {
						visit(from, to)
					}
				}
			}
		}
	}
	eachEdge(func(_, to int) { counts[to]++; edges++ })
	store := make([]int, edges)
	for b, n := range counts {
		if n > 0 {
			k.Blocks[b].Preds, store = store[:0:n], store[n:]
		}
	}
	eachEdge(func(from, to int) { k.Blocks[to].Preds = append(k.Blocks[to].Preds, from) })
}

// nameLoops gives each loop a name of its own. Labels keep theirs ahead of the
// names that are made up.
func (k *Kernel) nameLoops() {
	used := make(map[string]bool, len(k.Loops))
	var unnamed []int
	for l := range k.Loops {
		name := k.headerLabel(l)
		k.Loops[l].Name = name
		if name == "" || used[name] {
			unnamed = append(unnamed, l)
		}
		used[name] = true
	}
	for _, l := range unnamed {
		loop := &k.Loops[l]
		first := k.Blocks[loop.Header].First
		name := cmp.Or(loop.Name, "loop") + "_" + strconv.Itoa(int(k.Code[first].Line))
		for used[name] {
			name += "_" + strconv.Itoa(first)
		}
		loop.Name, used[name] = name, true
	}
}

// headerLabel returns the header's label that a back edge names, else its last
// label, else "".
func (k *Kernel) headerLabel(loop int) string {
	header := k.Loops[loop].Header
	first := k.Blocks[header].First
	from := sort.Search(len(k.Labels), func(i int) bool { return k.Labels[i].Index >= first })
	to := sort.Search(len(k.Labels), func(i int) bool { return k.Labels[i].Index > first })
	labels := k.Labels[from:to]
	if len(labels) == 0 {
		return ""
	}
	for _, pred := range k.Blocks[header].Preds {
		if b := &k.Blocks[pred]; len(labels) > 1 && b.Taken == header && k.InLoop(pred, loop) {
			words := strings.FieldsFunc(k.Code[b.End-1].Text, func(r rune) bool { return unicode.IsSpace(r) || r == ',' })
			for _, label := range labels {
				if slices.Contains(words, label.Name) {
					return label.Name
				}
			}
			break
		}
	}
	return labels[len(labels)-1].Name
}

func (k *Kernel) errorAt(index int, format string, args ...any) error {
	err := &Error{Line: int(k.Code[index].Line), Column: int(k.Code[index].Column), Cause: fmt.Sprintf(format, args...)}
	if k.Module != nil {
		err.File = k.Module.File
	}
	return err
}
