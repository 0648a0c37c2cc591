package sched

// The limits of a real pipe: a queue that stalls the issue when it is full, and
// the bytes that a compute unit can have in flight.

const (
	queueRing  = 64  // the deepest queue that a machine file admits
	windowRing = 512 // the most loads in flight, whatever their size
)

// A queue keeps the ticks at which its latest instructions leave it.
type queue struct {
	entered int
	leaves  [queueRing]int64
}

// enter adds an instruction that leaves at the given tick, and gives the tick from which it has room.
func (q *queue) enter(depth int, leaves int64) (room int64) {
	if q.entered >= depth {
		room = q.leaves[uint(q.entered-depth)%queueRing]
	}
	q.leaves[uint(q.entered)%queueRing] = leaves
	q.entered++
	return room
}

// A window holds the loads that are in flight, oldest first. They return in order.
// Their sizes are their ticks on the L2's bandwidth.
type window struct {
	first, end int
	size       int64
	opened     int64 // when the last load that has left the window returned
	loads      [windowRing]struct{ size, returns int64 }
}

func (w *window) reset() { w.first, w.end, w.size, w.opened = 0, 0, 0, 0 }

// roomFor gives the tick from which a load fits, and lets go of those that it waits for.
func (w *window) roomFor(size, most int64) int64 {
	for w.first < w.end && (w.size+size > most || w.end-w.first == windowRing) {
		oldest := &w.loads[uint(w.first)%windowRing]
		w.first, w.size, w.opened = w.first+1, w.size-oldest.size, max(w.opened, oldest.returns)
	}
	return w.opened
}

func (w *window) add(size, returns int64) {
	newest := &w.loads[uint(w.end)%windowRing]
	newest.size, newest.returns = size, returns
	w.end, w.size = w.end+1, w.size+size
}
