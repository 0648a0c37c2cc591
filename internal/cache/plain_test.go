package cache_test

// A plain simulation of the caches, which shares nothing with the model: every line of every
// access of a run goes through lists that keep the lines in the order of their use.

import (
	"container/list"
	"slices"

	"github.com/gcnca/gcnca/internal/emu"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/machines"
)

// A request is an access by its pieces of pieceBytes, or with none a wait.
type request struct {
	pieces        []uint64
	loads, stores bool
}

const pieceBytes = 32

// A tracer keeps the requests of each wave of each group.
type tracer struct{ groups [][][]request }

func (t *tracer) Start(w *emu.Wave) {
	if w.InGroup == 0 {
		t.groups = append(t.groups, nil)
	}
	t.groups[len(t.groups)-1] = append(t.groups[len(t.groups)-1], nil)
}

func (t *tracer) End(*emu.Wave, bool) {}

func (t *tracer) Step(s *emu.Step) {
	requests, m := &t.groups[len(t.groups)-1][s.Wave.InGroup], &s.Memory
	if s.Waits && s.Wait.VM != emu.NoWait {
		*requests = append(*requests, request{})
	}
	if m.Space != emu.BufferSpace && m.Space != emu.GlobalSpace || m.Lanes == 0 {
		return
	}
	var pieces []uint64
	for lane := range isa.Lanes {
		if m.Lanes>>lane&1 != 0 {
			pieces = append(pieces, m.Address[lane]/pieceBytes, (m.Address[lane]+uint64(m.Bytes)-1)/pieceBytes)
		}
	}
	slices.Sort(pieces)
	*requests = append(*requests, request{slices.Clone(slices.Compact(pieces)), m.Loads, m.Stores})
}

// An lru is one cache. Unless it writes through, it allocates for a write without reading.
type lru struct {
	lineBytes, lines int
	writesThrough    bool
	next             *lru // nil for DRAM
	moved            *int // bytes to and from DRAM
	order            list.List
	places           map[uint64]*list.Element
}

type heldLine struct {
	address uint64
	dirty   bool
}

func (c *lru) pass(address uint64, write bool) {
	if c.next == nil {
		*c.moved += c.lineBytes
	} else {
		c.next.touch(address, write)
	}
}

func (c *lru) touch(address uint64, write bool) {
	address -= address % uint64(c.lineBytes)
	place := c.places[address]
	if place == nil && !write || write && c.writesThrough {
		c.pass(address, write)
	}
	if place == nil {
		place = c.order.PushFront(&heldLine{address: address})
		c.places[address] = place
	}
	c.order.MoveToFront(place)
	if write && !c.writesThrough {
		place.Value.(*heldLine).dirty = true
	}
	c.shrink(c.lines)
}

func (c *lru) shrink(lines int) {
	for c.order.Len() > lines {
		line := c.order.Remove(c.order.Back()).(*heldLine)
		if delete(c.places, line.address); line.dirty {
			c.pass(line.address, true)
		}
	}
}

// dramBytes replays a run. Each unit takes every nth group, and holds so many. Its waves take turns, each until its next wait.
func (t *tracer) dramBytes(m *machines.Machine, resident int) (moved int) {
	var all []*lru
	add := func(bytes, lineBytes int, next *lru) *lru {
		all = append(all, &lru{lineBytes: lineBytes, lines: bytes / lineBytes, next: next, moved: &moved, places: map[uint64]*list.Element{}})
		return all[len(all)-1]
	}
	var last *lru
	if m.Chip.LLCMiB > 0 {
		last = add(m.Chip.LLCMiB<<20, m.Cache.L2LineBytes, nil)
	}
	var dies, units []*lru
	for range m.Chip.Dies {
		dies = append(dies, add(m.Chip.L2KiB<<10/m.Chip.Dies, m.Cache.L2LineBytes, last))
	}
	for unit := range m.Chip.ComputeUnits {
		units = append(units, add(m.Cache.L1Bytes, m.Cache.LineBytes, dies[unit%len(dies)]))
		units[unit].writesThrough = true
	}
	slots := len(units) * resident
	running, next := make([][][]request, slots), make([]int, slots)
	for busy := true; busy; {
		busy = false
		for slot := range slots {
			if group := next[slot]*slots + slot; group < len(t.groups) && !slices.ContainsFunc(running[slot], func(r []request) bool { return len(r) > 0 }) {
				running[slot] = slices.Clone(t.groups[group])
				next[slot]++
			}
			for wave, requests := range running[slot] {
				busy = busy || len(requests) > 0
				running[slot][wave] = turn(units[slot%len(units)], requests)
			}
		}
	}
	for _, c := range slices.Backward(all) {
		c.shrink(0)
	}
	return moved
}

func turn(l1 *lru, requests []request) (rest []request) {
	for len(requests) > 0 && requests[0].pieces == nil {
		requests = requests[1:]
	}
	for ; len(requests) > 0 && requests[0].pieces != nil; requests = requests[1:] {
		r := requests[0]
		for _, piece := range r.pieces {
			if r.loads && r.stores { // L2 does the atomics
				l1.next.touch(piece*pieceBytes, false)
				l1.next.touch(piece*pieceBytes, true)
			} else {
				l1.touch(piece*pieceBytes, r.stores)
			}
		}
	}
	return requests
}
