package listing

import (
	"strings"

	"github.com/gcnca/gcnca/internal/rsrc"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// Mesa's logs mix code with IR that looks like it, so code is read only after
// "disasm:" (RADV) or "Shader ... disassembly:" (radeonsi), up to the next line
// that is Mesa's own. Statistics come later and in another order, and are
// matched to the code by title.

type mesaState struct {
	title     string // the latest, such as "vertex shader as vs"
	inCode    bool
	inStats   bool
	stats     *function              // that the open statistics describe, if its code was printed
	waiting   map[string][]*function // for statistics, by title
	shape     [3]int                 // from the IR of the next compute shader
	continues bool                   // the next part belongs to the current shader
}

func isMesaCodeStart(s string) bool {
	return strings.EqualFold(s, "disasm:") || hasPrefix(s, "Shader ") && hasPrefix(s[max(len(s)-len("disassembly:"), 0):], "disassembly:")
}

func (r *reader) detectMesa() {
	if !strings.Contains(r.text, "disas") && !strings.Contains(r.text, "DISAS") {
		return
	}
	for line := range filledLines(r.text) {
		if isMesaCodeStart(trim(line)) {
			r.module.Dialect, r.mesa.waiting = dialectMesa, map[string][]*function{}
			return
		}
	}
}

// mesaStage returns the stage and the kernel's name that a title stands for.
func mesaStage(title string) (kernel.Stage, string) {
	for _, s := range [...]struct {
		title string
		stage kernel.Stage
		name  string
	}{
		{"Compute Shader", kernel.Compute, "compute"},
		{"Pixel Shader", kernel.Pixel, "pixel"},
		{"Vertex Shader", kernel.Vertex, "vertex"},
		{"Tessellation Control Shader", kernel.Hull, "hull"},
		{"Tessellation Evaluation Shader", kernel.Domain, "domain"},
		{"Geometry Shader", kernel.Geometry, "geometry"},
		{"GS Copy Shader", kernel.Vertex, "copy"},
	} {
		if hasPrefix(title, s.title) {
			return s.stage, s.name
		}
	}
	return "", ""
}

// mesaLine reads a line of a Mesa log, and reports false if it is code.
func (r *reader) mesaLine(s string) bool {
	m := &r.mesa
	if m.inCode && inFamily(s) {
		return false
	}
	// On gfx9 one program holds two stages, and goes by the later one.
	if first, last, merged := strings.Cut(s, " + "); merged && (hasPrefix(first, "Vertex") || hasPrefix(first, "Tessellation Evaluation")) {
		s = last
	}
	stage, _ := mesaStage(s)
	switch {
	case stage != "":
		m.title, m.inCode, m.continues = strings.ToLower(strings.Join(strings.Fields(strings.TrimSuffix(s, ":")), " ")), false, false
	case isMesaCodeStart(s):
		r.beginMesaCode(!strings.EqualFold(s, "disasm:"))
	case hasPrefix(s, "*** SHADER STATS"):
		m.inCode, m.inStats, m.stats, m.continues = false, true, nil, false
		// A second "Geometry Shader" block is the copy shader's, whose code is not printed.
		if queue := m.waiting[m.title]; len(queue) > 0 {
			m.stats, m.waiting[m.title] = queue[0], queue[1:]
		}
	case strings.HasPrefix(s, "***"), hasPrefix(s, "shader:"), hasPrefix(s, "/* constant data"), hasPrefix(s, "After "), hasPrefix(s, "; ModuleID"):
		m.inCode, m.inStats = false, false
	case m.inCode:
		return false
	case m.inStats && m.stats != nil:
		mesaStatistic(m.stats, s)
	default:
		for _, key := range [...]string{"workgroup-size:", "workgroup_size:", "local-size:"} {
			if shape, ok := cutPrefix(s, key); ok && !strings.Contains(shape, "variable") {
				m.shape = shapeOf(shape)
			}
		}
	}
	return true
}

func (r *reader) beginMesaCode(inParts bool) {
	m := &r.mesa
	m.inCode, m.inStats, r.stray = true, false, nil
	if inParts && m.continues && r.open() && !r.afterLastInstruction() {
		r.resolveBranches() // each part has labels of its own
		return
	}
	stage, name := mesaStage(m.title)
	f := r.beginFunction(name)
	if f.Stage, m.continues = stage, inParts; !inParts {
		f.ABI.Convention = kernel.RADV
	}
	if stage == kernel.Compute {
		f.Declared.GroupShape, m.shape = m.shape, [3]int{}
	}
	m.waiting[m.title] = append(m.waiting[m.title], f)
}

func mesaStatistic(f *function, s string) {
	key, value, _ := strings.Cut(s, ":")
	n, ok := leadingNumber(value)
	if !ok {
		return
	}
	switch d := &f.Declared; strings.ToLower(strings.Join(strings.Fields(key), " ")) {
	case "sgprs":
		d.SGPRs = n
	case "vgprs":
		d.VGPRs, d.From = n, "Mesa's statistics"
	case "spilled sgprs":
		d.SpilledSGPRs = n
	case "spilled vgprs":
		d.SpilledVGPRs = n
	case "lds size":
		d.LDSBytes = n
	case "lds":
		if d.LDSBytes = n; strings.Contains(value, "blocks") {
			d.LDSBytes *= rsrc.LDSBlockBytes(f.Arch.Major())
		}
	case "scratch size", "scratch":
		d.ScratchBytes = (n + isa.Lanes - 1) / isa.Lanes // both count a wave's
	}
}
