package compare

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/internal/version"
)

// A Check is a project, held against its baseline.
type Check struct {
	Schema  int    `json:"schema"`
	Version string `json:"gcnca_version"`
	Project string `json:"project"`
	// Baseline is the path of the baseline. Found says that there was one, and Updated that it was written.
	Baseline string `json:"baseline"`
	Found    bool   `json:"baseline_found"`
	Updated  bool   `json:"baseline_updated"`
	// Warnings concern every line. Their one kind is "version".
	Warnings []Remark `json:"warnings"`
	// Lines has each kernel of the project or the baseline, sorted as the baseline is.
	Lines  []*LineChange `json:"kernels"`
	Failed []FailedBuild `json:"failed_builds"`
	// Broken is left for the caller to fill, with a line for each broken budget.
	Broken []string `json:"broken_budgets"`

	old, now *Baseline
}

// A FailedBuild is one that could not be analyzed, in whole or in part.
type FailedBuild struct {
	Build string `json:"build"`
	Error string `json:"error"`
}

// A Status says what became of a line of a baseline.
type Status string

// The statuses.
const (
	Unchanged  Status = "unchanged"
	Faster     Status = "faster"
	Slower     Status = "slower"
	Changed    Status = "changed" // some figure, but the time by no more than its noise
	New        Status = "new"
	Gone       Status = "removed"
	NotChecked Status = "failed" // its build could not be analyzed, so the baseline keeps it
)

// A LineChange is one kernel of one build, in the baseline and now.
type LineChange struct {
	Build  string `json:"build"`
	Kernel string `json:"name"`
	Status Status `json:"status"`
	// Old is nil for a new kernel, and New for one that was removed or has failed.
	Old *Line `json:"old,omitempty"`
	New *Line `json:"new,omitempty"`
	// Judged is the change in microseconds if ByTime, and else in cycles. It needs both sides.
	Judged Change `json:"change,omitzero"`
	ByTime bool   `json:"by_time"`
	// Causes list the other figures that moved.
	Causes      []string `json:"causes,omitempty"`
	WorkDiffers bool     `json:"work_differs,omitempty"`
}

// NewCheck starts a check against a baseline, which is nil if there is none.
func NewCheck(project, path string, old *Baseline) *Check {
	return &Check{
		Schema: analysis.Schema, Version: version.String(), Project: project, Baseline: path, Found: old != nil,
		Warnings: []Remark{}, Lines: []*LineChange{}, Failed: []FailedBuild{}, Broken: []string{},
		old: cmp.Or(old, &Baseline{}), now: &Baseline{MadeBy: version.String(), Builds: map[string]map[string]Line{}},
	}
}

// Add takes the kernels of a build, and calls each with every line that they give: one
// for a kernel, or for each of its selected regions. A build that comes again counts once.
func (c *Check) Add(build string, kernels []*analysis.Kernel, each func(*analysis.Kernel, *LineChange)) {
	build = strings.ToValidUTF8(build, "?")
	lines, again := map[string]Line{}, c.now.Builds[build] != nil
	for _, k := range kernels {
		regions := k.Regions[:1]
		if k.Focus > 0 {
			regions = k.Regions[1:]
		}
		for _, r := range regions {
			name := freeName(lines, k, r)
			lines[name] = lineOf(k, r)
			change := &LineChange{Build: build, Kernel: name, Status: New, New: new(lines[name]), ByTime: hasTime(k)}
			if old, known := c.old.Builds[build][name]; known {
				change.judge(old, k, r)
			}
			if each(k, change); !again {
				c.Lines = append(c.Lines, change)
			}
		}
	}
	if len(lines) > 0 && !again {
		c.now.Builds[build] = lines
	}
}

// freeName names a line. Kernels of one name, as in a library, are numbered.
func freeName(taken map[string]Line, k *analysis.Kernel, r *analysis.Region) string {
	base := strings.ToValidUTF8(k.Name, "?")
	if r.Kind != analysis.KernelRegion {
		base += " " + strings.ToValidUTF8(r.Name, "?")
	}
	name := base
	for n := 2; taken[name] != (Line{}); n++ {
		name = fmt.Sprint(base, " #", n)
	}
	return name
}

