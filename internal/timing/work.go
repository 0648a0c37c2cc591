package timing

import (
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/model"
)

// Work is what a pass asks of the ports, callees included.
type Work struct {
	Pressure model.Pressure
	Classes  [isa.MaxClasses]ClassWork
	Executed float64 // instructions
	Bytes    float64 // moved by vector memory
}

// ClassWork is the work of the instructions of one cost class.
type ClassWork struct {
	Executions float64
	Cycles     float64 // on its port, or of its wave if it has none
	Port       model.Port
}

// WorkOf sums the work of a pass, for less than it takes to measure it.
func (f *Function) WorkOf(p *Pass) (w Work) {
	for b := range p.Blocks() {
		if b.Runs > 0 {
			w.add(f, b)
		}
	}
	return w
}

func (w *Work) add(f *Function, b BlockRun) {
	code, simds := f.listing.Kernel.Code, f.timer.machine.Unit.SIMDs
	w.Executed += b.Runs * float64(b.End-b.First)
	for i := b.First; i < b.End; i++ {
		op := &f.ops[i]
		w.Pressure.Add(op, b.Runs, simds)
		class := &w.Classes[code[i].Op.Class()]
		cycles := max(float64(op.Slot), float64(op.Pipe)*float64(simds))
		if op.Port == model.NoPort {
			cycles = float64(op.Hold)
		}
		class.Executions += b.Runs
		class.Cycles += b.Runs * cycles
		class.Port = op.Port
		if op.Port != model.VMEM {
			continue
		}
		if a := f.listing.accessAt(i); a != nil {
			w.Bytes += b.Runs * a.bytes(f.timer.model, &code[i].Inst)
		}
	}
	for _, c := range f.CallsIn(b.First, b.End) {
		w.merge(c.Callee.CallWork(), b.Runs)
	}
}

func (w *Work) merge(other *Work, times float64) {
	w.Pressure.Merge(&other.Pressure, times)
	w.Executed += times * other.Executed
	w.Bytes += times * other.Bytes
	for i, class := range other.Classes {
		if class.Executions > 0 {
			w.Classes[i].Executions += times * class.Executions
			w.Classes[i].Cycles += times * class.Cycles
			w.Classes[i].Port = class.Port
		}
	}
}

// Busiest gives the port with the most work, and its time.
func (w *Work) Busiest() (busiest model.Port, cycles float64) {
	for port, busy := range w.Pressure.All() {
		if busy > cycles {
			busiest, cycles = port, busy
		}
	}
	return busiest, cycles
}
