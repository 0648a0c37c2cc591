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

// A sample is a line of text with the bytes that llvm-mc 19 gives it for Pitcairn.
type sample struct {
	text string
	code []byte
}

// llvm-mc printed two random swizzle offsets as masks that move the lanes alike
// but do not give the same bits back. These are its bytes for that text.
var lossySwizzles = map[string]string{"521fd4d846000035": "a003d4d846000035", "3f7ed4d8da0000f0": "0e38d4d8da0000f0"}

func samples(tb testing.TB) []sample {
	tb.Helper()
	packed, err := os.ReadFile("testdata/gfx6.tsv.gz")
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

func assemble(text string) ([]byte, error) {
	in, _, err := Parse(text, nil)
	if err != nil {
		return nil, err
	}
	return Encode(nil, &in)
}

func TestRecordedEncodings(t *testing.T) {
	reached := map[Op]bool{}
	for _, s := range samples(t) {
		in, _, err := Parse(s.text, nil)
		if err != nil {
			t.Errorf("%s: %v", s.text, err)
			continue
		}
		reached[in.Op] = true
		if code, err := Encode(nil, &in); !bytes.Equal(code, s.code) || in.Size() != len(s.code) {
			t.Errorf("%s: got %x of size %d (%v), want %x", s.text, code, in.Size(), err, s.code)
		}
		if upper, _, err := Parse(strings.ToUpper(s.text), nil); upper != in {
			t.Errorf("%s: in upper case it is %v (%v)", s.text, upper, err)
		}
		decoded, err := Decode(s.code)
		if err != nil || !Equivalent(&in, &decoded) {
			t.Errorf("%s: decodes to %v (%v)", s.text, decoded, err)
		}
		if code, err := assemble(decoded.String()); !bytes.Equal(code, s.code) {
			t.Errorf("%s: %v assembles to %x (%v)", s.text, decoded, code, err)
		}
	}
	for op := range Ops() {
		if !reached[op] && !GFX6.generation().row(op).hasSyntax(notInLLVM) {
			t.Errorf("no recorded case reaches %s", op)
		}
	}
}

func BenchmarkParse(b *testing.B) {
	all := samples(b)
	b.ReportAllocs()
	for i := 0; b.Loop(); i++ {
		if _, err := ParseLenient(all[i%len(all)].text, nil); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkDecode(b *testing.B) {
	all := samples(b)
	b.ReportAllocs()
	for i := 0; b.Loop(); i++ {
		if _, err := Decode(all[i%len(all)].code); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkTable(b *testing.B) {
	for b.Loop() {
		new(opList).fill()
	}
}
