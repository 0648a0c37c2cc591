package load_test

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

// prefixed returns a change that starts each line with a prefix, whose %d is the line's number.
func prefixed(prefix string) func(string) string {
	return func(text string) string {
		var b strings.Builder
		for i, line := range strings.Split(text, "\n") {
			b.WriteString(strings.ReplaceAll(prefix, "%d", fmt.Sprint(i+1)) + line + "\n")
		}
		return b.String()
	}
}

func replaced(old, with string) func(string) string {
	return func(text string) string { return strings.ReplaceAll(text, old, with) }
}

func TestSavedFilesReadAlike(t *testing.T) {
	same := func(text string) string { return text }
	// A file gets one change from each row, in this order.
	changes := [][]func(string) string{
		{same, strings.ToUpper, strings.TrimSpace, replaced("  ", "\t"), replaced(" ", "\u00a0")},
		{same, func(s string) string { return "Why is this slow?\n\n```asm\n" + s + "\n```\ns_waitcnt, I guess.\n" }},
		{same, prefixed("> "), prefixed("> > "), prefixed("2024-05-01T10:00:%d.5Z INFO "), prefixed("[pid 7] radv: "), prefixed("%d\t")},
		{same, replaced("s_", "\x1b[1;32ms_\x1b[0m")},
		{same, replaced("\n", "\r\n"), replaced("\n", "\r")},
		{same, func(s string) string { return "\ufeff" + s }, func(s string) string { return "; caf\xe9\n" + s }, func(s string) string {
			wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(s)
			return wide
		}},
	}
	random := rand.New(rand.NewPCG(1, 2))
	for _, name := range samples {
		clean := readFile(t, filepath.Join("testdata", name))
		want := mustLoadText(t, clean)
		for range 200 {
			text := clean
			for _, row := range changes {
				text = row[random.IntN(len(row))](text)
			}
			got, err := loadText(text)
			if err != nil || code(got) != code(want) || got.Kernels[0].Declared != want.Kernels[0].Declared {
				t.Errorf("%s reads differently (%v) as\n%q", name, err, text)
				break
			}
		}
	}
}
