package emu

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/internal/ieee"
	"github.com/gcnca/gcnca/isa"
)

// productText writes a product with A from v8, B from v16, the index or the scales
// in v24 and v25, and C and D from a0.
func productText(arch isa.Arch, op isa.Op, a, b isa.Element) string {
	in := isa.Inst{Arch: arch, Op: op}
	m, _ := in.Matrix()
	registers := func(file string, first, columns int, e isa.Element) string {
		return fmt.Sprintf("%s[%d:%d]", file, first, first+m.M*columns*m.Blocks*e.Bits()/(32*isa.Lanes)-1)
	}
	d := registers("a", 0, m.N, m.DType)
	text := fmt.Sprintf("%s: %s %s, %s, %s, %s", arch, in.Mnemonic(), d,
		registers("v", 8, pick(m.Sparse, m.K/2, m.K), a), registers("v", 16, m.K, b), pick(m.Sparse, "v24", d))
	if m.Scaled {
		text += ", v24, v25 op_sel:[1,0,0] op_sel_hi:[0,1,0]"
	}
	if m.AnyFormat {
		text += fmt.Sprintf(" cbsz:%d blgp:%d", a-isa.ElementFP8, b-isa.ElementFP8)
	}
	return text
}

func matricesOf(arch isa.Arch) map[isa.Op]isa.Matrix {
	all := map[isa.Op]isa.Matrix{}
	for op := range arch.Ops() {
		if m, ok := (&isa.Inst{Arch: arch, Op: op}).Matrix(); ok {
			all[op] = m
		}
	}
	return all
}

// A digest covers each setting, and in that each block: the places of A by rows,
// of B by columns and of D by rows. A place is a byte for the lane and two for the
// bit. A sparse A gives one place for each four values, and then that of their index.
func TestLayoutsAreThoseOfAMDsCalculator(t *testing.T) {
	want := map[string][]string{}
	for row := range strings.Lines(readTable(t, "testdata/matrix_layouts.tsv")) {
		if cells := strings.Split(strings.TrimSpace(row), "\t"); len(cells) == 4 {
			want[cells[0]+" "+cells[1]] = cells[2:]
		}
	}
	for _, arch := range []isa.Arch{isa.GFX908, isa.GFX90A, isa.GFX942} {
		for op, m := range matricesOf(arch) {
			text := productText(arch, op, m.AType, m.BType)
			name := arch.String() + " " + strings.Fields(text)[1]
			if want[name] == nil {
				t.Errorf("%s has no digest", name)
				continue
			}
			var bytes []byte
			for setting := range strings.FieldsSeq(want[name][0]) {
				modifiers := ""
				for i, key := range []string{"cbsz", "abid", "blgp"} {
					modifiers += pick(setting[i] == '0', "", fmt.Sprintf(" %s:0x%c", key, setting[i]))
				}
				in, _ := assemble(t, text+modifiers).Code[0].Matrix()
				bytes = appendPlaces(bytes, (&run{layouts: map[geometry]*layout{}}).layoutOf(geometryOf(&in)))
			}
			if got := fmt.Sprintf("%08x", crc32.ChecksumIEEE(bytes)); got != want[name][1] {
				t.Errorf("%s has the digest %s, not %s", name, got, want[name][1])
			}
		}
	}
}

func appendPlaces(bytes []byte, l *layout) []byte {
	for block := range l.blocks {
		add := func(step int, lists ...[]place) {
			count := len(lists[0]) / l.blocks
			for i := block * count; i < (block+1)*count; i += step {
				for _, list := range lists {
					bytes = binary.LittleEndian.AppendUint16(append(bytes, byte(list[i].lane)), list[i].bit)
				}
			}
		}
		if l.sparse {
			add(2, l.a, l.index)
		} else {
			add(1, l.a)
		}
		add(1, l.b)
		add(1, l.d)
	}
	return bytes
}

// The calculator stops at gfx942. These come from the tables of the CDNA 4 manual.
func TestLayoutsOfGFX950(t *testing.T) {
	for _, c := range []struct {
		op                    string
		element               isa.Element
		column, k, lane, vgpr int // of B
	}{
		{"v_mfma_f32_16x16x32_bf16", isa.ElementBF16, 3, 28, 51, 2},
		{"v_mfma_i32_16x16x64_i8", isa.ElementI8, 0, 44, 32, 3},
		{"v_mfma_i32_32x32x32_i8", isa.ElementI8, 17, 20, 49, 1},
		{"v_mfma_f32_32x32x64_f8f6f4", isa.ElementFP4, 1, 40, 33, 1},
		{"v_smfmac_f32_16x16x64_f16", isa.ElementF16, 0, 42, 16, 5},
		{"v_smfmac_f32_32x32x32_f16", isa.ElementF16, 16, 30, 48, 7},
		{"v_smfmac_i32_16x16x128_i8", isa.ElementI8, 2, 104, 34, 6},
		{"v_smfmac_i32_32x32x64_i8", isa.ElementI8, 0, 32, 0, 4},
	} {
		l := bench(t, keepAll, productText(isa.GFX950, isa.MustOp(c.op), c.element, c.element)).fn.ops[0].matrix.layout
		if got, want := l.b[c.column*l.k+c.k], (place{uint16(c.lane), uint16(32 * c.vgpr)}); got != want {
			t.Errorf("%s: B[%d][%d] is at %v, want %v", c.op, c.k, c.column, got, want)
		}
	}
}

