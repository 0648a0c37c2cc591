package emu

// Moves between lanes that go through the LDS's crossbar, but not its memory.

import "github.com/gcnca/gcnca/isa"

func shareLaneMoves() table {
	return table{"ds_swizzle_b32": swizzle, "ds_bpermute_b32": pullLanes, "ds_permute_b32": pushLanes}
}

func (w *wave) finishLaneMove(in *op, exec uint64) {
	w.setResults(in.Dst.Reg, 1, exec)
	w.issue(LDSQueue, Counters{LGKM: 1})
}

func swizzle(w *wave, in *op) {
	const quadMode, laterModes = 0x8000, 0xc000
	exec, pattern := w.exec(), int(in.Imm)
	if pattern >= laterModes && w.run.rules.swizzleModes {
		w.fail(Unsupported, noLane, "the rotate or FFT mode of ds_swizzle_b32 is not simulated")
		return
	}
	var sources laneMap
	for lane := range lanesOf(exec) {
		sources[lane] = uint8(lane&32 | ((lane&pattern|pattern>>5)^pattern>>10)&31)
		if pattern&quadMode != 0 {
			sources[lane] = uint8(lane&^3 | pattern>>(lane&3*2)&3)
		}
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