func (c *LineChange) judge(old Line, k *analysis.Kernel, r *analysis.Region) {
	now := *c.New
	c.Old, c.ByTime = &old, old.Microseconds > 0 && now.Microseconds > 0
	before, after, newError := old.Cycles, now.Cycles, errorOf(r)
	if c.ByTime {
		before, after, newError = old.Microseconds, now.Microseconds, timeBasis(k).Error
	}
	// A baseline keeps no error, which would change more often than the figures. The new one stands in.
	oldError := newError
	if old.Estimated {
		oldError = boundsAllowance * before
	} else if now.Estimated {
		oldError = 0
	}
	c.Judged = changeWithin(before, after, math.Hypot(oldError, newError))
	if c.Status = cmp.Or(map[Verdict]Status{Helped: Faster, Hurt: Slower}[c.Judged.Verdict], Changed); old == now {
		c.Status = Unchanged
	}
	note := func(label string, before, after float64) {
		if before != after {
			c.Causes = append(c.Causes, label+" "+arrow(before, after))
		}
	}
	note("scratch bytes", float64(old.Scratch), float64(now.Scratch))
	note("groups", old.Groups, now.Groups)
	note("waves", old.Waves, now.Waves)
	note("VGPRs", float64(old.VGPRs), float64(now.VGPRs))
	note("AGPRs", float64(old.AGPRs), float64(now.AGPRs))
	note("SGPRs", float64(old.SGPRs), float64(now.SGPRs))
	note("LDS bytes", float64(old.LDS), float64(now.LDS))
	if c.ByTime {
		note("cycles per wave", old.Cycles, now.Cycles)
	}
	if old.Bottleneck != now.Bottleneck {
		c.Causes = append(c.Causes, "bottleneck "+old.Bottleneck+" -> "+now.Bottleneck)
	}
	stores := workGap{"stores", "bytes", old.Stores, now.Stores}
	if c.WorkDiffers = stores.atLeast(leastStoreFactor) && old.Scratch == now.Scratch && old.Groups == now.Groups; c.WorkDiffers {
		c.Causes = append(c.Causes, "the work differs: a wave "+stores.String())
	}
}

// Fail notes a build that could not be analyzed. The baseline keeps its lines.
func (c *Check) Fail(build string, err error) {
	if build = strings.ToValidUTF8(build, "?"); !c.hasFailed(build) {
		c.Failed = append(c.Failed, FailedBuild{build, err.Error()})
	}
}

func (c *Check) hasFailed(build string) bool {
	return slices.ContainsFunc(c.Failed, func(f FailedBuild) bool { return f.Build == build })
}

// Finish accounts for the lines that no build gave. It returns the baseline of
// the project as it is now, and whether that differs from the old one.
func (c *Check) Finish() (now *Baseline, differs bool) {
	for build, lines := range c.old.Builds {
		for name, old := range lines {
			if _, present := c.now.Builds[build][name]; present {
				continue
			}
			change := &LineChange{Build: build, Kernel: name, Status: Gone, Old: &old, ByTime: old.Microseconds > 0}
			if c.Lines = append(c.Lines, change); !c.hasFailed(build) {
				continue
			}
			if change.Status = NotChecked; c.now.Builds[build] == nil {
				c.now.Builds[build] = map[string]Line{}
			}
			c.now.Builds[build][name] = old
		}
	}
	slices.SortFunc(c.Lines, func(a, b *LineChange) int {
		return cmp.Or(cmp.Compare(a.Build, b.Build), cmp.Compare(a.Kernel, b.Kernel))
	})
	if c.Found && c.old.MadeBy != c.Version && c.Count(Faster)+c.Count(Slower) > 0 {
		c.Warnings = append(c.Warnings, Remark{Kind: "version", Message: fmt.Sprintf(
			"the baseline comes from gcnca %s and these figures from gcnca %s, so a change may be the model's and not the code's", c.old.MadeBy, c.Version)})
	}
	return c.now, !c.Found || !maps.EqualFunc(c.old.Builds, c.now.Builds, maps.Equal)
}

// Count counts the lines of a status.
func (c *Check) Count(status Status) (n int) {
	for _, l := range c.Lines {
		if l.Status == status {
			n++
		}
	}
	return n
}