func (w *wave) putField(first isa.Reg, p place, width int, bits uint64) {
	for n := range width {
		at := int(p.bit) + n
		v := &w.v[int(first-isa.V0)+at/32][p.lane]
		*v = *v&^(1<<(at%32)) | uint32(bits>>n&1)<<(at%32)
	}
}

// putMatrix fills a matrix with integers that every format holds.
func (w *wave) putMatrix(random *rand.Rand, first isa.Reg, places []place, e isa.Element) (values []float64) {
	for _, p := range places {
		x := float64(random.IntN(9) - 4)
		bits := uint64(w.run.rules.formatOf(e).Round(x, ieee.Nearest))
		if e == isa.ElementI8 || e == isa.ElementI32 {
			bits = uint64(int64(x))
		}
		w.putField(first, p, e.Bits(), pick(e == isa.ElementF64, math.Float64bits(x), bits))
		values = append(values, x)
	}
	return values
}

func TestEveryProductIsThePlainOne(t *testing.T) {
	for _, arch := range []isa.Arch{isa.GFX908, isa.GFX90A, isa.GFX942, isa.GFX950} {
		for op, m := range matricesOf(arch) {
			for n := range isa.Element(pick(m.AnyFormat, 25, 1)) {
				checkProduct(t, productText(arch, op, m.AType+n/5, m.BType+n%5))
			}
		}
	}
}

func checkProduct(t *testing.T, text string) {
	t.Helper()
	w, random := bench(t, keepAll, text), rand.New(rand.NewPCG(1, 2))
	m := w.fn.ops[0].matrix
	a, b, c := w.putMatrix(random, m.A.Reg, m.a, m.AType), w.putMatrix(random, m.B.Reg, m.b, m.BType), w.putMatrix(random, isa.A0, m.d, m.DType)
	if m.Sparse {
		dense := make([]float64, 2*len(a))
		for i, x := range a {
			which := 2*(i%2) + random.IntN(2)
			w.putField(m.Index.Reg, m.index[i], 2, uint64(which))
			dense[i/2*4+which] = x
		}
		a = dense
	}
	for n, values := range [][]float64{a, b}[:pick(m.Scaled, 2, 0)] {
		for run := range len(values) / 32 {
			exponent, row, part := random.IntN(5)-2, run*32/m.K, run*32%m.K/32
			w.v[24+n][row+m.M*part] = uint32(127+exponent) << (8 + 8*n)
			for i := range 32 {
				values[32*run+i] = math.Ldexp(values[32*run+i], exponent)
			}
		}
	}
	w.setSGPR64(isa.ExecLo, 1) // which a product ignores
	w.again(t)
	got := w.unpack(nil, &m.D, m.d, m.dBits, w.run.rules.reader(m.DType))
	for at, want := range c {
		row, column := at/m.N, at/(m.M*m.N)*m.N+at%m.N
		for k := range m.K {
			want += a[row*m.K+k] * b[column*m.K+k]
		}
		if got[at] != want {
			t.Errorf("%s: element %d is %v, want %v", text, at, got[at], want)
			return
		}
	}
}

func TestSpecialProducts(t *testing.T) {
	f := math.Float32bits
	both := func(bits string) string { return "v_mov_b32 v2, " + bits + "; v_mov_b32 v3, v2; " }
	const tinyHalves = "v_mov_b32 v2, 1; v_mov_b32 v4, 0x3c00; v_mfma_f32_4x4x4f16 a[0:3], v[2:3], v[4:5], a[0:3]; v_accvgpr_read_b32 v9, a0"
	const fp8 = "v_mfma_f32_16x16x32_fp8_fp8 v[8:11], v[2:3], v[2:3], 0"
	const fp4 = "gfx950: v_mov_b32 v4, 0x22; v_mov_b32 v3, 0x80; "
	work(t, fixture, []worked{
		{"gfx908:" + tinyHalves, []uint32{f(0x1p-24)}},
		{"gfx90a:" + tinyHalves, []uint32{0}},
		{"gfx942:" + tinyHalves, []uint32{f(0x1p-24)}},
		{"gfx942:" + both("0x40404040") + fp8, []uint32{f(32)}},
		{"gfx950:" + both("0x40404040") + fp8, []uint32{f(128)}},
		{"gfx942:" + both("0x3f801fff") + "v_mfma_f32_16x16x8_xf32 v[8:11], v[2:3], v[2:3], 0.5", []uint32{f(8.5)}},
		{"gfx942: v_mov_b64 v[2:3], 2.0; v_mfma_f64_4x4x4_4b_f64 v[8:9], v[2:3], v[2:3], 4.0 neg:[1,0,0]", []uint32{uint32(math.Float64bits(-12) >> 32)}},
		{"gfx942: v_mov_b32 v2, 1; v_mov_b32 v9, 0x7fffffff; v_mfma_i32_4x4x4_16b_i8 v[8:11], v2, v2, v[8:11]", []uint32{1 << 31}},
		{fp4 + "v_mfma_scale_f32_16x16x128_f8f6f4 v[8:11], v[4:7], v[4:7], 0, v3, 4.0 op_sel_hi:[0,0,0] cbsz:4 blgp:4", []uint32{f(8 * 2 * 4)}},
		{fp4 + "v_mfma_ld_scale_b32 v3, v3 op_sel_hi:[0,0]; v_mfma_f32_16x16x128_f8f6f4 v[8:11], v[4:7], v[4:7], 0 cbsz:4 blgp:4; " +
			"v_mfma_f32_16x16x128_f8f6f4 v[8:11], v[4:7], v[4:7], v[8:11] cbsz:4 blgp:4", []uint32{f(32 + 8)}},
	})
}
