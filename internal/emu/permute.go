package emu

// Moves between lanes that go through the LDS's crossbar, but not its memory.

import (
	"math/bits"

	"github.com/gcnca/gcnca/isa"
)

func shareLaneMoves() table {
	return table{"ds_swizzle_b32": swizzle, "ds_bpermute_b32": pullLanes, "ds_permute_b32": pushLanes}
}

func (w *wave) finishLaneMove(in *op, exec uint64) {
	w.setResults(in.Dst.Reg, 1, exec)
	w.issue(LDSQueue, Counters{LGKM: 1})
}

// swizzleSource gives the lane, of the same 32, from which a lane reads.
func (g *generation) swizzleSource(pattern, lane int) int {
	const quadMode, rotateMode, fftMode, rightward = 0x8000, 0xc000, 0xe000, 1 << 10
	switch mask := pattern & 31; {
	case pattern >= fftMode && g.swizzleModes:
		return int(bits.Reverse8(uint8(lane))>>3>>bits.OnesCount(uint(mask))) | lane&mask
	case pattern >= rotateMode && g.swizzleModes:
		return lane&mask | (lane+pattern>>5*pick(pattern&rightward != 0, -1, 1))&^mask
	case pattern >= quadMode:
		return lane&^3 | pattern>>(lane&3*2)&3
	}
	return (lane&pattern | pattern>>5) ^ pattern>>10
}

func swizzle(w *wave, in *op) {
	exec := w.exec()
	var sources laneMap
	for lane := range lanesOf(exec) {
		sources[lane] = uint8(lane&32 | w.run.rules.swizzleSource(int(in.Imm), lane)&31)
	}
	w.gatherLanes(&w.run.result[0], in.Src[0].Reg, exec, exec, &sources)
	w.finishLaneMove(in, exec)
}

// addressedLanes gives the lane that each lane's byte address names.
func (w *wave) addressedLanes(in *op, exec uint64) (lanes laneMap) {
	for lane, address := range w.vgpr(in.Src[0].Reg, exec) {
		lanes[lane] = uint8((address + uint32(in.Imm)) / 4 % isa.Lanes)
	}
	return lanes
}

func pullLanes(w *wave, in *op) {
	exec := w.exec()
	sources := w.addressedLanes(in, exec)
	w.gatherLanes(&w.run.result[0], in.Src[1].Reg, exec, exec, &sources)
	w.finishLaneMove(in, exec)
}

// pushLanes lets the highest lane win where several name one. The rest get zero.
func pushLanes(w *wave, in *op) {
	exec, result := w.exec(), &w.run.result[0]
	targets, data := w.addressedLanes(in, exec), w.vgpr(in.Src[1].Reg, exec)
	clear(result[:])
	for lane := range lanesOf(exec) {
		result[targets[lane]] = data[lane]
	}
	w.finishLaneMove(in, exec)
}
