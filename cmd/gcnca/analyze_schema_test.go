package main

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/internal/testenv"
	"github.com/gcnca/gcnca/internal/toolreport"
	"github.com/gcnca/gcnca/occupancy"
	"github.com/gcnca/gcnca/reports"
	"github.com/google/jsonschema-go/jsonschema"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// openSchema lets every object of s have more fields, since a version may add some.
func openSchema(s *jsonschema.Schema) {
	if s == nil {
		return
	}
	s.AdditionalProperties = nil
	for _, property := range s.Properties {
		openSchema(property)
	}
	openSchema(s.Items)
}

func oneOf(values ...any) []any { return values }

func inferredSchemas() map[string]*jsonschema.Schema {
	report := must(jsonschema.For[analysis.Result](nil))
	report.Title = "The report of gcnca analyze, compare and crosscheck"
	k := report.Properties["kernels"].Items
	region, limiters := k.Properties["regions"].Items, oneOf("none", "vgprs", "sgprs", "lds", "groups")
	loopOnly := must(jsonschema.For[analysis.Loop](nil)).Required
	region.Required = slices.DeleteFunc(region.Required, func(name string) bool { return slices.Contains(loopOnly, name) })
	expected, dispatchOnly := k.Properties["expected"], must(jsonschema.For[analysis.ExpectedDispatch](nil)).Required
	expected.Required = slices.DeleteFunc(expected.Required, func(name string) bool { return slices.Contains(dispatchOnly, name) })
	region.Properties["kind"].Enum = oneOf("kernel", "loop", "marked")
	region.Properties["trips_from"].Enum = oneOf("user", "run", "inferred", "assumed")
	region.Properties["bottleneck"].Enum = oneOf("valu", "salu", "smem", "vmem", "lds", "export", "branch", "l2", "dram", "latency")
	k.Properties["occupancy"].Properties["limiter"].Enum = limiters
	k.Properties["diagnostics"].Items.Properties["severity"].Enum = oneOf("error", "warning", "note")

	calculator := must(jsonschema.For[struct {
		Schema    int                   `json:"schema"`
		ASIC      string                `json:"asic"`
		Usage     occupancy.Usage       `json:"usage"`
		Occupancy occupancy.Result      `json:"occupancy"`
		Stairs    toolreport.Staircases `json:"staircase"`
	}](nil))
	calculator.Title = "The report of gcnca occupancy"
	calculator.Properties["occupancy"].Properties["limiter"].Enum = limiters

	schemas := map[string]*jsonschema.Schema{"report": report, "occupancy": calculator}
	for _, s := range schemas {
		s.Schema, s.Properties["schema"].Enum = "https://json-schema.org/draft/2020-12/schema", oneOf(analysis.Schema)
		openSchema(s)
	}
	return schemas
}

func schemaPath(t *testing.T, name string) string {
	return filepath.Join(testenv.Root(t), "docs", name+".schema.json")
}

func TestSchemasAreFresh(t *testing.T) {
	for name, schema := range inferredSchemas() {
		want := append(must(json.MarshalIndent(schema, "", " ")), '\n')
		if *update {
			if err := os.WriteFile(schemaPath(t, name), want, 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if !bytes.Equal(must(os.ReadFile(schemaPath(t, name))), want) {
			t.Errorf("the %s schema is stale; run go test ./cmd/gcnca -run SchemasAreFresh -update", name)
		}
	}
}

func validate(t *testing.T, name string, report []byte) error {
	var (
		schema   jsonschema.Schema
		instance any
	)
	if err := json.Unmarshal(must(os.ReadFile(schemaPath(t, name))), &schema); err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(report, &instance); err != nil {
		return err
	}
	return must(schema.Resolve(nil)).Validate(instance)
}

func TestOutputFitsTheSchemas(t *testing.T) {
	t.Chdir(filepath.Join(testenv.Root(t), "testdata", "examples"))
	for line, schema := range map[string]string{
		"analyze saxpy.s waterfall.s branch.s minmax.s cross_lane.s":                    "report",
		"analyze waterfall.s --region .LBB0_1 --ruler --groups 9,9 --set latency.l1=90": "report",
		"analyze saxpy.s --timeline --waves 1":                                          "report",
		"compare minmax.s --asic tahiti,oland":                                          "report",
		"crosscheck saxpy.s":                                                            "report",
		"occupancy --vgprs 43 --lds 4096":                                               "occupancy",
		"occupancy minmax.s":                                                            "occupancy",
	} {
		var out bytes.Buffer
		if err := execute(t.Context(), append(strings.Fields(line), "--format", "json"), &out); err != nil {
			t.Errorf("%s: %v", line, err)
		} else if err := validate(t, schema, out.Bytes()); err != nil {
			t.Errorf("%s: %v", line, err)
		}
	}
}

// The stored report is never refreshed: it stands for those that users have saved.
func TestStoredReportLoads(t *testing.T) {
	stored := must(os.ReadFile(filepath.Join("testdata", "schema1.json")))
	for _, edit := range []struct {
		old, new string
		valid    bool
	}{
		{"", "", true},
		{`"asic":`, `"added_later": [1], "asic":`, true},
		{`"throughput_cycles":`, `"cycles":`, false},
		{`"kind": "loop"`, `"kind": "spiral"`, false},
		{`"schema": 1`, `"schema": 2`, false},
	} {
		if err := validate(t, "report", bytes.ReplaceAll(stored, []byte(edit.old), []byte(edit.new))); (err == nil) != edit.valid {
			t.Errorf("with %q for %q: %v", edit.new, edit.old, err)
		}
	}
	var result analysis.Result
	decoder := json.NewDecoder(bytes.NewReader(stored))
	decoder.DisallowUnknownFields() // no field of version 1 may go
	if err := decoder.Decode(&result); err != nil {
		t.Fatal(err)
	}
	var text strings.Builder
	if err := reports.Text(&text, slices.Values(result.Kernels), reports.Style{}); err != nil || !strings.Contains(text.String(), "Throughput  152 cycles") {
		t.Errorf("got %v and\n%s", err, &text)
	}
}
