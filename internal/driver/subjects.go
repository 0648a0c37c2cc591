package driver

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/gcnca/gcnca/compare"
	"github.com/gcnca/gcnca/internal/compile"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/machines"
	"github.com/gcnca/gcnca/occupancy"
)

// subjects loads the machines of a comparison, and the code for each. It leaves their Options open.
func (p *Pipeline) subjects(ctx context.Context, path string, c *Comparing) ([]compare.Subject, error) {
	names, firstChip, source := c.Machines, "", p.forLaunch(c.Source.WithKernel(c.Analysis.Kernel, nil), c.Run)
	if len(names) == 0 && c.SweepKey == "" {
		if targets := p.bundledTargets(path, source); len(targets) > 1 {
			names = targets
		}
	}
	if len(names) > 0 {
		firstChip = names[0]
	}
	subjects, err := p.subjectsOn(names, c.Sets)
	if err != nil {
		return nil, err
	}
	source.Many = source.Many || len(names) == 0 && c.SweepKey == "" ||
		slices.ContainsFunc(subjects, func(s compare.Subject) bool { return s.Machine.Processor != subjects[0].Machine.Processor })
	first, m, err := p.OpenOn(ctx, path, source, MachineChoice{ASIC: firstChip})
	if err != nil {
		return nil, err
	}
	if len(names) == 0 {
		if names, err = p.chipsFor(first, m, c); err != nil {
			return nil, err
		}
		if subjects, err = p.subjectsOn(names, c.Sets); err != nil {
			return nil, err
		}
	}
	// Source is compiled once for each processor. Other code is read again only where it does not fit.
	inputs := map[string]*Input{m.Processor: first}
	var others, processors []string
	for i, s := range subjects {
		switch processor := s.Machine.Processor; {
		case inputs[processor] != nil || slices.Contains(processors, processor):
		case !first.isOwnBuild() && hasInstructions(s.Machine, first.Module):
			inputs[processor] = first
		default:
			others, processors = append(others, names[i]), append(processors, processor)
		}
	}
	opened, err := p.openForEach(ctx, path, source, others, first.Compiled != nil)
	if err != nil {
		return nil, err
	}
	for i, in := range opened {
		inputs[processors[i]] = in
	}
	for i := range subjects {
		s := &subjects[i]
		in := inputs[s.Machine.Processor]
		s.Module, s.Compiled, s.Analyze = in.Module, in.isOwnBuild(), in.Analyze
		if c.WithSourceText {
			s.Analyze = in.analyzeWithSourceText
		}
	}
	return subjects, nil
}

func (p *Pipeline) subjectsOn(names, sets []string) (subjects []compare.Subject, err error) {
	subjects = make([]compare.Subject, len(names))
	for i, name := range names {
		if subjects[i].Machine, err = p.LoadMachine(name, sets); err != nil {
			return nil, err
		}
	}
	label(subjects, names)
	return subjects, nil
}

// openForEach opens a file for each named machine, in parallel.
func (p *Pipeline) openForEach(ctx context.Context, path string, source Source, names []string, compiled bool) (inputs []*Input, err error) {
	for name, parts := range inOrder(ctx, names, only(func(ctx context.Context, name string) (*Input, error) {
		in, _, err := p.OpenOn(ctx, path, source, MachineChoice{ASIC: name})
		return in, err
	})) {
		for in, err := range parts {
			if err != nil && compiled {
				err = fmt.Errorf("%w\nnote: this is in the compilation for %s", err, name)
			}
			if err != nil {
				return nil, err
			}
			inputs = append(inputs, in)
		}
	}
	return inputs, ctx.Err()
}

// chipsFor names the machines of a comparison that the user left open. A sweep has only the
// code's own. Otherwise they are the five chips of gfx6 if those run the code, or else its
// own machine and then one board of each other chip that does. For HIP, those are the chips built for compute alone.
func (p *Pipeline) chipsFor(in *Input, own *machines.Machine, c *Comparing) ([]string, error) {
	module, names, processors := in.Module, []string{own.Name}, []string{own.Processor}
	if c.SweepKey != "" || in.bundled {
		return names, nil
	}
	isHIP := in.Compiled != nil && in.Compiled.Kind == compile.HIP
	if usual, err := p.LoadMachine(machines.Default, nil); err != nil || usual.CheckArch(module.Arch) == nil {
		return machines.Chips(), err
	}
	for _, entry := range machines.All() {
		m, err := p.LoadMachine(entry.Name, nil)
		if err != nil {
			return nil, err
		}
		fits := hasInstructions(m, module) && hasRoom(m, module)
		if isHIP {
			fits = !compile.GLSL.CompilesFor(m.Processor)
		}
		if !slices.Contains(processors, m.Processor) && fits &&
			(c.Run.Launch == "" || differingPatternFigure(m, own) == "") {
			names, processors = append(names, m.Name), append(processors, m.Processor)
		}
	}
	return names, nil
}

// hasInstructions reports whether the module's bytes mean on a machine what they were read as.
func hasInstructions(m *machines.Machine, module *kernel.Module) bool {
	return m.CheckArch(module.Arch) == nil && !slices.ContainsFunc(module.Kernels, func(k *kernel.Kernel) bool {
		return slices.ContainsFunc(k.Code, func(in kernel.Instruction) bool { return !in.RunsOn(m.Arch) })
	})
}

// hasRoom reports whether a machine has the registers and LDS for each kernel of the module.
func hasRoom(m *machines.Machine, module *kernel.Module) bool {
	return !slices.ContainsFunc(module.Kernels, func(k *kernel.Kernel) bool {
		resources, _ := occupancy.ResourcesOf(m, k, occupancy.Overrides{})
		_, err := occupancy.Of(m, resources.Usage)
		return err != nil
	})
}

// label names each machine. Where names clash, a file goes by its own name, and then by its place.
func label(subjects []compare.Subject, names []string) {
	uses := map[string]int{}
	for _, s := range subjects {
		uses[s.Machine.Name]++
	}
	seen := map[string]int{}
	for i := range subjects {
		text := subjects[i].Machine.Name
		if _, err := machines.Builtin(names[i]); uses[text] > 1 && err != nil {
			text = filepath.Base(names[i])
		}
		if seen[text]++; seen[text] > 1 {
			text = fmt.Sprintf("%s#%d", text, seen[text])
		}
		subjects[i].Label = text
	}
}
