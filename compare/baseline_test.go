package compare_test

import (
	"bytes"
	"testing"

	"github.com/gcnca/gcnca/compare"
	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"
)

func TestBaselinesComeBackAsTheyWereSaved(t *testing.T) {
	name := rapid.StringOfN(rapid.RuneFrom([]rune(`ab ./\"'=[]#é漢`+"\t")), 1, 12, -1)
	line := rapid.Custom(func(t *rapid.T) compare.Line {
		return compare.Line{
			Cycles: float64(rapid.IntRange(0, 1<<40).Draw(t, "cycles")) / 4, Microseconds: float64(rapid.IntRange(0, 99).Draw(t, "time")) / 8,
			Bottleneck: "valu", Waves: 2.25, VGPRs: rapid.IntRange(0, 256).Draw(t, "vgprs"), AssumedTrips: rapid.Bool().Draw(t, "assumed"),
		}
	})
	rapid.Check(t, func(t *rapid.T) {
		want := &compare.Baseline{MadeBy: "v1", Builds: rapid.MapOfN(name, rapid.MapOfN(name, line, 1, 3), 1, 3).Draw(t, "builds")}
		var text bytes.Buffer
		if err := want.Write(&text); err != nil {
			t.Fatal(err)
		}
		crlf := bytes.ReplaceAll(text.Bytes(), []byte("\n"), []byte("\r\n"))
		utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(crlf)
		if err != nil {
			t.Fatal(err)
		}
		for _, saved := range [][]byte{text.Bytes(), append([]byte("\ufeff"), crlf...), utf16} {
			got, err := compare.ReadBaseline("b.toml", saved)
			if diff := cmp.Diff(want, got); err != nil || diff != "" {
				t.Fatalf("%v\n%s\n%s", err, diff, &text)
			}
		}
	})
}
