package project

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/gcnca/gcnca/internal/driver"
	"github.com/gcnca/gcnca/internal/permute"
)

// A Plan is the builds of a project: each file of each input, in each permutation, on each machine.
type Plan struct {
	*Project
	Jobs   []driver.Job
	builds []build // one for each job
}

// A build is what a check needs of a job, beside its settings.
type build struct {
	name    string // in the baseline
	input   *input
	budgets driver.Budgets
}

// A variant is one permutation of an input on one machine.
type variant struct {
	defines  []string
	machine  string // as the file has it
	settings driver.Settings
	budgets  driver.Budgets
}

// Plan finds the files and settles every flag, so that a fault of the project shows before any compiler runs.
func (p *Project) Plan(pipeline *driver.Pipeline) (*Plan, error) {
	plan := &Plan{Project: p}
	firstInput := map[string]*input{} // by the name of a build
	for _, in := range p.inputs {
		variants, err := p.variantsOf(in, pipeline)
		if err != nil {
			return nil, err
		}
		files, err := p.filesOf(in)
		if err != nil {
			return nil, err
		}
		for _, f := range files {
			for _, v := range variants {
				label := v.label(nil)
				if first, taken := firstInput[f.name+" "+label]; taken {
					label = v.label(differences(first.settings, in.settings))
				} else {
					firstInput[f.name+" "+label] = in
				}
				plan.Jobs = append(plan.Jobs, driver.Job{Path: f.path, Label: label, Settings: v.settings})
				plan.builds = append(plan.builds, build{strings.TrimSpace(f.name + " " + label), in, v.budgets})
			}
		}
	}
	return plan, nil
}

// Paths lists the project file and the inputs, which no output may replace.
func (plan *Plan) Paths() []string {
	paths := []string{plan.Path}
	for _, job := range plan.Jobs {
		paths = append(paths, job.Path)
	}
	return slices.Compact(paths)
}

func (v *variant) label(extra []string) string {
	parts := slices.Concat(v.defines, extra)
	if v.machine != "" {
		parts = append(parts, "on", v.machine)
	}
	return strings.Join(parts, " ")
}

// unlabelled are the keys that change no figure, or that a label has already.
var unlabelled = []string{"max_cycles", "min_waves", "max_regression", "fail_on", "timeout", "max_steps", "asic", "sweep_define"}

// differences tells an input from an earlier one that lists the same file. Other
// flags stay out of a build's name, so that a change of them is held to the baseline.
func differences(first, later settings) (parts []string) {
	names := slices.Concat(slices.Collect(maps.Keys(first)), slices.Collect(maps.Keys(later)))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		if slices.Contains(unlabelled, name) {
			continue
		}
		spell := func(text string) string {
			if name == "define" {
				return text
			}
			return name + "=" + text
		}
		start := len(parts)
		for _, text := range later[name].texts {
			if !slices.Contains(first[name].texts, text) {
				parts = append(parts, spell(text))
			}
		}
		added := len(parts) > start
		for _, text := range first[name].texts {
			if !added && !slices.Contains(later[name].texts, text) {
				parts = append(parts, "without "+spell(text))
			}
		}
	}
	return parts
}

func (p *Project) variantsOf(in *input, pipeline *driver.Pipeline) (variants []variant, err error) {
	sweep, machines := in.settings["sweep_define"], in.settings["asic"]
	axes := make([]permute.Axis, len(sweep.texts))
	for i, text := range sweep.texts {
		if axes[i], err = permute.ParseAxis(text); err != nil {
			return nil, p.errorAt(sweep.line, "sweep_define: %q: %v", text, err)
		}
	}
	permutations, err := permute.Builds(axes)
	if err != nil {
		return nil, p.errorAt(sweep.line, "sweep_define: %v", err)
	}
	if len(machines.texts) == 0 {
		machines.texts = []string{""}
	}
	for _, defines := range permutations {
		flags, err := p.flagsOf(in, defines)
		if err != nil {
			return nil, err
		}
		for _, machine := range machines.texts {
			v := variant{defines, machine, flags.Settings(), flags.Budgets()}
			v.settings.Machine.ASIC = p.resolveMachine(machine)
			if _, err := pipeline.Machine(driver.MachineChoice{ASIC: v.settings.Machine.ASIC}, ""); err != nil {
				return nil, p.errorAt(machines.line, "asic: %v", err)
			}
			if _, err := pipeline.Machine(v.settings.Machine, ""); err != nil && machine != "" {
				return nil, p.errorAt(in.settings["set"].line, "%v", err)
			}
			// What names a kernel or a place need match in only one of the input's builds.
			v.settings.Source.Many, v.settings.Analysis.Lenient = true, true
			variants = append(variants, v)
		}
	}
	return variants, nil
}

func (p *Project) resolveMachine(name string) string {
	if strings.EqualFold(filepath.Ext(name), ".toml") || strings.Contains(name, "/") {
		return p.resolve(name)
	}
	return name
}

// flagsOf sets a fresh set of flags as the input says, for one permutation.
func (p *Project) flagsOf(in *input, swept []string) (Flags, error) {
	flags, all := p.newFlags(), maps.Clone(in.settings)
	defines := permute.Override(all["define"].texts, swept)
	all["define"] = setting{defines, all["define"].line}
	delete(all, "sweep_define")
	delete(all, "asic")
	keys := keysOf(flags)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		flag := flags.Lookup(flagOf(name))
		for _, text := range all[name].texts {
			value, err := permute.Expand(flag.Name, text, defines)
			if err == nil {
				value, err = p.resolveValue(name, keys[name], value)
			}
			if err == nil {
				flag.Changed, err = true, flag.Value.Set(value)
			}
			if err != nil {
				return nil, p.errorAt(all[name].line, "%s: %s: %v", name, strconv.Quote(text), err)
			}
		}
	}
	return flags, nil
}

// resolveValue makes a path count from the project file.
func (p *Project) resolveValue(name string, k key, value string) (string, error) {
	if tool, path, _ := strings.Cut(value, "="); name == "tool" && strings.Contains(path, "/") { // a bare name is on PATH
		absolute, err := filepath.Abs(p.resolve(path))
		return tool + "=" + absolute, err
	}
	if !k.isPath {
		return value, nil
	}
	_, err := os.Stat(p.resolve(value))
	if k.form == "DIR" { // a folder of generated headers may be absent, and a compiler passes over it
		err = nil
	}
	return p.resolve(value), err
}
