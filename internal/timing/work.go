package timing

import (
	"cmp"

	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/machines"
	"github.com/gcnca/gcnca/model"
)

// Work is what a pass asks of the ports, callees included.
type Work struct {
	Pressure model.Pressure
	Classes  [isa.MaxClasses]ClassWork
	Executed float64 // instructions
	Bytes    float64 // moved by vector memory
	Traffic  Traffic
	// Flight is the time that the loads take if their compute unit always has the most bytes in flight.
	Flight float64
	// Loaded and Stored are the bytes that the lanes ask for. An atomic counts as a load.
	Loaded, Stored float64
}

// ClassWork is the work of the instructions of one cost class.
type ClassWork struct {
	Executions float64
	Cycles     float64 // on its port, or of its wave if it has none
	Port       model.Port
}

// workOf sums the work of a pass.
func (f *Function) workOf(p *classPass) (w Work) {
	for b := range p.blocks() {
		if b.Runs > 0 {
			w.add(f, b)
		}
	}
	return w
}

func (w *Work) add(f *Function, b BlockRun) {
	code, simds := f.listing.Kernel.Code, f.timer.machine.Unit.SIMDs
	edits, kept := f.change.editsFrom(b.First), b.End-b.First
	for i := b.First; i < b.End; i++ {
		op, in := &f.ops[i], &code[i].Inst
		var access *Access
		if len(edits) > 0 && edits[0].Index == i {
			e := &edits[0]
			if edits = edits[1:]; e.Drop {
				kept--
				continue
			}
			in, access = &e.Inst, e.Access
		}
		w.Pressure.Add(op, b.Runs, simds)
		class := &w.Classes[in.Op.Class()]
		cycles := max(float64(op.Slot), float64(op.Matrix.Cycles), float64(op.Pipe)*float64(simds))
		if op.Port == model.NoPort {
			cycles = float64(op.Hold)
		}
		class.Executions += b.Runs
		class.Cycles += b.Runs * cycles
		class.Port = op.Port
		if op.Port != model.VMEM {
			continue
		}
		w.Flight += b.Runs * flightOf(op, f.timer.machine)
		if access = cmp.Or(access, f.listing.AccessAt(i)); access != nil {
			access.addTo(w, b.Runs, f.timer.model, in, f.listing.Level)
		}
	}
	w.Executed += b.Runs * float64(kept)
	for _, c := range f.CallsIn(b.First, b.End) {
		for _, target := range c.Targets {
			w.merge(&target.Function.called.work, b.Runs*target.Times)
		}
	}
}

// flightOf gives a load's part of Work.Flight, by Little's law.
func flightOf(c *model.Cost, m *machines.Machine) float64 {
	if c.Fetched == 0 || m.VMEM.InFlightBytes == 0 {
		return 0
	}
	share := min(float64(c.Fetched)/float64(m.VMEM.InFlightBytes), 1)
	return float64(m.Unit.SIMDs) * (share*float64(c.Latency) + (1-share)*m.Latency.Crowding*float64(c.L2))
}

func (w *Work) merge(other *Work, times float64) {
	w.Pressure.Merge(&other.Pressure, times)
	w.Executed += times * other.Executed
	w.Bytes, w.Flight = w.Bytes+times*other.Bytes, w.Flight+times*other.Flight
	w.Loaded, w.Stored = w.Loaded+times*other.Loaded, w.Stored+times*other.Stored
	w.Traffic.merge(&other.Traffic, times)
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
