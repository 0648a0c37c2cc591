// Package amber reads the shaders, pipelines and dispatches of an AmberScript
// file. It passes over the commands that only make and check data.
package amber

import (
	"errors"
	"fmt"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"
)

// A Script is what an Amber file says about its shaders.
type Script struct {
	Shaders   []*Shader
	Pipelines []*Pipeline
	Files     map[string]Text // the virtual files, by their VirtualPath
}

// VirtualPath gives the one spelling of a virtual file's name.
func VirtualPath(name string) string { return path.Clean(strings.ReplaceAll(name, `\`, "/")) }

// A Text is a block of a script.
type Text struct {
	Line int // the script's line on which Body starts
	Body string
}

// A Shader is a SHADER command.
type Shader struct {
	Text
	Name    string
	Stage   string // Amber's word for it
	Format  string // GLSL, HLSL, SPIRV-ASM, SPIRV-HEX, OPENCL-C or PASSTHROUGH
	File    string // the file that holds it, if Body does not
	Virtual string // the VirtualPath of the virtual file that Body comes from, if any
	Target  string // its TARGET_ENV, such as spv1.5
}

// A Pipeline is a PIPELINE or DERIVE_PIPELINE block.
type Pipeline struct {
	Attached []Attachment
	Runs     [][3]int // the groups of each compute RUN
}

// An Attachment is a shader in a pipeline.
type Attachment struct {
	Shader    *Shader
	Stage     string
	Entry     string
	Constants []Constant
	Options   []string // its COMPILE_OPTIONS
}

// A Constant is the value of a specialization constant.
type Constant struct{ ID, Bits uint32 }

type parser struct {
	Script
	lines     []string
	next      int // index of the next line, and so the number of the current one
	shaders   map[string]*Shader
	pipelines map[string]*Pipeline
	current   *Pipeline
}

// Parse reads a script whose lines end in "\n".
func Parse(text string) (*Script, error) {
	p := &parser{lines: strings.Split(text, "\n"), shaders: map[string]*Shader{}, pipelines: map[string]*Pipeline{}}
	p.Files = map[string]Text{}
	for p.next < len(p.lines) {
		line := p.next + 1
		if err := p.command(p.words()); err != nil {
			return nil, fmt.Errorf("line %d: %w", line, err)
		}
	}
	if p.Shaders == nil {
		if strings.Contains(text, " shader]") {
			return nil, errors.New("this is VkScript, and only AmberScript is read: save the shader in a file of its own")
		}
		return nil, errors.New("the script has no SHADER command")
	}
	return &p.Script, nil
}

// words returns the next command: a line, and those that backslashes join to it.
func (p *parser) words() []string {
	var words []string
	for joined := true; joined && p.next < len(p.lines); p.next++ {
		line, _, _ := strings.Cut(p.lines[p.next], "#")
		line, joined = strings.CutSuffix(strings.TrimSpace(line), `\`)
		words = append(words, strings.Fields(line)...)
	}
	return words
}

// block returns the lines up to END.
func (p *parser) block() (Text, error) {
	first := p.next
	for ; p.next < len(p.lines); p.next++ {
		if line, _, _ := strings.Cut(p.lines[p.next], "#"); strings.TrimSpace(line) == "END" {
			p.next++
			return Text{first + 1, strings.Join(p.lines[first:p.next-1], "\n")}, nil
		}
	}
	return Text{}, errors.New("this block has no END")
}

func (p *parser) command(words []string) (err error) {
	if len(words) == 0 {
		return nil
	}
	switch verb, args := words[0], words[1:]; {
	case verb == "SHADER" && len(args) >= 3:
		return p.shader(args)
	case verb == "VIRTUAL_FILE" && len(args) == 1:
		p.Files[VirtualPath(strings.Trim(args[0], `"`))], err = p.block()
	case verb == "PIPELINE" && len(args) == 2:
		p.open(args[1], nil)
	case verb == "DERIVE_PIPELINE" && len(args) == 3:
		parent := p.pipelines[args[2]]
		if parent == nil {
			return fmt.Errorf("there is no pipeline %q", args[2])
		}
		p.open(args[0], slices.Clone(parent.Attached))
	case verb == "ATTACH" && len(args) > 0 && p.current != nil:
		return p.attach(args)
	case verb == "COMPILE_OPTIONS" && len(args) == 1 && p.current != nil:
		var options Text
		options, err = p.block()
		for i := range p.current.Attached {
			if a := &p.current.Attached[i]; a.Shader.Name == args[0] {
				a.Options = strings.Fields(options.Body)
			}
		}
	case verb == "RUN" && len(args) > 1:
		return p.run(args)
	case slices.Contains([]string{"SHADER", "VIRTUAL_FILE", "PIPELINE", "DERIVE_PIPELINE", "ATTACH", "RUN"}, verb):
		return fmt.Errorf("this %s command is incomplete or out of place", verb)
	}
	return err
}

func (p *parser) open(name string, attached []Attachment) {
	p.current = &Pipeline{Attached: attached}
	p.pipelines[name] = p.current
	p.Pipelines = append(p.Pipelines, p.current)
}

// after returns the word that follows a keyword, or "".
func after(words []string, keyword string) string {
	if at := slices.Index(words, keyword); at >= 0 && at+1 < len(words) {
		return strings.Trim(words[at+1], `"`)
	}
	return ""
}

func (p *parser) shader(args []string) (err error) {
	s := &Shader{Stage: args[0], Name: args[1], Format: args[2], File: after(args[3:], "FILE"), Target: after(args[3:], "TARGET_ENV")}
	if p.shaders[s.Name] != nil {
		return fmt.Errorf("there are two shaders named %q", s.Name)
	}
	p.shaders[s.Name] = s
	p.Shaders = append(p.Shaders, s)
	switch virtual := after(args[3:], "VIRTUAL_FILE"); {
	case virtual != "":
		s.Virtual = VirtualPath(virtual)
		if s.Text = p.Files[s.Virtual]; s.Line == 0 {
			return fmt.Errorf("there is no virtual file %q", virtual)
		}
	case s.File == "" && s.Format != "PASSTHROUGH":
		s.Text, err = p.block()
	}
	return err
}

func (p *parser) attach(args []string) error {
	s := p.shaders[args[0]]
	if s == nil {
		return fmt.Errorf("there is no shader %q", args[0])
	}
	a := Attachment{Shader: s, Stage: s.Stage, Entry: after(args[1:], "ENTRY_POINT")}
	if stage := after(args[1:], "TYPE"); stage != "" {
		a.Stage = stage
	}
	for i := 1; i < len(args); i++ {
		if args[i] == "SPECIALIZE" {
			c, ok := constant(args[i+1:])
			if !ok {
				return errors.New("write SPECIALIZE ID AS uint32|int32|float VALUE")
			}
			a.Constants = append(a.Constants, c)
		}
	}
	// In a derived pipeline, a shader takes the place of the one of its stage.
	p.current.Attached = append(slices.DeleteFunc(p.current.Attached, func(b Attachment) bool { return b.Stage == a.Stage }), a)
	return nil
}

func constant(words []string) (Constant, bool) {
	if len(words) < 4 || words[1] != "AS" {
		return Constant{}, false
	}
	id, idErr := strconv.ParseUint(words[0], 0, 32)
	if words[2] == "float" {
		value, err := strconv.ParseFloat(words[3], 32)
		return Constant{uint32(id), math.Float32bits(float32(value))}, idErr == nil && err == nil
	}
	value, err := strconv.ParseInt(words[3], 0, 33)
	return Constant{uint32(id), uint32(value)}, idErr == nil && err == nil && strings.HasSuffix(words[2], "int32")
}

// base keeps a leading zero from meaning octal.
func base(number string) int {
	if strings.HasPrefix(number, "0x") {
		return 0
	}
	return 10
}

func (p *parser) run(args []string) error {
	if args[0] == "TIMED_EXECUTION" {
		args = args[1:]
	}
	pipeline := p.pipelines[args[0]]
	if pipeline == nil {
		return fmt.Errorf("there is no pipeline %q", args[0])
	}
	if len(args) > 1 && (strings.HasPrefix(args[1], "DRAW_") || args[1] == "RAYGEN") {
		return nil
	}
	var groups [3]int
	for i := range groups {
		if len(args) != 4 {
			return errors.New("write RUN PIPELINE X Y Z")
		}
		count, err := strconv.ParseUint(args[i+1], base(args[i+1]), 31)
		if err != nil {
			return fmt.Errorf("%q is not a number of groups", args[i+1])
		}
		groups[i] = int(count)
	}
	pipeline.Runs = append(pipeline.Runs, groups)
	return nil
}
