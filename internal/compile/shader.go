package compile

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gcnca/gcnca/internal/compile/radv"
	"github.com/gcnca/gcnca/internal/compile/spirv"
	"github.com/gcnca/gcnca/internal/diag"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// A shader is one entry point on its way to the driver.
type shader struct {
	spirv.EntryPoint
	module *spirv.Module
	kind   Kind         // "" for a stub stage
	files  []stagedFile // its source, and what that includes
	title  string       // its name in the listing; "" leaves it out
	groups [3]int
}

// shaders compiles each selected entry point of a source in HLSL, GLSL or SPIR-V.
func (j *job) shaders(src Source) error {
	needs := j.toolsFor(src)
	if j.Link != nil {
		needs = append(needs, j.toolsFor(*j.Link)...)
	}
	if err := j.need(needs...); err != nil {
		return err
	}
	list, err := j.entryPoints(src)
	if err != nil {
		return err
	}
	if j.Link != nil {
		linked, err := j.entryPoints(*j.Link)
		if err != nil {
			return fmt.Errorf("--link %s: %w", j.Link.Path, err)
		}
		if list = append(list, linked...); !formPipeline(list) {
			return errors.New("--link needs two different graphics stages, such as one vertex and one fragment shader")
		}
	}
	for i := range list {
		if slices.ContainsFunc(list, func(s shader) bool { return s.Name == list[i].Name && s.Stage != list[i].Stage }) {
			list[i].title += "_" + string(list[i].Stage)
		}
	}
	if formPipeline(list) {
		return j.pipeline(list...)
	}
	for _, s := range list {
		if err := j.pipeline(s); err != nil {
			return err
		}
	}
	return nil
}

// graphicsStages are in the order of a pipeline.
var graphicsStages = []kernel.Stage{kernel.Vertex, kernel.Hull, kernel.Domain, kernel.Geometry, kernel.Pixel}

// formPipeline reports whether shaders are several, each of another graphics stage.
func formPipeline(list []shader) bool {
	stages := 0
	for _, stage := range graphicsStages {
		if ofStage(list, stage) != nil {
			stages++
		}
	}
	return stages > 1 && stages == len(list)
}

func ofStage(list []shader, stage kernel.Stage) *shader {
	if at := slices.IndexFunc(list, func(s shader) bool { return s.Stage == stage }); at >= 0 {
		return &list[at]
	}
	return nil
}

func (j *job) entryPoints(src Source) ([]shader, error) {
	first := len(j.staged)
	m, err := j.toSPIRV(src)
	if err != nil {
		return nil, err
	}
	var list []shader
	var offered []string
	for _, e := range m.EntryPoints() {
		offered = append(offered, fmt.Sprintf("%q (%s)", e.Name, e.Stage))
		if src.Entry != "" && src.Entry != e.Name || src.Stage != "" && src.Stage != e.Stage {
			continue
		}
		if e.Stage == "" {
			return nil, fmt.Errorf("%q is a kind of shader that these chips cannot run", e.Name)
		}
		list = append(list, shader{EntryPoint: e, module: m, kind: src.Kind, files: j.staged[first:], title: e.Name})
	}
	if list == nil {
		return nil, fmt.Errorf("no entry point matches --entry and --stage; it has %s", strings.Join(offered, ", "))
	}
	return list, nil
}

