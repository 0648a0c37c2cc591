package kernel

import "slices"

// Loops are found in one depth-first walk, by the method of Wei, Mao, Zou and
// Chen. An edge to a block on the walk's current path makes that block a header.
// Each block keeps its innermost header, and each header the next one out, so a
// block's loops form a chain in the order of the path. When the walk learns that
// a block leads to a header still on the path, it merges that header into the
// block's chain. An edge into a loop whose header has left the path is a second
// entry, which makes the loop irreducible.
//
// A chain is never longer than the nesting, so the limit on nesting also bounds
// the work for each edge.

type walkNode struct {
	header      int32 // the innermost header other than the block itself, or None
	place       int32 // on the current path, from 1; 0 when off it
	nextEdge    uint8
	seen        bool
	isHeader    bool
	irreducible bool
}

type loopWalk struct {
	nodes     []walkNode
	postorder []int32
	tooDeep   int32 // a block found to be nested past the limit, or None
}

func (k *Kernel) findLoops() error {
	w := loopWalk{nodes: make([]walkNode, len(k.Blocks)), postorder: make([]int32, 0, len(k.Blocks)), tooDeep: None}
	w.run(k.Blocks)
	if w.tooDeep == None {
		k.orderBlocks(&w)
	}
	if w.tooDeep != None {
		first := k.Blocks[w.tooDeep].First
		k.Blocks, k.Loops = nil, nil
		return k.errorAt(first, "loops nest more than %d deep here, which is the limit", maxLoopDepth)
	}
	return nil
}

func (w *loopWalk) run(blocks []Block) {
	path := []int32{0}
	w.nodes[0] = walkNode{header: None, place: 1, seen: true}
	for len(path) > 0 && w.tooDeep == None {
		b := path[len(path)-1]
		node := &w.nodes[b]
		if node.nextEdge == 2 {
			node.place = 0
			path = path[:len(path)-1]
			w.postorder = append(w.postorder, b)
			if len(path) > 0 {
				w.merge(path[len(path)-1], node.header)
			}
			continue
		}
		// The branch goes first, so that the reverse postorder follows the code.
		to := int32(blocks[b].Succs()[1-node.nextEdge])
		node.nextEdge++
		switch {
		case to == None:
		case !w.nodes[to].seen:
			path = append(path, to)
			w.nodes[to] = walkNode{header: None, place: int32(len(path)), seen: true}
		case w.nodes[to].place > 0:
			w.nodes[to].isHeader = true
			w.merge(b, to)
		default:
			w.merge(b, w.enter(to))
		}
	}
}

// enter follows an edge to a finished block, and returns that block's innermost
// header on the path, or None.
func (w *loopWalk) enter(b int32) int32 {
	h := w.nodes[b].header
	for steps := 0; h != None && w.nodes[h].place == 0; steps++ {
		if steps > maxLoopDepth {
			w.tooDeep = b
			return None
		}
		w.nodes[h].irreducible = true
		h = w.nodes[h].header
	}
	return h
}

// merge weaves the chain that starts at header into the chain of b.
func (w *loopWalk) merge(b, header int32) {
	at := b
	for steps := 0; header != None && at != header; steps++ {
		if steps > 2*maxLoopDepth {
			w.tooDeep = b
			return
		}
		outer := w.nodes[at].header
		if outer == None || w.nodes[outer].place < w.nodes[header].place {
			w.nodes[at].header = header
			at, header = header, outer
		} else {
			at = outer
		}
	}
}

// orderBlocks makes the loops and sets each block's Order and Loop. It takes the
// blocks in reverse postorder, and a header reserves room for its whole loop.
func (k *Kernel) orderBlocks(w *loopWalk) {
	size := make([]int32, len(k.Blocks))
	loops := 0
	for _, b := range w.postorder {
		size[b]++
		if h := w.nodes[b].header; h != None {
			size[h] += size[b]
		}
		if w.nodes[b].isHeader {
			loops++
		}
	}
	order := make([]int, len(w.postorder))
	var topCursor int32
	for i := len(w.postorder) - 1; i >= 0; i-- {
		b := w.postorder[i]
		node := &w.nodes[b]
		cursor := &topCursor
		if node.header != None {
			cursor = &w.nodes[node.header].place // free now that the walk is over
		}
		k.Blocks[b].Order, order[*cursor] = int(*cursor), int(b)
		node.place = *cursor + 1
		*cursor += size[b]
	}
	k.Loops = slices.Grow(k.Loops, loops)
	for place, b := range order {
		node, block := &w.nodes[b], &k.Blocks[b]
		if node.header != None {
			block.Loop = k.Blocks[node.header].Loop
		}
		if !node.isHeader {
			continue
		}
		end := place + int(size[b])
		loop := Loop{Header: b, Parent: block.Loop, Depth: 1, Blocks: order[place:end:end], Irreducible: node.irreducible}
		if loop.Parent != None {
			loop.Depth += k.Loops[loop.Parent].Depth
		}
		if loop.Depth > maxLoopDepth {
			w.tooDeep = int32(b)
			return
		}
		block.Loop = len(k.Loops)
		k.Loops = append(k.Loops, loop)
	}
}
