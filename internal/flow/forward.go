package flow

import "github.com/gcnca/gcnca/kernel"

// Forward solves a forward dataflow problem whose state is a small value, and then
// calls visit with the state before and after each reachable instruction, in code
// order. Join must be able to change a state only a few times.
func Forward[S comparable](k *kernel.Kernel, entry S, step func(i int, before S) S, join func(old, arriving S) S, visit func(i int, before, after S)) {
	if len(k.Blocks) == 0 {
		return
	}
	entries, reached, queued := make([]S, len(k.Blocks)), make([]bool, len(k.Blocks)), make([]bool, len(k.Blocks))
	entries[0], reached[0] = entry, true
	for queue := []int{0}; len(queue) > 0; queue = queue[1:] {
		block, state := &k.Blocks[queue[0]], entries[queue[0]]
		queued[queue[0]] = false
		for i := block.First; i < block.End; i++ {
			state = step(i, state)
		}
		for _, to := range block.Succs() {
			if to == kernel.None {
				continue
			}
			merged := state
			if reached[to] {
				if merged = join(entries[to], state); merged == entries[to] {
					continue
				}
			}
			entries[to], reached[to] = merged, true
			if !queued[to] {
				queued[to], queue = true, append(queue, to)
			}
		}
	}
	for b, state := range entries {
		for i := k.Blocks[b].First; i < k.Blocks[b].End && reached[b]; i++ {
			after := step(i, state)
			visit(i, state, after)
			state = after
		}
	}
}
