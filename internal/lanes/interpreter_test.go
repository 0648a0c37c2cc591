package lanes

import (
	"math/bits"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// assemble makes a compute kernel of instructions and labels, parted by ";" or by lines.
func assemble(tb testing.TB, text string) *kernel.Kernel {
	tb.Helper()
	k := &kernel.Kernel{Stage: kernel.Compute}
	labels := map[string]int{}
	var targets []string
	for line := range strings.SplitSeq(strings.ReplaceAll(text, "\n", ";"), ";") {
		line = strings.TrimSpace(line)
		if name, ok := strings.CutSuffix(line, ":"); ok {
			labels[name] = len(k.Code)
		} else if line != "" {
			in, target, err := isa.Parse(line, nil)
			if err != nil {
				tb.Fatalf("%s: %v", line, err)
			}
			k.Code = append(k.Code, kernel.Instruction{Inst: in, Text: line, Target: kernel.None})
			targets = append(targets, target)
		}
	}
	for i, target := range targets {
		if target != "" {
			k.Code[i].Target = int32(labels[target])
		}
	}
	if err := k.BuildGraph(); err != nil {
		tb.Fatal(err)
	}
	return k
}

// A wave runs the few opcodes that the generated programs use, lane by lane.
type wave struct {
	s   [128]uint32
	v   [16][64]uint32
	scc bool
}

func (w *wave) pair(r isa.Reg) uint64       { return uint64(w.s[r]) | uint64(w.s[r+1])<<32 }
func (w *wave) setPair(r isa.Reg, x uint64) { w.s[r], w.s[r+1] = uint32(x), uint32(x>>32) }

func (w *wave) read(in *isa.Inst, i, lane int) uint32 {
	switch src := in.Src[i]; {
	case src.Kind != isa.Register:
		c, _ := in.Constant(i)
		return uint32(c)
	case src.Reg.IsVGPR():
		return w.v[src.Reg-isa.V0][lane]
	default:
		return w.s[src.Reg]
	}
}

func (w *wave) readPair(in *isa.Inst, i int) uint64 {
	if c, ok := in.Constant(i); ok || in.Src[i].Kind == isa.NoOperand {
		return c
	}
	return w.pair(in.Src[i].Reg)
}

func one(b bool) uint32 {
	if b {
		return 1
	}
	return 0
}

func holds(c isa.Compare, a, b uint32) bool {
	x, y := int64(a), int64(b)
	if c.Type == isa.I32 {
		x, y = int64(int32(a)), int64(int32(b))
	}
	return c.Condition&isa.Less != 0 && x < y || c.Condition&isa.Equal != 0 && x == y || c.Condition&isa.Greater != 0 && x > y
}

// laneResult returns one lane's result and carry. For a scalar opcode, bit is SCC.
func laneResult(name string, a, b, c, bit uint32, lane int) (result, carry uint32) {
	sext24 := func(x uint32) uint32 { return uint32(int32(x<<8) >> 8) }
	below := uint64(1)<<lane - 1
	switch name[2:] {
	case "mov_b32":
		return a, bit
	case "add_u32", "add_i32":
		return bits.Add32(a, b, 0)
	case "addc_u32":
		return bits.Add32(a, b, bit)
	case "sub_u32", "sub_i32":
		return bits.Sub32(a, b, 0)
	case "mul_i32", "mul_lo_u32":
		return a * b, bit
	case "cselect_b32":
		return [2]uint32{b, a}[bit], bit
	case "cndmask_b32":
		return [2]uint32{a, b}[bit], bit
	case "and_b32":
		result = a & b
	case "or_b32":
		result = a | b
	case "xor_b32":
		result = a ^ b
	case "lshl_b32":
		result = a << (b & 31)
	case "lshr_b32":
		result = a >> (b & 31)
	case "ashr_i32":
		result = uint32(int32(a) >> (b & 31))
	case "min_u32":
		result = min(a, b)
	case "max_i32":
		result = uint32(max(int32(a), int32(b)))
	case "mul_hi_u32":
		result, _ = bits.Mul32(a, b)
	case "mad_u32_u24":
		result = a&0xffffff*(b&0xffffff) + c
	case "mad_i32_i24":
		result = sext24(a)*sext24(b) + c
	case "bfe_u32":
		result = a >> (b & 31) & (1<<(c&31) - 1)
	case "bfi_b32":
		result = a&b | ^a&c
	case "alignbit_b32":
		result = uint32((uint64(a)<<32 | uint64(b)) >> (c & 31))
	case "mbcnt_lo_u32_b32":
		result = uint32(bits.OnesCount32(a&uint32(below))) + b
	case "mbcnt_hi_u32_b32":
		result = uint32(bits.OnesCount32(a&uint32(below>>32))) + b
	default:
		panic("no semantics for " + name)
	}
	return result, one(result != 0)
}

// step runs an instruction, and reports whether it branches.
func (w *wave) step(in *isa.Inst) bool {
	name, exec := in.Op.String(), w.pair(isa.ExecLo)
	if in.Op.Has(isa.Branch) {
		switch name {
		case "s_cbranch_scc0", "s_cbranch_scc1":
			return w.scc == (name == "s_cbranch_scc1")
		case "s_cbranch_vccz", "s_cbranch_vccnz":
			return (w.pair(isa.VCCLo) == 0) == (name == "s_cbranch_vccz")
		case "s_cbranch_execz", "s_cbranch_execnz":
			return (exec == 0) == (name == "s_cbranch_execz")
		}
		return true
	}
	compare, compares := in.Op.Compare()
	switch {
	case in.Enc == isa.DS || in.Enc == isa.SOPP:
	case name == "v_readfirstlane_b32":
		w.s[in.Dst.Reg] = w.read(in, 0, bits.TrailingZeros64(exec)%64)
	case in.Enc.IsVALU():
		var out, carries uint64
		if in.Op.SrcType(2) == isa.LaneMask {
			carries = w.readPair(in, 2)
		}
		for rest := exec; rest != 0; rest &= rest - 1 {
			l := bits.TrailingZeros64(rest)
			a, b := w.read(in, 0, l), w.read(in, 1, l)
			if compares {
				out |= uint64(one(holds(compare, a, b))) << l
				continue
			}
			result, carry := laneResult(name, a, b, w.read(in, 2, l), uint32(carries>>l&1), l)
			w.v[in.Dst.Reg-isa.V0][l], out = result, out|uint64(carry)<<l
		}
		if in.SDst.Kind == isa.Register {
			w.setPair(in.SDst.Reg, out)
		}
		if compare.WritesExec {
			w.setPair(isa.ExecLo, out)
		}
	case compares:
		w.scc = holds(compare, w.read(in, 0, 0), w.read(in, 1, 0))
	case in.Dst.Count == 2:
		w.stepPair(in, name, exec)
	default:
		result, scc := laneResult(name, w.read(in, 0, 0), w.read(in, 1, 0), 0, one(w.scc), 0)
		w.s[in.Dst.Reg], w.scc = result, scc != 0
	}
	return false
}

func (w *wave) stepPair(in *isa.Inst, name string, exec uint64) {
	a, b := w.readPair(in, 0), w.readPair(in, 1)
	if in.Op.Has(isa.WritesExec) {
		b = exec
	}
	result := a
	switch name {
	case "s_and_b64", "s_and_saveexec_b64":
		result &= b
	case "s_or_b64", "s_or_saveexec_b64":
		result |= b
	case "s_xor_b64":
		result ^= b
	case "s_andn2_b64":
		result &^= b
	case "s_cselect_b64":
		result = [2]uint64{b, a}[one(w.scc)]
	}
	w.setPair(in.Dst.Reg, result)
	if in.Op.Has(isa.WritesExec) {
		w.setPair(in.Dst.Reg, exec)
		w.setPair(isa.ExecLo, result)
	}
	if in.Op.Has(isa.WritesSCC) {
		w.scc = result != 0
	}
}
