package sched

// The limits of a real pipe: a queue that stalls the issue when it is full, the bytes that
// a compute unit can have in flight, and a latency that grows with those bytes. The other
// units run the same code, so what one has in flight stands for the load on the whole chip.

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

// A window holds the loads that are in flight, oldest first. They leave it in order.
type window struct {
	first, end int
	burden           // the sum of all
	opened     int64 // when the latest load entered
	returns    [windowRing]int64
	loads      [windowRing]burden
}

// A burden is what some loads in flight weigh.
type burden struct {
	bytes int64
	delay int64 // in ticks, of a load that follows
}

func (w *window) reset() { w.first, w.end, w.burden, w.opened = 0, 0, burden{}, 0 }

// roomFor gives the first tick from now in which so many bytes fit, and lets go of the loads that are back by then.
func (w *window) roomFor(bytes, most, now int64) int64 {
	for w.opened = max(w.opened, now); w.first < w.end; w.first++ {
		oldest := uint(w.first) % windowRing
		if w.returns[oldest] > w.opened && w.bytes+bytes <= most && w.end-w.first < windowRing {
			break
		}
		w.bytes, w.delay = w.bytes-w.loads[oldest].bytes, w.delay-w.loads[oldest].delay
		w.opened = max(w.opened, w.returns[oldest])
	}
	return w.opened
}

func (w *window) add(l burden, returns int64) {
	newest := uint(w.end) % windowRing
	w.loads[newest], w.returns[newest] = l, returns
	w.end, w.bytes, w.delay = w.end+1, w.bytes+l.bytes, w.delay+l.delay
}
