package reports

import (
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/load"
	"github.com/gcnca/gcnca/machines"
	"pgregory.net/rapid"
)

const htmlTestCode = "buffer_load_dword v1, v0, s[0:3], 0 offen\ns_waitcnt vmcnt(0)\nv_add_f32 v2, v1, v2\nv_mul_f32 v3, v2, v2\n"

func htmlTestKernels(tb testing.TB, file, listing string) []*analysis.Kernel {
	tb.Helper()
	module, err := load.Bytes(file, []byte(listing), load.Options{})
	if err != nil {
		tb.Fatal(err)
	}
	machine, err := machines.Load("tahiti")
	if err != nil {
		tb.Fatal(err)
	}
	result, err := analysis.Analyze(tb.Context(), module, machine, analysis.Options{Detail: HTMLDetail})
	if err != nil {
		tb.Fatal(err)
	}
	return result.Kernels
}

func htmlTestPage(t *testing.T, file string) string {
	t.Helper()
	var page strings.Builder
	if err := HTML(&page, slices.Values(htmlTestKernels(t, file, htmlTestCode))); err != nil {
		t.Fatal(err)
	}
	return page.String()
}

func TestHTMLPolicyAllowsJustItsOwnScriptAndStyle(t *testing.T) {
	page := htmlTestPage(t, "a.s")
	for directive, element := range map[string]string{"script-src": `<script type="module">(.*?)</script>`, "style-src": `<style>(.*?)</style>`} {
		sum := sha256.Sum256([]byte(regexp.MustCompile("(?s)" + element).FindStringSubmatch(page)[1]))
		if want := fmt.Sprintf("%s 'sha256-%s';", directive, base64.StdEncoding.EncodeToString(sum[:])); !strings.Contains(page, want) {
			t.Errorf("the policy lacks %s", want)
		}
	}
	if !strings.Contains(page, "default-src 'none'") || page != htmlTestPage(t, "a.s") {
		t.Error("the policy allows more by default, or two runs give different pages")
	}
}

func TestHTMLNamesAddNoMarkup(t *testing.T) {
	plain, awkward := htmlTestPage(t, "a.s"), htmlTestPage(t, "</script><!--<script>{{script}}\xff.s")
	if got, want := strings.Count(awkward, "<"), strings.Count(plain, "<"); got != want {
		t.Errorf("an awkward name makes %d of \"<\", not %d", got, want)
	}
}

type htmlFullDisk struct{}

func (htmlFullDisk) Write([]byte) (int, error) { return 0, io.ErrShortWrite }

func TestHTMLStopsAtAFailedWrite(t *testing.T) {
	k, yielded := htmlTestKernels(t, "a.s", htmlTestCode)[0], 0
	err := HTML(htmlFullDisk{}, func(yield func(*analysis.Kernel) bool) {
		for yielded < 10 && yield(k) {
			yielded++
		}
	})
	if !errors.Is(err, io.ErrShortWrite) || yielded > 0 {
		t.Errorf("got %v after %d more kernels", err, yielded)
	}
}

func TestHTMLRulerLosesNothing(t *testing.T) {
	run := regexp.MustCompile(`\D\d+`)
	rapid.Check(t, func(t *rapid.T) {
		rows := rapid.SliceOf(rapid.StringMatching(`( {0,12}:{0,12}[\^vx]{0,3}){0,4}`)).Draw(t, "rows")
		column := htmlRulerOf(rows)
		for i, want := range rows {
			got := run.ReplaceAllStringFunc(column.Values[column.Index[i]], func(packed string) string {
				count, _ := strconv.Atoi(packed[1:])
				return strings.Repeat(packed[:1], count)
			})
			if got != want {
				t.Fatalf("%q comes back as %q", want, got)
			}
		}
	})
}

func TestHTMLPlacesTheRowsOfALoopWithAGap(t *testing.T) {
	k := htmlTestKernels(t, "a.s", "s_nop 0\ntop:\ns_cbranch_scc1 rest\ns_endpgm\nrest:\ns_branch top\n")[0]
	if got, want := htmlKernelOf(k).Regions[1].Rows.Steps, []int{1, 2}; !slices.Equal(got, want) {
		t.Errorf("the steps to the loop's rows are %v, want %v", got, want)
	}
}

func BenchmarkHTML(b *testing.B) {
	for _, instructions := range []int{10_000, 100_000} {
		b.Run(strconv.Itoa(instructions), func(b *testing.B) {
			kernels := htmlTestKernels(b, "a.s", strings.Repeat(htmlTestCode, instructions/4))
			b.ReportAllocs()
			for b.Loop() {
				if err := HTML(io.Discard, slices.Values(kernels)); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