// pipeline compiles a compute shader, or some of the graphics stages, into the listing.
func (j *job) pipeline(stages ...shader) (err error) {
	if stages[0].Stage != kernel.Compute {
		if stages, err = j.completePipeline(stages); err != nil {
			return err
		}
	}
	request, err := j.request(stages)
	if err != nil {
		return err
	}
	reply, err := j.callDriver(request)
	if failure, ok := errors.AsType[*ToolError](err); ok && failure.Crash != "" {
		return fmt.Errorf("%w\n%s", err, crashHint(targetOf(j.Chip).Arch, stages))
	} else if err != nil {
		return err
	}
	j.out.Steps = append(j.out.Steps, Step{Tool: RADV, Version: reply.Version})
	located := j.locate(request, reply)
	for i, s := range stages {
		// A geometry shader comes before the driver's shader that copies its vertices.
		at := slices.IndexFunc(reply.Executables, func(e radv.Executable) bool { return slices.Contains(e.Stages, s.Stage) })
		if s.title == "" {
			continue
		} else if at < 0 {
			return fmt.Errorf("the driver made no code for the %s shader, which has no effect", s.Stage)
		}
		e := &reply.Executables[at]
		if len(e.Stages) > 1 {
			j.note(diag.GeneratedPartner, "this chip runs the %s and %s stages as one shader, so the figures are for both", e.Stages[0], e.Stages[1])
			if s.Stage != e.Stage && ofStage(stages, e.Stage).title != "" {
				continue
			}
			s.Stage = e.Stage
		}
		module, err := spirv.Parse(request.Stages[i].SPIRV) // it has the bindings that the driver saw
		if err != nil {
			return err
		}
		about := codeFacts{starts: e.BlockStarts(), origins: located[at], tables: descriptorTables(reply.Bindings, module), pointers: e.Tables()}
		about.formats = s.kind != HLSL || placeOf(s.files, "image_format") != "" // HLSL's compilers guess them from the type.
		name, err := j.listing.addShader(targetOf(j.Chip).Arch, s, e, about)
		if err != nil {
			return err
		}
		if len(e.Stages) == 1 {
			j.out.Arguments[name] = e.Arguments(module.Blocks())
		}
		facts := Shader{Name: name, Groups: s.groups}
		for _, figure := range e.Statistics {
			if !strings.Contains(strings.ToLower(figure.Name), "hash") {
				facts.Statistics = append(facts.Statistics, Statistic(figure))
			}
		}
		j.out.Shaders = append(j.out.Shaders, facts)
	}
	return nil
}

func (j *job) request(stages []shader) (r radv.Request, err error) {
	const maxGroupSize, maxTargets = 1024, 8 // Vulkan's limits on RADV, which it does not check
	stages = slices.Clone(stages)
	var modules []*spirv.Module
	for i := range stages {
		stages[i].module = stages[i].module.Clone() // bindings and locations may be renumbered
		modules = append(modules, stages[i].module)
	}
	for i := 1; i < len(stages); i++ {
		if err := j.joinStages(stages[i-1], stages[i]); err != nil {
			return r, err
		}
	}
	r.Primitive = primitiveOf(stages)
	for _, s := range stages {
		switch s.Stage {
		case kernel.Vertex:
			r.Inputs, err = s.module.Inputs(s.EntryPoint)
		case kernel.Pixel:
			if r.Targets, err = s.module.Outputs(s.EntryPoint); len(r.Targets) > 0 && r.Targets[len(r.Targets)-1].Location >= maxTargets {
				err = fmt.Errorf("a fragment shader has at most %d colour outputs", maxTargets)
			}
		case kernel.Compute:
			if g := s.GroupShape; slices.Max(g[:]) > maxGroupSize || g[0]*g[1]*g[2] > maxGroupSize {
				err = fmt.Errorf("its group of %d×%d×%d is above the limit of %d work-items", g[0], g[1], g[2], maxGroupSize)
			}
		}
		if err != nil {
			return r, err
		}
	}
	r.Layout, err = spirv.Bind(modules...)
	for i, s := range stages {
		r.Stages = append(r.Stages, radv.Stage{Stage: s.Stage, Entry: s.Name, SPIRV: modules[i].Bytes()})
	}
	return r, err
}

func crashHint(arch isa.Arch, stages []shader) string {
	if !arch.Has(isa.MustOp("v_add_f16")) && slices.ContainsFunc(stages, func(s shader) bool { return s.module.UsesFloat16() }) {
		return "The shader has 16-bit float arithmetic, which chips before gfx8 lack."
	}
	return "The driver checks no limit: one known cause is more shared memory than a group may have."
}

// primitiveOf gives what the vertex shader's vertices are drawn as.
func primitiveOf(stages []shader) radv.Primitive {
	if hull := ofStage(stages, kernel.Hull); hull != nil {
		return radv.Primitive{Patch: true, Vertices: cmp.Or(hull.module.PatchVertices(hull.EntryPoint), hull.OutputVertices)}
	}
	if geometry := ofStage(stages, kernel.Geometry); geometry != nil {
		return radv.Primitive{Vertices: geometry.InputVertices}
	}
	return radv.Primitive{}
}
