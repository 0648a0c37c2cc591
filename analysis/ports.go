package analysis

import (
	"iter"
	"slices"

	"github.com/gcnca/gcnca/internal/words"
	"github.com/gcnca/gcnca/model"
)

// Ports is each port's busy time, in the unit of Region.Throughput.
type Ports struct {
	VALU   float64 `json:"valu"`
	SALU   float64 `json:"salu"`
	SMEM   float64 `json:"smem"`
	VMEM   float64 `json:"vmem"`
	LDS    float64 `json:"lds"`
	Export float64 `json:"export"`
	Branch float64 `json:"branch"`
	L2     float64 `json:"l2"`
	DRAM   float64 `json:"dram"`
	// Matrix is left out of the JSON where no matrix instruction runs.
	Matrix float64 `json:"matrix,omitempty"`
}

// fields gives the fields in the order of model.Port, from model.VALU on.
func (p *Ports) fields() [model.MaxPorts - model.VALU]*float64 {
	return [...]*float64{&p.VALU, &p.SALU, &p.SMEM, &p.VMEM, &p.LDS, &p.Export, &p.Branch, &p.L2, &p.DRAM, &p.Matrix}
}

// All yields every port by name, in the order of the fields.
func (p *Ports) All() iter.Seq[Share] {
	return func(yield func(Share) bool) {
		for i, busy := range p.fields() {
			if !yield(Share{(model.VALU + model.Port(i)).String(), *busy}) {
				return
			}
		}
	}
}

// Shares lists the first nine ports of All, which every machine has.
func (p *Ports) Shares() [9]Share { return [9]Share(slices.Collect(p.All())) }

func portsOf(pressure *model.Pressure) (p Ports) {
	for i, busy := range p.fields() {
		*busy = words.Round(pressure.Busy(model.VALU + model.Port(i)))
	}
	return p
}

func (p *Ports) add(q *Ports, times float64) {
	others := q.fields()
	for i, sum := range p.fields() {
		*sum = words.Round(*sum + times**others[i])
	}
}

// A portUse is the part of a cost that sets its ports' busy time.
type portUse struct {
	pipe, l2, dram, banks  float32
	slot, pairPort, matrix uint16
	category               model.Category
	port                   model.Port
}

// A portCache lets rows share their Ports.
type portCache struct {
	simds int
	all   map[portUse]*Ports
	// last holds the latest answer for each category, which is most often the next one too.
	last [model.NumCategories]struct {
		use   portUse
		ports *Ports
	}
}

func newPortCache(simds int) portCache { return portCache{simds: simds, all: map[portUse]*Ports{}} }

// of gives the busy times of one execution.
func (c *portCache) of(op *model.Cost) *Ports {
	use := portUse{op.Pipe, op.L2, op.DRAM, op.Banks, op.Slot, op.PairPort, op.Matrix.Cycles, op.Category, op.Port}
	last := &c.last[op.Category]
	if last.ports == nil || last.use != use {
		if last.use, last.ports = use, c.all[use]; last.ports == nil {
			last.ports = new(portsOf(op.Pressure(c.simds)))
			c.all[use] = last.ports
		}
	}
	return last.ports
}
