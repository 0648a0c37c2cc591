package compare_test

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/compare"
	buildversion "github.com/gcnca/gcnca/internal/version"
	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
)

func savedSample(t fataler) (kernels []*analysis.Kernel, report string) {
	kernels = analyze(t, "é.s", "v_lshlrev_b32 v1, 7, v0\n"+loop("l", 0, "ds_read_b32 v2, v1\n")+fetch)
	return kernels, string(must(json.MarshalIndent(analysis.Result{Schema: analysis.Schema, Version: buildversion.String(), Kernels: kernels}, "", "  "))(t))
}

func TestSavedReportGivesTheSameDiffAsItsKernels(t *testing.T) {
	kernels, report := savedSample(t)
	other := version(analyze(t, "b.s", times(3, add)+loop("m", 4, times(2, "ds_read_b32 v2, v0")))...)
	crlf := strings.ReplaceAll(report, "\n", "\r\n")
	for name, text := range map[string]string{
		"plain":     report,
		"BOM":       "\ufeff" + crlf,
		"UTF-16 LE": must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf))(t),
		"UTF-16 BE": must(unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(report))(t),
		"added":     strings.ReplaceAll(report, "{\n", `{"later": {"x": [1, null]},`),
		"sorted":    strings.TrimSuffix(strings.Replace(report, `"schema": 1,`, "", 1), "}") + `, "schema": 1}`,
	} {
		if !compare.IsReport([]byte(text)) {
			t.Errorf("%s is not taken for a report", name)
		}
		saved := must(compare.ReadReport("v", strings.NewReader(text)))(t)
		if diff := cmp.Diff(compare.Versions(version(kernels...), other), compare.Versions(saved, other)); diff != "" {
			t.Errorf("%s as the old side: %s", name, diff)
		}
		if diff := cmp.Diff(compare.Versions(other, version(kernels...)), compare.Versions(other, saved)); diff != "" {
			t.Errorf("%s as the new side: %s", name, diff)
		}
	}
}

func TestBadReports(t *testing.T) {
	_, report := savedSample(t)
	with := func(field, value string) string {
		return regexp.MustCompile(`"`+field+`": [^,\n]*`).ReplaceAllString(report, `"`+field+`": `+value)
	}
	lineOf := func(text string) string {
		before, _, _ := strings.Cut(report, text)
		return strconv.Itoa(1 + strings.Count(before, "\n"))
	}
	for text, want := range map[string]string{
		"":                                       "empty or cut short",
		report[:len(report)/2]:                   "empty or cut short",
		report[:len(report)-1]:                   "empty or cut short",
		report + report:                          "more text follows",
		"[1]":                                    "no JSON object",
		`{"name": "x"}`:                          `no "schema"`,
		`{"schema": "1"}`:                        "not a whole number",
		`{"schema": 1, "occupancy": {}}`:         `no "kernels"`,
		`{"schema": 1, "kernels": null}`:         "not a list",
		`{"schema": 1, "kernels": [null]}`:       `kernels[0]: "file" is null or missing`,
		`{"schema": 1, "old": "a"}`:              "output of diff",
		`{"kernels": [{"file": 1}], "schema":2}`: "schema 2",
		with("throughput_cycles", "null"):        `regions[0]: "throughput_cycles" is null or missing`,
		with("latency_cycles", "-1"):             `"latency_cycles" cannot be -1`,
		with("vgprs", `"many"`):                  "cannot be the string",
		with("waves_per_simd", "null"):           `"waves_per_simd" is null`,
		with("trips", "null"):                    `regions[1]: "trips" is null`,
		with("memory", `"l1", "focus": 9`):       `"focus" cannot be 9`,
		with("limiter", "oops"):                  "r.json:" + lineOf(`"limiter"`) + ":",
		strings.Replace(report, `"regions": [`, `"regions": [null,`, 1): "regions[0]: it is null",
		strings.Replace(report, `"regions"`, `"other"`, 1):              "does not begin with the whole kernel",
		strings.Replace(report, `"resources"`, `"other"`, 1):            `"resources" is null or missing`,
	} {
		if _, err := compare.ReadReport("r.json", strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q gave %v, want %q", text, err, want)
		}
	}
}

func FuzzReadReport(f *testing.F) {
	kernels, _ := savedSample(f)
	live := version(kernels...)
	for _, r := range kernels[0].Regions {
		r.Rows = nil
	}
	f.Add(must(json.Marshal(analysis.Result{Schema: 1, Version: buildversion.String(), Kernels: kernels}))(f))
	f.Add([]byte(`{"schema": 1, "kernels": [{"regions": [null]}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		v, err := compare.ReadReport("r.json", bytes.NewReader(data))
		if err != nil {
			return
		}
		if d := compare.Versions(v, v); len(d.Pairs) != v.Len() || len(d.Helped)+len(d.Hurt) > 0 {
			t.Errorf("a report differs from itself: %+v", d)
		}
		must(json.Marshal(compare.Versions(v, live)))(t)
		v.Select("", "l")
		must(json.Marshal(compare.Versions(live, v)))(t)
	})
}
