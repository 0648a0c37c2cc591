package emu

// The global wave sync has 64 counters, each a barrier or a semaphore. A wave that
// must wait joins the counter's queue, which only its own group can empty here.

import "github.com/gcnca/gcnca/isa"

type syncCounter struct {
	count int
	queue []*wave
}

func (c *syncCounter) join(w *wave) { w.state, c.queue = queued, append(c.queue, w) }

func (c *syncCounter) release(waves int) {
	for _, w := range c.queue[:waves] {
		w.state = running
	}
	c.queue = c.queue[waves:]
}

// signal adds to a semaphore, and lets as many waves go on as it then allows.
func (c *syncCounter) signal(n int) {
	freed := min(c.count+n, len(c.queue))
	c.count += n - freed
	c.release(freed)
}

func globalSync() table {
	// The value is that of the first active lane.
	on := func(f func(c *syncCounter, w *wave, value int)) handler {
		return func(w *wave, in *op) {
			exec, value := w.exec(), 0
			for n := range 2 {
				if o := &in.Src[n]; isVector(o) {
					value = int(w.vgpr(o.Reg, exec&-exec)[firstLane(exec)] & 0xffff)
					w.readLate(1)
				}
			}
			counters := &w.run.syncCounters
			f(&counters[(w.sgpr(isa.M0)>>16+uint32(in.Imm))%uint32(len(counters))], w, value)
			w.run.changes++
			w.issue(GDSQueue, Counters{LGKM: 1, Exp: 1})
		}
	}
	return table{
		"ds_gws_init":             on(func(c *syncCounter, _ *wave, value int) { c.count = value }),
		"ds_gws_sema_v":           on(func(c *syncCounter, _ *wave, _ int) { c.signal(1) }),
		"ds_gws_sema_br":          on(func(c *syncCounter, _ *wave, value int) { c.signal(value) }),
		"ds_gws_sema_release_all": on(func(c *syncCounter, _ *wave, _ int) { c.release(len(c.queue)) }),
		"ds_gws_sema_p": on(func(c *syncCounter, w *wave, _ int) {
			c.join(w)
			c.signal(0)
		}),
		"ds_gws_barrier": on(func(c *syncCounter, w *wave, next int) {
			c.join(w)
			if c.count--; c.count < 0 {
				c.count = next
				c.release(len(c.queue))
			}
		}),
	}
}
