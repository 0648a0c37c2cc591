package emu

// The address space holds, from the bottom: the module's code and data; the
// tables and blocks that the driver would make, which 32-bit pointers must
// reach; the buffers, so far apart that no 32-bit index leads from one into
// another; and each wave's scratch.

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/gcnca/gcnca/internal/ieee"
	"github.com/gcnca/gcnca/internal/launch"
	"github.com/gcnca/gcnca/internal/rsrc"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

const (
	lowGap      = 1 << 16
	bufferGap   = 1 << 36
	scratchBase = 0x7000_0000_0000 // also what the loader gives SCRATCH_RSRC_DWORD0 and 1
	scratchGap  = 1 << 26          // between waves
	// callStack is the scratch that a lane gets beyond the declared, where the
	// code holds calls whose depth the compiler may not have known.
	callStack = 4096
)

// initialState is what the waves of a dispatch start from.
type initialState struct {
	scalarState
	system []systemValue // set for each wave, over the scalarState
	// flatScratch is where the chip itself puts the address of each wave's scratch.
	flatScratch kernel.Place
	registers   []launch.Register // the launch file's, set last
}

// A builder lays out memory and registers before a run.
type builder struct {
	*run
	k            *kernel.Kernel
	convention   kernel.Convention // the launch's, else the file's
	entry        kernel.Entry      // under that convention
	low, high    uint64            // the next free addresses
	addresses    map[*launch.Resource]uint64
	locals       []int  // the LDS address of each local argument
	arguments    []byte // nil until something needs them
	queueAddress uint64 // 0 until something points to it
}

func (r *run) setUp(k *kernel.Kernel) error {
	b := &builder{run: r, k: k, high: bufferGap, addresses: map[*launch.Resource]uint64{}}
	if r.hasNoLaunch() {
		size := cmp.Or(r.GroupSize, k.Declared.GroupShape, [3]int{isa.Lanes, 1, 1})
		r.launch = &launch.Launch{Groups: [3]int{1, 1, 1}, GroupSize: size, SkipMissingCalls: true}
		r.memory.pages, r.memory.seed = map[uint64]*[pageBytes]byte{}, r.Seed
		if slices.Min(size[:]) < 1 || slices.Max(size[:]) > launch.MaxGroupSize || r.launch.GroupItems() > launch.MaxGroupSize {
			return fmt.Errorf("a group must have from 1 to %d work-items", launch.MaxGroupSize)
		}
	} else if err := r.launch.Fit(k); err != nil {
		return err
	}
	b.convention = cmp.Or(r.launch.Convention, k.ABI.Convention)
	launched := *k
	launched.ABI.Convention = b.convention
	b.entry = launched.Entry()
	r.memoryUsed = r.launch.Bytes
	b.mapModule()
	b.mapResources()
	b.mapScratch()
	if err := b.sizeLDS(); err != nil {
		return err
	}
	b.setMode()
	b.checkSmallFloats()
	b.setDriverState()
	for _, register := range r.launch.Registers {
		if register.System == "" {
			register.Words = b.words(&register.Value, register.Count)
		}
		r.start.registers = append(r.start.registers, register)
		if register.First.IsVGPR() {
			r.writesUpTo(int(register.First-isa.V0) + register.Count)
		}
	}
	if b.low > math.MaxUint32 {
		return fmt.Errorf("the data of %s and its launch do not fit below 4 GiB", k.Name)
	}
	return nil
}

func alignUp[T int | uint64](x, unit T) T { return (x + unit - 1) / unit * unit }

func (b *builder) mapModule() {
	b.low = 1 << 24
	for _, k := range b.byAddress {
		b.low = max(b.low, (&function{Kernel: k}).addressOf(len(k.Code)))
	}
	if b.k.Module != nil {
		for _, segment := range b.k.Module.Data {
			b.memory.add(cmp.Or(segment.Name, "the module's data"), segment.Address, slices.Clone(segment.Bytes))
			b.low = max(b.low, segment.Address+uint64(len(segment.Bytes)))
		}
	}
}

// placeLow maps bytes where a 32-bit pointer reaches them.
func (b *builder) placeLow(name string, bytes []byte) uint64 {
	base := alignUp(b.low, lowGap) + lowGap
	b.low = base + uint64(len(bytes))
	b.memory.add(name, base, bytes)
	return base
}

func (b *builder) nextHigh() uint64 {
	b.high += bufferGap
	return b.high - bufferGap
}

