package isa

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"encoding/hex"
	"os"
	"strings"
	"testing"
)

// A sample is a line of text with the bytes that llvm-mc 19 gives it for a target.
type sample struct {
	text string
	code []byte
}

// llvm-mc printed two random swizzle offsets as masks that move the lanes alike
// but do not give the same bits back. These are its bytes for that text.
var lossySwizzles = map[string]string{"521fd4d846000035": "a003d4d846000035", "3f7ed4d8da0000f0": "0e38d4d8da0000f0"}

// recordedTargets have a file of samples. That of gfx6 is for Pitcairn.
var recordedTargets = []Target{{"gfx6", GFX6}, {"gfx701", GFX7}, {"gfx803", GFX8}, {"gfx900", GFX9}, {"gfx906", GFX906},
	{"gfx908", GFX908}, {"gfx90a", GFX90A}, {"gfx942", GFX942}, {"gfx950", GFX950}}

func samples(tb testing.TB) []sample { return samplesOf(tb, "gfx6") }

func samplesOf(tb testing.TB, target string) []sample {
	tb.Helper()
	packed, err := os.ReadFile("testdata/" + target + ".tsv.gz")
	if err != nil {
		tb.Fatal(err)
	}
	plain, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		tb.Fatal(err)
	}
	var all []sample
	for lines := bufio.NewScanner(plain); lines.Scan(); {
		text, digits, _ := strings.Cut(lines.Text(), "\t")
		code, err := hex.DecodeString(digits)
		if err != nil {
			tb.Fatal(err)
		}
		if reassembled, ok := lossySwizzles[digits]; ok {
			code, _ = hex.DecodeString(reassembled)
		}
		all = append(all, sample{text, code})
	}
	return all
}

func assemble(a Arch, text string) ([]byte, error) {
	in, _, err := a.Parse(text, nil)
	if err != nil {
		return nil, err
	}
	return Encode(nil, &in)
}

func TestRecordedEncodings(t *testing.T) {
	reached := map[Op]bool{}
	for _, target := range recordedTargets {
		for _, s := range samplesOf(t, target.Name) {
			reached[checkSample(t, target.Arch, s)] = true
		}
	}
	// The files lack these. The bytes are those of llvm-mc 19 for gfx803.
	for text, digits := range map[string]string{"buffer_wbinvl1_vol": "0000fce000000000", "s_wakeup": "000083bf", "s_endpgm_saved": "00009bbf"} {
		code, _ := hex.DecodeString(digits)
		reached[checkSample(t, GFX8, sample{text, code})] = true
	}
	// And these are those of llvm-mc 22 for gfx950.
	for text, digits := range map[string]string{
		"v_cvt_scalef32_2xpk16_bf6_f32 v[0:5], v[8:23], v[24:39], s2":                                           "000053d208310a00",
		"v_mfma_scale_f32_16x16x128_f8f6f4 v[0:3], v[4:11], v[12:15], v[20:23], v24, v25 op_sel:[1,0,0] blgp:4": "0008acd3183302000008add304195284",
		"v_mfma_scale_f32_32x32x64_f8f6f4 a[0:15], a[16:21], v[12:19], 1.0, v2, v3 op_sel_hi:[0,1,0] cbsz:2":    "0000acd302070210008aaed31019ca0b",
	} {
		code, _ := hex.DecodeString(digits)
		reached[checkSample(t, GFX950, sample{text, code})] = true
	}
	for _, a := range Archs() {
		for op := range a.Ops() {
			if !reached[op] && !op.row().hasSyntax(notInLLVM) {
				t.Errorf("no recorded case reaches %s", op)
				reached[op] = true
			}
		}
	}
}

func checkSample(t *testing.T, a Arch, s sample) Op {
	t.Helper()
	in, _, err := a.Parse(s.text, nil)
	if err != nil {
		t.Errorf("%s: %s: %v", a, s.text, err)
		return 0
	}
	if code, err := Encode(nil, &in); !bytes.Equal(code, s.code) || in.Size() != len(s.code) {
		t.Errorf("%s: %s: got %x of size %d (%v), want %x", a, s.text, code, in.Size(), err, s.code)
	}
	if upper, _, err := a.Parse(strings.ToUpper(s.text), nil); upper != in {
		t.Errorf("%s: %s: in upper case it is %v (%v)", a, s.text, upper, err)
	}
	decoded, err := a.Decode(s.code)
	if err != nil || !Equivalent(&in, &decoded) {
		t.Errorf("%s: %s: decodes to %v (%v)", a, s.text, decoded, err)
	}
	if code, err := assemble(a, decoded.String()); !bytes.Equal(code, s.code) {
		t.Errorf("%s: %s: %v assembles to %x (%v)", a, s.text, decoded, code, err)
	}
	return in.Op
}

func benchmarkSamples(b *testing.B, each func(Arch, *sample) error) {
	for _, target := range recordedTargets {
		all := samplesOf(b, target.Name)
		b.Run(target.Name, func(b *testing.B) {
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				if err := each(target.Arch, &all[i%len(all)]); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func BenchmarkParse(b *testing.B) {
	benchmarkSamples(b, func(a Arch, s *sample) error {
		_, err := a.ParseLenient(s.text, nil)
		return err
	})
}

func BenchmarkDecode(b *testing.B) {
	benchmarkSamples(b, func(a Arch, s *sample) error {
		_, err := a.Decode(s.code)
		return err
	})
}

func BenchmarkTable(b *testing.B) {
	for b.Loop() {
		new(opList).fill()
	}
}
