// Package flow finds the facts of a kernel's code that hold on every machine:
// which registers are live, which instructions feed which, and what each wait
// covers. New prepares a kernel once; each analysis then runs alone, on demand.
// Every result is keyed by an instruction's index in the kernel's Code.
//
// The facts of a vector register are those of each lane: see masks.go.
package flow

import (
	"math/bits"
	"slices"

	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// Code is a kernel prepared for analysis. It keeps what its analyses share, so
// it is not safe for concurrent use.
type Code struct {
	Kernel *kernel.Kernel

	touches     []Touch
	touchStart  []int32
	calls       map[int]*footprint // by instruction
	indexing    map[int]indexing   // by instruction, for those that have any
	certain     isa.Regs           // what some instruction reads or writes for certain
	vectorFiles int                // 1 for the VGPRs, or 2 if some instruction may touch an AGPR
	order       []int32            // the reachable blocks, by Order

	masks    masks
	index    *touchIndex
	writes   *touchIndex
	liveness *Liveness
}

// A Role is the way in which an instruction touches a register.
type Role uint8

// The roles.
const (
	Read         Role = iota
	MayRead           // the tail of an image address, a relative source, an argument or a result
	PassOn            // keeps some bits or lanes of a register that it writes, and computes nothing from them
	Write             // replaces the value in every active lane
	PartialWrite      // may keep the old value, as v_writelane and s_cmov do
	MayWrite          // a relative destination, or what a callee changes
)

// Writes reports whether the role is any kind of write.
func (r Role) Writes() bool { return r >= Write }

// Certain reports whether the register is touched each time the instruction runs.
func (r Role) Certain() bool { return r != MayRead && r != MayWrite }

// A Touch is a register with its role.
type Touch uint16

const roleBits = 3

// Reg returns the register.
func (t Touch) Reg() isa.Reg { return isa.Reg(t >> roleBits) }

// Role returns the role.
func (t Touch) Role() Role { return Role(t & (1<<roleBits - 1)) }

// New prepares a kernel whose graph is built.
func New(k *kernel.Kernel) *Code {
	c := &Code{Kernel: k, vectorFiles: 1, order: make([]int32, len(k.Blocks))}
	reachable := 0
	for b := range k.Blocks {
		if place := k.Blocks[b].Order; place != kernel.None {
			c.order[place] = int32(b)
			reachable++
		}
	}
	c.order = c.order[:reachable]
	c.listTouches()
	c.followMasks()
	return c
}

// Touches returns the registers that an instruction touches, reads first.
func (c *Code) Touches(i int) []Touch { return c.touches[c.touchStart[i]:c.touchStart[i+1]] }

// Uses reports whether some instruction is certain to touch a register.
func (c *Code) Uses(r isa.Reg) bool { return c.certain.Has(r) }

func (c *Code) listTouches() {
	code := c.Kernel.Code
	c.touchStart = make([]int32, len(code)+1)
	c.touches = make([]Touch, 0, 6*len(code))
	var uses isa.Uses
	var hidden *hiddenOperands
	c.indexing = findIndexing(c.Kernel)
	for i := range code {
		in := &code[i]
		in.Uses(&uses)
		var mayWrite isa.Regs
		_, indexed := c.indexing[i]
		if indexed || in.Op.Has(isa.Call) || in.Op.Has(isa.IndirectJump) && in.Target == kernel.None {
			if hidden == nil {
				hidden, c.calls = newHiddenOperands(c), map[int]*footprint{}
			}
			hidden.add(i, &uses, &mayWrite)
		}
		if uses.Partial {
			c.appendPartial(&in.Inst, &uses, indexed)
		} else {
			c.appendTouches(&uses.Reads, Read)
			c.appendTouches(&uses.MayRead, MayRead)
			c.appendTouches(&uses.Writes, Write)
		}
		if hidden != nil {
			c.appendTouches(&mayWrite, MayWrite)
		}
		c.touchStart[i+1] = int32(len(c.touches))
	}
}

// appendPartial appends the touches of an instruction that may keep an old value.
func (c *Code) appendPartial(in *isa.Inst, uses *isa.Uses, indexed bool) {
	partial := uses.Writes
	var passed isa.Regs
	if in.KeepsDst() && !indexed {
		// The rest of the destination, and a carry, are written whole.
		kept := in.Dst.Reg + isa.Reg(in.Dst.Count) - 1
		partial = isa.Regs{}
		partial.Add(kept, 1)
		if !in.Op.Has(isa.ReadsDst) && !slices.ContainsFunc(in.Src[:], func(src isa.Operand) bool { return Names(src, kept) }) {
			passed = partial
		}
	}
	uses.Reads.Exclude(&passed)
	uses.Writes.Exclude(&partial)
	c.appendTouches(&uses.Reads, Read)
	c.appendTouches(&uses.MayRead, MayRead)
	c.appendTouches(&passed, PassOn)
	c.appendTouches(&uses.Writes, Write)
	c.appendTouches(&partial, PartialWrite)
}

// Names reports whether a register is among an operand's.
func Names(o isa.Operand, r isa.Reg) bool {
	return o.Kind == isa.Register && o.Reg <= r && r < o.Reg+isa.Reg(o.Count)
}

func (c *Code) appendTouches(set *isa.Regs, role Role) {
	for w, word := range set {
		if word == 0 {
			continue
		}
		if role.Certain() {
			c.certain[w] |= word
		}
		c.vectorFiles = max(c.vectorFiles, fileOf(isa.Reg(w*64))+1)
		for ; word != 0; word &= word - 1 {
			c.touches = append(c.touches, Touch((w*64+bits.TrailingZeros64(word))<<roleBits|int(role)))
		}
	}
}

// A site is an instruction's index with the role in which it touches some register.
type site int32

func (s site) index() int { return int(s >> roleBits) }
func (s site) role() Role { return Role(s & (1<<roleBits - 1)) }

// A touchIndex lists the sites of each register, in code order.
type touchIndex struct {
	start [isa.NumAllRegs + 1]int32
	sites []site
}

func (c *Code) newIndex(onlyWrites bool) *touchIndex {
	x := new(touchIndex)
	for _, t := range c.touches {
		if !onlyWrites || t.Role().Writes() {
			x.start[t.Reg()+1]++
		}
	}
	for r := range isa.NumAllRegs {
		x.start[r+1] += x.start[r]
	}
	x.sites = make([]site, x.start[isa.NumAllRegs])
	next := x.start
	for i := range c.Kernel.Code {
		for _, t := range c.Touches(i) {
			if !onlyWrites || t.Role().Writes() {
				x.sites[next[t.Reg()]] = site(i<<roleBits | int(t.Role()))
				next[t.Reg()]++
			}
		}
	}
	return x
}

// sitesOf returns the sites of a register in the whole kernel.
func (c *Code) sitesOf(r isa.Reg, onlyWrites bool) []site {
	x := &c.index
	if onlyWrites {
		x = &c.writes
	}
	if *x == nil {
		*x = c.newIndex(onlyWrites)
	}
	return (*x).sites[(*x).start[r]:(*x).start[r+1]]
}

// sitesIn returns the sites of a register in Code[first:end].
func (c *Code) sitesIn(r isa.Reg, first, end int) []site {
	return between(c.sitesOf(r, false), first, end)
}

func between(sites []site, first, end int) []site {
	from, _ := slices.BinarySearch(sites, site(first<<roleBits))
	sites = sites[from:]
	to, _ := slices.BinarySearch(sites, site(end<<roleBits))
	return sites[:to]
}

// solveForward visits dirty blocks in Order, and goes round each loop until its
// header is clean. A visit marks the successors whose state it changed.
func (c *Code) solveForward(dirty []bool, visit func(b int)) {
	k := c.Kernel
	for place := 0; place < len(c.order); {
		b := int(c.order[place])
		if dirty[b] {
			dirty[b] = false
			visit(b)
		}
		place++
		for l := k.Blocks[b].Loop; l != kernel.None; l = k.Loops[l].Parent {
			loop := &k.Loops[l]
			if loop.Blocks[len(loop.Blocks)-1] != b {
				break
			}
			if dirty[loop.Header] {
				place = k.Blocks[loop.Header].Order
				break
			}
		}
	}
}

// solveBackward visits every reachable block against Order, and again the
// predecessors of each block whose visit reports a change.
func (c *Code) solveBackward(visit func(b int) (changed bool)) {
	k := c.Kernel
	clean := make([]bool, len(k.Blocks))
	for place := len(c.order) - 1; place >= 0; {
		b := int(c.order[place])
		place--
		if clean[b] {
			continue
		}
		clean[b] = true
		if visit(b) {
			for _, pred := range k.Blocks[b].Preds {
				clean[pred] = false
				place = max(place, k.Blocks[pred].Order)
			}
		}
	}
}

// isBackEdge reports whether an edge goes to the header of a loop from inside it.
func (c *Code) isBackEdge(from, to int) bool {
	return c.Kernel.Blocks[to].Order <= c.Kernel.Blocks[from].Order
}
