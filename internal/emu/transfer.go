package emu

// What the vector memory formats share: the way of data from and to the VGPRs.

import (
	"math"

	"github.com/gcnca/gcnca/internal/ieee"
	"github.com/gcnca/gcnca/internal/texel"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// A transfer is what a load or a store with no format moves for each lane.
type transfer struct {
	size, count int
	signed      bool
	half        part // of the VGPR, for d16
}

func (t transfer) widen(value uint64) uint32 {
	return uint32(pick(t.signed, signExtend(value, t.size), value))
}

// addTransfers adds the loads and stores that buffers and the flat formats have alike.
func addTransfers(t table, stem string, load, store func(transfer) handler) {
	for i, width := range []string{"dword", "dwordx2", "dwordx3", "dwordx4"} {
		t[stem+"_load_"+width], t[stem+"_store_"+width] = load(transfer{size: 4, count: i + 1}), store(transfer{size: 4, count: i + 1})
	}
	for suffix, half := range map[string]part{"": {}, "_d16": lowHalf, "_d16_hi": highHalf} {
		t[stem+"_load_ubyte"+suffix] = load(transfer{1, 1, false, half})
		t[stem+"_load_sbyte"+suffix] = load(transfer{1, 1, true, half})
		t[stem+pick(half.isWhole(), "_load_ushort", "_load_short")+suffix] = load(transfer{2, 1, false, half})
		if half != lowHalf {
			t[stem+"_store_byte"+suffix] = store(transfer{1, 1, false, half})
			t[stem+"_store_short"+suffix] = store(transfer{2, 1, false, half})
		}
	}
	t[stem+"_load_sshort"] = load(transfer{size: 2, count: 1, signed: true})
}

// issueVector ends a vector memory instruction.
func (w *wave) issueVector(in *op, stores bool) {
	switch {
	case w.step == nil:
	case in.Enc == isa.FLAT:
		w.issue(FlatQueue, Counters{VM: 1, LGKM: 1})
	default:
		w.issue(VectorQueue, Counters{VM: 1, Exp: int(bit[uint32](stores && w.run.rules.storesReadLate))})
	}
}

// deliver completes a load. Its results go to VGPRs, the last of them to a part
// of one, or else they go to the LDS.
func (w *wave) deliver(in *op, exec uint64, count int, last part) {
	if in.Has(isa.ToLDS) {
		w.eachLaneInLDS(in, exec, count, func(n, lane int, element []byte) { w.putInteger(element, uint64(w.run.result[n][lane])) })
	} else {
		w.setResults(in.Dst.Reg, count-1, exec)
		w.setLoadedPart(in.Dst.Reg+isa.Reg(count-1), exec, &w.run.result[count-1], last)
		w.setStatus(in, count, exec)
	}
	w.issueVector(in, false)
}

// setLoadedPart is setPart for a load, which under SRAM ECC can write only whole registers.
func (w *wave) setLoadedPart(r isa.Reg, lanes uint64, values *vec, p part) {
	ecc := w.run.rules.usualECC
	if module := w.fn.Module; module != nil {
		ecc = module.SRAMECC == kernel.On || ecc && module.SRAMECC != kernel.Off
	}
	p.kept = p.kept && !ecc
	w.setPart(r, lanes, values, p)
}

// eachLaneInLDS visits the dwords, from M0 and the offset, that the lds modifier stands for.
// A lane has room for one, or else for four.
func (w *wave) eachLaneInLDS(in *op, exec uint64, dwords int, visit func(n, lane int, element []byte)) {
	s, stride := share{wave: w, bytes: w.run.lds}, pick(dwords == 1, 4, 16)
	base := (w.sgpr(isa.M0)&w.run.rules.fillMask + uint32(in.Imm)) &^ 3
	for lane := range lanesOf(exec) {
		first := base + uint32(stride*lane)
		for n := range dwords {
			visit(n, lane, s.element(0, lane, first, uint64(4*n), 4))
		}
		if w.step != nil {
			m := &w.step.Memory
			if m.LDSEnd = uint64(first) + uint64(4*dwords); m.Loads {
				m.FillBytes, m.Second[lane] = 4*dwords, uint64(first)
			}
		}
	}
}

// setStatus accounts for the VGPR that tfe and lwe add after count results. The
// chip changes it only where a page or a mip level is missing, which none is here.
func (w *wave) setStatus(in *op, count int, exec uint64) {
	if in.Has(isa.TFE | isa.LWE) {
		w.target(in.Dst.Reg+isa.Reg(count), exec)
	}
}

// stored reads the count VGPRs that a store takes its data from.
func (w *wave) stored(in *op, count int, exec uint64) (data [4]*vec) {
	for i := range count {
		data[i] = w.vgpr(in.Src[1].Reg+isa.Reg(i), exec)
	}
	if w.run.rules.storesReadLate {
		w.readLate(count)
	}
	w.issueVector(in, true)
	return data
}

// A channelForm says how the channels of a format lie in VGPRs.
type channelForm uint8

const (
	fullChannels channelForm = iota
	halfChannels             // d16
	highChannel              // d16_hi, of which there is one
)

// channelsPerVGPR is 2 where d16 is packed.
func (w *wave) channelsPerVGPR(form channelForm) int {
	return pick(form != fullChannels && w.run.rules.packedD16, 2, 1)
}

// deliverChannels is deliver for results that came through a format.
func (w *wave) deliverChannels(in *op, exec uint64, count int, f texel.Format, form channelForm) {
	if form == fullChannels {
		w.deliver(in, exec, count, part{})
		return
	}
	per, results := w.channelsPerVGPR(form), &w.run.result
	for n := range count {
		to, at := &results[n/per], n%per*16
		fill(to, func(i int) uint32 { return to[i]&(1<<at-1) | narrowChannel(results[n][i], f)<<at })
	}
	var last part
	if count%2 == 1 && w.run.rules.d16KeepsHalf || form == highChannel {
		last = pick(form == highChannel, highHalf, lowHalf)
	}
	w.deliver(in, exec, (count+per-1)/per, last)
}

// storedChannels is stored for data that goes through a format.
func (w *wave) storedChannels(in *op, count int, exec uint64, f texel.Format, form channelForm) (channels [4]*vec) {
	per := w.channelsPerVGPR(form)
	data := w.stored(in, (count+per-1)/per, exec)
	if form == fullChannels {
		return data
	}
	for n := range count {
		from, at := data[n/per], pick(form == highChannel, 16, n%per*16)
		channels[n] = &w.run.result[n]
		fill(channels[n], func(i int) uint32 { return widenChannel(from[i]>>at, f) })
	}
	return channels
}

// narrowChannel saturates an integer, as Mesa expects. By AMD's RDNA manuals, a
// 32-bit float is truncated and other formats round to nearest.
func narrowChannel(x uint32, f texel.Format) uint32 {
	switch f.Number {
	case texel.Uint:
		return min(x, math.MaxUint16)
	case texel.Sint:
		return uint32(uint16(median(int32(x), math.MinInt16, math.MaxInt16)))
	}
	return ieee.Half.Round(float64(single(x)), pick(f.Number == texel.Float && f.ChannelBits() == 32, ieee.ToZero, ieee.Nearest))
}

func widenChannel(x uint32, f texel.Format) uint32 {
	switch f.Number {
	case texel.Uint:
		return uint32(u16(x))
	case texel.Sint:
		return uint32(i16(x))
	}
	return widenHalf(x)
}
