package emu

import (
	"math/bits"
	"slices"

	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// returnAddress is where a function that is run by itself returns to.
const returnAddress = 0x7fff_0000_0000

func nothing(*wave, *op) {}

func end(w *wave, _ *op) { w.state = ended }

func control() table {
	t := table{
		"s_branch":         branchIf(func(*wave) bool { return true }),
		"s_cbranch_scc0":   branchIf(func(w *wave) bool { return !w.readSCC() }),
		"s_cbranch_scc1":   branchIf((*wave).readSCC),
		"s_cbranch_vccz":   branchIf(func(w *wave) bool { return w.sgpr64(isa.VCCLo) == 0 }),
		"s_cbranch_vccnz":  branchIf(func(w *wave) bool { return w.sgpr64(isa.VCCLo) != 0 }),
		"s_cbranch_execz":  branchIf(func(w *wave) bool { return w.exec() == 0 }),
		"s_cbranch_execnz": branchIf(func(w *wave) bool { return w.exec() != 0 }),
		"s_cbranch_g_fork": func(w *wave, in *op) { w.fork(w.scalar(in, 0, b64), w.scalar(in, 1, b64)) },
		"s_cbranch_i_fork": func(w *wave, in *op) {
			if w.hasTarget(in) {
				w.fork(w.scalar(in, 0, b64), w.fn.addressOf(int(in.Target)))
			}
		},
		"s_cbranch_join": join,

		"s_getpc_b64":       func(w *wave, in *op) { w.setSGPR64(in.Dst.Reg, w.fn.addressOf(w.pc)) },
		"s_setpc_b64":       func(w *wave, in *op) { w.jump(w.scalar(in, 0, b64)) },
		"s_rfe_b64":         func(w *wave, in *op) { w.jump(w.scalar(in, 0, b64)) },
		"s_rfe_restore_b64": func(w *wave, in *op) { w.jump(w.scalar(in, 0, b64)) },
		"s_swappc_b64":      func(w *wave, in *op) { w.call(in, w.scalar(in, 0, b64)) },
		"s_call_b64":        relativeCall,

		"s_endpgm":                 end,
		"s_endpgm_saved":           end,
		"s_endpgm_ordered_ps_done": end,
		"s_setkill":                becomeIfSet(ended),
		"s_sethalt":                becomeIfSet(halted),
		"s_trap":                   func(w *wave, in *op) { w.fail(Trap, noLane, "the wave ran s_trap %d", in.Imm&0xff) },
		"s_barrier":                barrier,
		"s_waitcnt":                waitcnt,
		"s_sendmsg":                sendMessage,
		"s_sendmsghalt":            func(w *wave, in *op) { sendMessage(w, in); w.state = halted },
		"s_ttracedata":             func(w *wave, _ *op) { w.sgpr(isa.M0) },

		"s_getreg_b32":       getHardwareRegister,
		"s_setreg_b32":       func(w *wave, in *op) { w.setHardwareRegister(in, uint32(w.scalar(in, 0, b32))) },
		"s_setreg_imm32_b32": func(w *wave, in *op) { w.setHardwareRegister(in, in.Literal) },
		"s_setvskip": func(w *wave, in *op) {
			skip := uint32(w.scalar(in, 0, b32) >> (w.scalar(in, 1, b32) & 31) & 1)
			w.mode = modeOf(w.mode.bits&^modeVSkip | skip*modeVSkip)
		},
	}
	// No debugger is attached, and there are no caches or clocks.
	for _, name := range []string{
		"s_cbranch_cdbgsys", "s_cbranch_cdbguser", "s_cbranch_cdbgsys_or_user", "s_cbranch_cdbgsys_and_user",
		"s_nop", "s_sleep", "s_wakeup", "s_setprio", "s_icache_inv", "s_incperflevel", "s_decperflevel", "v_nop", "v_clrexcp",
	} {
		t[name] = nothing
	}
	return t
}

func (w *wave) goTo(fn *function, index int) {
	w.fn, w.pc = fn, index
	if w.step != nil {
		w.step.Taken = true
	}
}

func (w *wave) hasTarget(in *op) bool {
	if in.Target == kernel.None {
		w.fail(WildJump, noLane, "the branch leaves %s", w.fn.Name)
	}
	return in.Target != kernel.None
}

func branchIf(condition func(w *wave) bool) handler {
	return func(w *wave, in *op) {
		if condition(w) && w.hasTarget(in) {
			w.goTo(w.fn, int(in.Target))
		}
	}
}

func (w *wave) jump(address uint64) {
	// Functions may share code, so a return goes to the one that called, and a jump stays in its own.
	if to, ok := w.run.returns[address]; ok {
		w.goTo(to.fn, to.index)
		return
	}
	if index, ok := indexAt(w.fn.Kernel, address); ok {
		w.goTo(w.fn, index)
		return
	}
	switch to, ok := w.run.locate(address); {
	case ok:
		w.goTo(to.fn, to.index)
	case address == w.fn.addressOf(len(w.fn.Code)) || address == returnAddress || w.run.hasNoLaunch():
		w.goTo(w.fn, len(w.fn.Code))
	default:
		w.fail(WildJump, noLane, "the jump goes to %#x, where the file has no instruction", address)
	}
}

// relativeCall goes where the loader found the target, since a label may lie in
// another function or another file.
func relativeCall(w *wave, in *op) {
	delta, _ := in.BranchDelta()
	address := w.fn.Address + uint64(in.Offset) + uint64(delta)
	i := slices.IndexFunc(w.fn.Calls, func(c kernel.Call) bool { return c.Index == w.pc-1 })
	switch {
	case in.Target != kernel.None:
		address = w.fn.addressOf(int(in.Target))
	case i >= 0 && w.fn.Calls[i].Callee != nil:
		address = w.fn.Calls[i].Callee.Address
	case i >= 0 && w.fn.Calls[i].Symbol != "":
		address = returnAddress // no code lies there
	}
	w.call(in, address)
}

func (w *wave) call(in *op, address uint64) {
	w.setSGPR64(in.Dst.Reg, w.fn.addressOf(w.pc))
	switch to, ok := w.run.locate(address); {
	case ok:
		w.run.returns[w.fn.addressOf(w.pc)] = location{w.fn, w.pc}
		w.goTo(to.fn, to.index)
	case w.run.launch.SkipMissingCalls:
		w.note("a call to code that is not in the file was skipped")
		if w.step != nil {
			w.step.SkippedCall = true
		}
	default:
		w.fail(WildJump, noLane, "the call goes to %#x, where the file has no instruction (skip_missing_calls in the launch file steps over it)", address)
	}
}

// The branch stack of fork and join lies in the first SGPRs, four to an entry:
// EXEC, then an address. Its depth is the top three bits of MODE.
const stackShift = 29

func (w *wave) stackDepth() uint32 { return w.mode.bits >> stackShift }

// fork runs the smaller side of a divergent branch first, and stacks the other.
func (w *wave) fork(mask, target uint64) {
	exec, next := w.exec(), w.fn.addressOf(w.pc)
	pass, rest := exec&mask, exec&^mask
	if pass != exec && rest != exec {
		if bits.OnesCount64(rest) < bits.OnesCount64(pass) {
			pass, rest, target, next = rest, pass, next, target
		}
		entry := isa.Reg(4 * w.stackDepth())
		w.setSGPR64(entry, rest)
		w.setSGPR64(entry+2, next)
		w.setSGPR64(isa.ExecLo, pass)
		w.mode = modeOf(w.mode.bits + 1<<stackShift)
	} else if pass != exec {
		return
	}
	if target != w.fn.addressOf(w.pc) {
		w.jump(target)
	}
}

func join(w *wave, in *op) {
	if uint32(w.scalar(in, 0, b32)) == w.stackDepth() {
		return
	}
	w.mode = modeOf(w.mode.bits - 1<<stackShift)
	entry := isa.Reg(4 * w.stackDepth())
	w.setSGPR64(isa.ExecLo, w.sgpr64(entry))
	w.jump(w.sgpr64(entry + 2))
}

func becomeIfSet(state waveState) handler {
	return func(w *wave, in *op) {
		if in.Imm&1 != 0 {
			w.state = state
		}
	}
}

func barrier(w *wave, _ *op) {
	w.state = atBarrier
	if w.step != nil {
		w.step.Barrier = true
	}
}

func waitcnt(w *wave, in *op) {
	if w.step == nil {
		return
	}
	w.step.Waits, w.step.Wait = true, w.run.rules.decodeWaits(in.Imm)
}

// decodeWaits reads the operand of s_waitcnt without package isa, so that the
// cross-check can catch a mistake there.
func (g *generation) decodeWaits(imm int32) Counters {
	count := func(field, full int32) int {
		if field >= full {
			return NoWait
		}
		return int(field)
	}
	if g.wideVMCount {
		return Counters{VM: count(imm&15|imm>>14&3<<4, 63), Exp: count(imm>>4&7, 7), LGKM: count(imm>>8&15, 15)}
	}
	return Counters{VM: count(imm&15, 15), Exp: count(imm>>4&7, 7), LGKM: count(imm>>8&31, 15)}
}

func sendMessage(w *wave, _ *op) {
	w.sgpr(isa.M0)
	w.issue(MessageQueue, Counters{LGKM: 1})
}

// The hardware registers that hold something here. The others read as zero.
const (
	hwMode       = 1
	hwStatus     = 2
	hwTrapStatus = 3
	hwApertures  = 15 // the top 16 bits of each
)

// hardwareField splits the immediate of s_getreg and s_setreg.
func hardwareField(in *op) (id int32, offset, mask uint32) {
	offset = uint32(in.Imm >> 6 & 31)
	return in.Imm & 63, offset, (2<<(in.Imm>>11&31) - 1) << offset
}

func getHardwareRegister(w *wave, in *op) {
	id, offset, mask := hardwareField(in)
	var value uint32
	switch id {
	case hwMode:
		value = w.mode.bits
	case hwTrapStatus:
		value = w.trapStatus
	case hwApertures:
		value = (sharedAperture>>48<<16 | privateAperture>>48) * bit[uint32](w.run.rules.hasApertureBases)
	case hwStatus:
		value = bit[uint32](w.scc) | bit[uint32](w.pair(isa.ExecLo) == 0)<<9 | bit[uint32](w.pair(isa.VCCLo) == 0)<<10
	}
	w.setSGPR(in.Dst.Reg, value&mask>>offset)
}

func (w *wave) setHardwareRegister(in *op, value uint32) {
	switch id, offset, mask := hardwareField(in); id {
	case hwMode:
		w.mode = modeOf(w.mode.bits&^mask | value<<offset&mask)
	case hwTrapStatus:
		w.trapStatus = w.trapStatus&^mask | value<<offset&mask
	}
}