func (b *builder) mapResources() {
	tables := map[*launch.Resource][]byte{}
	for _, r := range b.launch.Resources {
		bytes := slices.Clone(r.Data)
		switch {
		case r.Kind == launch.Sampler:
		case r.Kind == launch.Export:
			b.exports[r.Target] = &Output{r, bytes}
		case r.Kind == launch.Table:
			b.addresses[r], tables[r] = b.placeLow(r.Name, bytes), bytes
		case r.Low || b.convention == kernel.Catalyst:
			b.addresses[r] = b.placeLow(r.Name, bytes)
		default:
			b.addresses[r] = b.nextHigh()
			b.memory.add(r.Name, b.addresses[r], bytes)
		}
		if r.Kind == launch.Buffer || r.Kind == launch.Image {
			b.tally.Outputs = append(b.tally.Outputs, Output{r, bytes})
		}
	}
	for r, bytes := range tables {
		for _, entry := range r.Entries {
			copy(bytes[entry.Offset:], bytesOf(b.words(&entry.Value, entry.Dwords())...))
		}
	}
}

func bytesOf(words ...uint32) (bytes []byte) {
	for _, word := range words {
		bytes = binary.LittleEndian.AppendUint32(bytes, word)
	}
	return bytes
}

func pointerWords(address uint64) []uint32 { return []uint32{uint32(address), uint32(address >> 32)} }

// words returns a value of the launch file, for a place of count dwords.
func (b *builder) words(v *launch.Value, count int) []uint32 {
	switch r := v.Descriptor; {
	case v.Pointer != nil:
		return pointerWords(b.addresses[v.Pointer])[:count]
	case r == nil:
		return v.Words
	case r.Kind == launch.Image:
		return b.rules.imageDescriptor(b.addresses[r], r, b.convention)[:count]
	case r.Kind == launch.Sampler:
		return samplerDescriptor(&r.Sampling, b.convention == kernel.RADV)
	default:
		return b.rules.bufferDescriptor(b.addresses[r], uint32(len(r.Data)), r.Stride, r.Format)
	}
}

func (b *builder) scratchBytes() int {
	if b.launch.ScratchBytes != nil {
		return *b.launch.ScratchBytes
	}
	return min(b.k.Declared.ScratchBytes+pick(len(b.k.Calls) > 0, callStack, 0), launch.MaxScratchBytes)
}

func (b *builder) mapScratch() {
	for i := range b.launch.WavesPerGroup() {
		b.memory.add("the wave's scratch", scratchBase+uint64(i)*scratchGap, make([]byte, alignUp(b.scratchBytes(), 4)*isa.Lanes))
	}
}

// sizeLDS puts the local arguments after what the kernel declares.
func (b *builder) sizeLDS() error {
	const localAlignment = 16
	declared := b.k.Declared
	end := pick(declared.LDSIsLimit, 0, declared.LDSBytes)
	if b.launch.LDSBytes != nil {
		end = *b.launch.LDSBytes
	}
	b.locals = make([]int, len(b.launch.Args))
	for i, arg := range b.launch.Args {
		if arg.LocalBytes > 0 {
			b.locals[i] = alignUp(end, localAlignment)
			end = b.locals[i] + arg.LocalBytes
		}
	}
	if end > b.rules.ldsBytes {
		return fmt.Errorf("%s needs %d bytes of LDS, and the limit is %d", b.k.Name, end, b.rules.ldsBytes)
	}
	if declared.LDSIsLimit {
		end = max(end, min(declared.LDSBytes, b.rules.ldsBytes))
	}
	b.tally.LDSBytes, b.tally.ldsLimit = end, b.rules.ldsBytes
	if b.hasNoLaunch() || declared.LDSBytes == 0 && !b.k.ABI.HasRSRC2 && b.launch.LDSBytes == nil {
		end = b.rules.ldsBytes
	}
	b.lds = make([]byte, alignUp(end, b.rules.ldsGranule))
	return nil
}

// checkSmallFloats notes a buffer of 8-bit floats that the code will read as the other kind.
func (b *builder) checkSmallFloats() {
	for _, r := range b.launch.Resources {
		if f, _ := r.Type.Format(); f.Bits() != 8 || f == b.rules.fp8 || f == b.rules.bf8 {
			continue
		}
		for i := range b.k.Code {
			m, _ := b.k.Code[i].Matrix()
			c, _ := b.k.Code[i].Conversion()
			if slices.ContainsFunc([]isa.Element{m.AType, m.BType, c.From, c.To}, func(e isa.Element) bool { return e == isa.ElementFP8 || e == isa.ElementBF8 }) {
				message := fmt.Sprintf("%s is %s, but %s takes 8-bit floats as %s", r.Name, r.Type, b.k.Arch,
					pick(b.rules.fp8 == ieee.E4M3, "fp8 and bf8", "fp8_fnuz and bf8_fnuz"))
				b.tally.Notes = append(b.tally.Notes, Note{Line: int(b.k.Code[i].Line), Message: message, Count: 1})
				break
			}
		}
	}
}

