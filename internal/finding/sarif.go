package finding

// SARIF 2.1.0, the OASIS format in which code hosts and editors take the results of
// static analysis. Only the objects and fields that gcnca fills are declared.

import (
	"cmp"
	"encoding/json"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gcnca/gcnca/internal/version"
	"github.com/gcnca/gcnca/kernel"
)

const sarifSchema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

type sarifLog struct {
	Schema  string     `json:"$schema"`
	Version string     `json:"version"`
	Runs    []sarifRun `json:"runs"`
}

type sarifRun struct {
	Tool struct {
		Driver sarifTool `json:"driver"`
	} `json:"tool"`
	Invocations []sarifInvocation `json:"invocations"`
	Results     []sarifResult     `json:"results"`
}

type sarifTool struct {
	Name    string      `json:"name"`
	Version string      `json:"version"`
	Rules   []sarifRule `json:"rules"`
}

type sarifRule struct {
	ID          string    `json:"id"`
	Description sarifText `json:"shortDescription"`
}

type sarifText struct {
	Text string `json:"text"`
}

type sarifInvocation struct {
	Successful bool `json:"executionSuccessful"`
}

type sarifResult struct {
	RuleID    string          `json:"ruleId"`
	RuleIndex int             `json:"ruleIndex"`
	Level     kernel.Severity `json:"level"`
	Message   sarifText       `json:"message"`
	Locations []sarifLocation `json:"locations,omitempty"`
	Related   []sarifLocation `json:"relatedLocations,omitempty"`
}

type sarifLocation struct {
	Physical sarifPhysical  `json:"physicalLocation"`
	Logical  []sarifLogical `json:"logicalLocations,omitempty"`
}

type sarifPhysical struct {
	Artifact struct {
		URI string `json:"uri"`
	} `json:"artifactLocation"`
	Region struct {
		Line int `json:"startLine"`
	} `json:"region,omitzero"`
}

type sarifLogical struct {
	Name string `json:"name"`
	Kind string `json:"kind"`
}

// WriteSARIF writes the findings as one run. Those that say the same of one line, as
// for each copy of an unrolled loop, become one result.
func WriteSARIF(w io.Writer, findings []Finding) error {
	run := sarifRun{Results: []sarifResult{}, Invocations: []sarifInvocation{{Successful: true}}}
	tool := sarifTool{"gcnca", version.String(), []sarifRule{}}
	folder, err := os.Getwd()
	if err != nil {
		return err
	}
	type key struct {
		rule, message string
		place         sarifPhysical
	}
	seen := map[key]bool{}
	for _, f := range findings {
		r := sarifResult{RuleID: f.Rule, Level: f.Severity, Message: sarifText{escapeLinks(f.Message)}}
		k := key{rule: f.Rule, message: f.Message}
		if places := f.locations(folder); places != nil {
			r.Locations, r.Related, k.place = places[:1], places[1:], places[0].Physical
		}
		if seen[k] {
			continue
		}
		if r.RuleIndex = slices.IndexFunc(tool.Rules, func(rule sarifRule) bool { return rule.ID == f.Rule }); r.RuleIndex < 0 {
			r.RuleIndex, tool.Rules = len(tool.Rules), append(tool.Rules, sarifRule{f.Rule, sarifText{describe(f.Rule)}})
		}
		if f.Rule == BadInput {
			run.Invocations[0].Successful = false
		}
		seen[k], run.Results = true, append(run.Results, r)
	}
	run.Tool.Driver = tool
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(sarifLog{sarifSchema, "2.1.0", []sarifRun{run}})
}

// escapeLinks keeps a viewer from reading "[text](place)" in a message as a link.
func escapeLinks(message string) string {
	if !strings.Contains(message, "](") {
		return message
	}
	return strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`).Replace(message)
}

// locations lists the source line and then the listing's, as far as files hold them, or else the input.
func (p Place) locations(folder string) (all []sarifLocation) {
	add := func(file string, line int) {
		var at sarifPhysical
		at.Artifact.URI, at.Region.Line = uriOf(file, folder), line
		all = append(all, sarifLocation{Physical: at})
	}
	if !p.Source.IsZero() {
		add(p.Source.File, p.Source.Line)
	}
	if p.Line > 0 && !p.Unwritten {
		add(p.Listing, p.Line)
	}
	if all == nil && p.File != "" {
		add(containerOf(p.File), 0)
	}
	if all != nil && p.Kernel != "" {
		all[0].Logical = []sarifLogical{{p.Kernel, "function"}}
	}
	return all
}

// containerOf gives the library of a code object, which reports name PATH[TARGET].
func containerOf(file string) string {
	if _, err := os.Stat(file); err != nil && strings.HasSuffix(file, "]") {
		return cmp.Or(file[:max(strings.LastIndex(file, "["), 0)], file)
	}
	return file
}

// uriOf names a file below the working folder by its relative path, as code hosts need.
func uriOf(file, folder string) string {
	if relative, err := filepath.Rel(folder, file); err == nil && filepath.IsLocal(relative) {
		file = relative
	}
	u := url.URL{Path: filepath.ToSlash(filepath.Clean(file))}
	if filepath.IsAbs(file) {
		u.Scheme, u.Path = "file", "/"+strings.TrimPrefix(u.Path, "/")
	}
	return u.String()
}

func describe(rule string) string {
	switch rule {
	case MaxCycles:
		return "The budget of throughput cycles"
	case MinWaves:
		return "The budget of occupancy"
	case MaxRegression:
		return "The budget on a rise in time over the baseline"
	case BadInput:
		return "An input could not be analyzed"
	}
	if kind, ok := strings.CutPrefix(rule, advicePrefix); ok {
		return "A change that would save time: " + kind
	}
	return "The diagnostic " + rule
}
