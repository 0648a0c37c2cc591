package words

import (
	"slices"
	"strings"
	"testing"
)

func TestNumberFormats(t *testing.T) {
	for _, c := range []struct {
		x                      float64
		precise, figure, rough string
	}{
		{0, "0", "0", "0"},
		{0.00123456, "0.0012", "1.235e-3", "0"},
		{1.0 / 3, "0.3333", "0.33", "0.33"},
		{0.1 + 0.2, "0.3", "0.3", "0.3"},
		{12.345678, "12.35", "12.3", "12.3"},
		{100, "100", "100", "100"},
		{330.84, "330.84", "330.8", "331"},
		{76296.25, "76296.25", "76,296", "76,296"},
		{-123456, "-123456", "-123,456", "-123,456"},
		{2e9, "2000000000", "2e9", "2,000,000,000"},
		{1.23456e19, "1.235e+19", "1.235e19", "1.23e+19"},
	} {
		got, want := []string{Precise(c.x), Figure(c.x), Rough(c.x)}, []string{c.precise, c.figure, c.rough}
		if !slices.Equal(got, want) {
			t.Errorf("%v is spelt %q, want %q", c.x, got, want)
		}
	}
}

func TestCountsAndLists(t *testing.T) {
	letters := strings.Split("abcdefghi", "")
	for _, c := range [][2]string{
		{Count(1, "wave"), "1 wave"},
		{Count(0, "way"), "0 ways"},
		{Count(2.5, "wave"), "2.5 waves"},
		{Count(int64(4096), "entry"), "4096 entries"},
		{Count(2, "branch"), "2 branches"},
		{Count(2, "LDS access"), "2 LDS accesses"},
		{CountFigure(1.001, "trip"), "1 trip"},
		{CountFigure(4096, "byte"), "4,096 bytes"},
		{CountPrecise(1, "loop has", "loops have"), "1 loop has"},
		{CountPrecise(3, "loop has", "loops have"), "3 loops have"},
		{And(nil), ""},
		{And(letters[:1]), "a"},
		{AndMore(letters[:3], 3), "a, b and c"},
		{AndMore(letters[:5], 2), "a, b and 3 more"},
		{List(nil), "none"},
		{List(letters[:8]), "a, b, c, d, e, f, g and h"},
		{List(letters), "a, b, c, d, e, f, g and 2 more"},
		{Lines([]int{4}), "line 4"},
		{Lines([]int{4, 9, 12}), "lines 4, 9 and 12"},
		{Lines([]int{1, 2, 3, 4, 5, 6, 7, 8, 9, 10}), "lines 1, 2, 3, 4, 5, 6, 7 and 3 more"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}