var rsrc1HalfOverflow = rsrc.Field{Shift: 26, Bits: 1}

func (b *builder) setMode() {
	bits := uint32(b.entry.FloatMode) | modeDX10Clamp*bit[uint32](b.entry.DX10Clamp) | modeIEEE*bit[uint32](b.entry.IEEE)
	if b.k.ABI.HasRSRC1 {
		bits |= modeHalfOverflow * uint32(rsrc1HalfOverflow.Get(b.k.ABI.RSRC1))
	}
	if b.launch.Mode != nil {
		bits = uint32(*b.launch.Mode)
	}
	b.start.mode = modeOf(bits)
}

func (r *run) startWave(w *wave, entry *function, group, index int) {
	groups := r.launch.Groups
	w.Wave = Wave{
		Number: group*len(r.waves) + index, InGroup: index, Group: split(group, groups),
		Exec: 1<<min(r.launch.GroupItems()-index*isa.Lanes, isa.Lanes) - 1,
	}
	w.scalarState, w.state, w.spinsUntil = r.start.scalarState, running, 0
	w.fn, w.scales.loaded = entry, false
	if place := r.start.flatScratch; place.Given() {
		copy(w.s[place.Reg:], pointerWords(scratchBase+uint64(index)*scratchGap))
	}
	w.s[isa.ExecLo], w.s[isa.ExecHi] = uint32(w.Exec), uint32(w.Exec>>32)
	clear(w.v[:r.vgprs])
	if r.hasNoLaunch() && !entry.IsCompute() {
		for n := range isa.NumVGPRs {
			fill(&w.v[n], func(lane int) uint32 { return seeded(r.Seed, uint64((index*isa.NumVGPRs+n)*isa.Lanes+lane)) })
		}
	}
	for _, value := range r.start.system {
		w.receive(value)
	}
	for i := range r.start.registers {
		w.preset(&r.start.registers[i])
	}
	w.Exec &= w.pair(isa.ExecLo)
}

// split turns a position in a box, counted along x first, into coordinates.
func split(position int, box [3]int) [3]int {
	return [3]int{position % box[0], position / box[0] % box[1], position / box[0] / box[1]}
}

// receive puts a system value in its bits of a register, which it may share with others.
func (w *wave) receive(value systemValue) {
	mask := uint32(1<<value.Bits-1) << value.Shift
	insert := func(old uint32, lane int) uint32 {
		return old&^mask | w.systemValue(value.which, lane)<<value.Shift&mask
	}
	if r := value.Reg; r.IsVGPR() {
		v := &w.v[r-isa.V0]
		fill(v, func(lane int) uint32 { return insert(v[lane], lane) })
	} else {
		w.s[r] = insert(w.s[r], 0)
		w.unwritten &^= 1 << r
	}
}

// preset gives registers what the launch file says.
func (w *wave) preset(register *launch.Register) {
	first, words := register.First, register.Words
	for i := range register.Count {
		r := first + isa.Reg(i)
		switch w.unwritten &^= 1 << r; {
		case !r.IsVGPR() && register.System != "":
			w.s[r] = w.systemValue(register.System, 0)
		case !r.IsVGPR():
			w.s[r] = words[i]
		case register.System != "":
			fill(&w.v[r-isa.V0], func(lane int) uint32 { return w.systemValue(register.System, lane) })
		case len(words) == register.Count:
			broadcast(&w.v[r-isa.V0], words[i])
		default: // a value for each work-item, repeated as often as needed
			fill(&w.v[r-isa.V0], func(lane int) uint32 { return words[int(w.systemValue(launch.ItemIndex, lane))%len(words)] })
		}
	}
}

func (w *wave) systemValue(which launch.System, lane int) uint32 {
	l, item := w.run.launch, w.InGroup*isa.Lanes+lane
	switch which {
	case launch.GroupX, launch.GroupY, launch.GroupZ:
		return uint32(w.Group[which[len(which)-1]-'x'])
	case launch.LocalX, launch.LocalY, launch.LocalZ:
		return uint32(split(item, l.GroupSize)[which[len(which)-1]-'x'])
	case launch.ItemIndex:
		return uint32(w.Number/len(w.run.waves)*l.GroupItems() + item)
	case launch.MergedWaveInfo: // the lanes of each stage, the wave's place and the number of waves
		lanes := bits.OnesCount64(w.Exec)
		return uint32(lanes | lanes<<8 | w.InGroup<<24 | len(w.run.waves)<<28)
	case launch.GroupInfo: // the first wave's flag, the wave's place and the number of waves
		return bit[uint32](w.InGroup == 0)<<31 | uint32(w.InGroup<<6|len(w.run.waves))
	}
	return uint32(w.InGroup * scratchGap)
}
