package launch

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/gcnca/gcnca/internal/tomlfile"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// A parser reads a launch in two passes. The first checks everything and adds up
// the sizes; only then does the second make and read the data.
type parser struct {
	*Launch
	limit  int64
	named  map[string]*Resource
	second []func()
	err    *kernel.Error
}

// Load reads the launch file at path. Its error is a *kernel.Error.
func Load(path string) (*Launch, error) {
	text, err := readStart(path, MaxFileBytes+1)
	if err != nil {
		return nil, &kernel.Error{File: path, Cause: "cannot read the launch file: " + reason(err), Err: err}
	}
	return Parse(path, text)
}

func readStart(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(io.LimitReader(file, limit))
	return data, cmp.Or(err, file.Close())
}

// reason returns an error's text without the path, which the message already has.
func reason(err error) string {
	if inPath, ok := errors.AsType[*fs.PathError](err); ok {
		err = inPath.Err
	}
	return err.Error()
}

// Parse reads the text of a launch file. Its data files lie relative to path.
func Parse(path string, text []byte) (*Launch, error) { return parse(path, text, MaxBytes) }

func parse(path string, data []byte, limit int64) (*Launch, error) {
	if len(data) > MaxFileBytes {
		return nil, &kernel.Error{File: path, Cause: fmt.Sprintf("a launch file may have at most %d MiB", MaxFileBytes>>20), Suggestion: "put large data in files"}
	}
	values, lines, err := tomlfile.Decode(path, data)
	if err != nil {
		return nil, err
	}
	p := &parser{Launch: &Launch{File: path, lines: lines}, limit: limit, named: map[string]*Resource{}}
	section{p, "", values}.readLaunch()
	for _, step := range p.second {
		if p.err == nil {
			step()
		}
	}
	if p.err != nil {
		return nil, p.err
	}
	return p.Launch, nil
}

func (s section) readLaunch() {
	if version := s.integer("version", 1, math.MaxInt32); version > Version {
		s.fail("version", "this gcnca reads launch files up to version %d, not %d", Version, version)
	}
	s.allow("version kernel groups group_size global_offset abi lds_bytes scratch_bytes mode skip_missing_calls",
		"arg buffer image sampler table register attribute export")
	s.readDispatch()
	args := s.sections("arg")
	s.Args = make([]Arg, len(args))
	for i, arg := range args {
		arg.readArg(&s.Args[i])
	}
	for _, part := range []struct {
		kind Kind
		read func(section, *Resource)
	}{{Buffer, section.readBuffer}, {Image, section.readImage}, {Sampler, section.readSampler}, {Export, section.readExport}} {
		for _, child := range s.sections(string(part.kind)) {
			part.read(child, child.declare(part.kind, ""))
		}
	}
	// Whatever refers to a resource comes after all have their names.
	tables := s.sections(string(Table))
	for _, table := range tables {
		table.declare(Table, "")
	}
	for _, table := range tables {
		if s.err == nil {
			table.readTable(s.named[table.text("name")])
		}
	}
	for i, arg := range args {
		if arg.has("pointer") || arg.has("descriptor") {
			s.Args[i].Value = arg.readValue()
		}
	}
	for _, register := range s.sections("register") {
		register.readRegister()
	}
	s.Attributes = map[int][3][4]uint32{}
	for _, attribute := range s.sections("attribute") {
		attribute.readAttribute()
	}
}

func (s section) readDispatch() {
	s.need("groups", "group_size")
	s.Kernel = s.text("kernel")
	s.Groups, s.GroupSize = s.box("groups", 1, MaxGroups), s.box("group_size", 1, MaxGroupSize)
	s.GlobalOffset = s.box("global_offset", 0, math.MaxInt32)
	if count := float64(s.Groups[0]) * float64(s.Groups[1]) * float64(s.Groups[2]); count > MaxGroups {
		s.fail("groups", "%.0f groups are past the limit of %d", count, MaxGroups)
		s.Groups = [3]int{1, 1, 1}
	}
	if s.GroupItems() > MaxGroupSize {
		s.fail("group_size", "%d work-items are past the limit of %d", s.GroupItems(), MaxGroupSize)
	}
	conventions := []kernel.Convention{kernel.Unstated, kernel.AMDHSA, kernel.Mesa3D, kernel.OldMesa, kernel.Catalyst}
	s.Convention = conventions[choice(s, "abi", conventions...)]
	s.LDSBytes, s.ScratchBytes = s.optional("lds_bytes", MaxLDSBytes), s.optional("scratch_bytes", MaxScratchBytes)
	s.Mode = s.optional("mode", 0x3ff)
	s.SkipMissingCalls = s.flag("skip_missing_calls")
}

func (s section) readArg(arg *Arg) {
	s.allow("name type value align local_bytes pointer descriptor", dataKeys, expectKeys)
	if s.has("align") {
		if arg.Align = s.integer("align", 1, maxAlignment); arg.Align&(arg.Align-1) != 0 {
			s.fail("align", "want a power of two, not %d", arg.Align)
		} else if !s.has("value") {
			s.fail("align", "only a value has an alignment")
		}
	}
	arg.Name = s.text("name")
	switch s.oneOf("value local_bytes pointer descriptor") {
	case "":
		s.need("type")
		arg.Pointer = s.declare(Buffer, fmt.Sprint("arg", len(s.Resources)))
		s.readBufferData(arg.Pointer)
		arg.Type = arg.Pointer.Type
		return
	case "value":
		s.need("type")
		arg.Type = s.elementType(U32)
		if arg.Bytes = s.elements("value", arg.Type); len(arg.Bytes) > MaxArgumentBytes {
			s.fail("value", "an argument may have at most %d bytes", MaxArgumentBytes)
		}
	case "local_bytes":
		arg.Type, arg.LocalBytes = s.elementType(U32), s.integer("local_bytes", 1, MaxLDSBytes)
	}
	for key := range strings.FieldsSeq(dataKeys + " " + expectKeys) {
		s.oneOf("value local_bytes pointer descriptor " + key)
	}
}

// readValue reads one of value, pointer and descriptor.
func (s section) readValue() Value {
	key := s.oneOf("value pointer descriptor")
	switch key {
	case "":
		s.fail("", "want one of value, pointer and descriptor")
		return Value{}
	case "value":
		return Value{Words: wordsOf(s.elements(key, s.elementType(s.typeOfValue(key))))}
	}
	r := s.named[s.text(key)]
	switch {
	case r == nil || r.Kind == Export:
		s.fail(key, "no buffer, image, sampler or table is named %q", s.text(key))
		return Value{}
	case key == "descriptor":
		return Value{Descriptor: r}
	case r.Kind == Sampler:
		s.fail(key, "a sampler has no address; use descriptor")
	}
	return Value{Pointer: r}
}

// wordsOf returns bytes as dwords, the last one padded.
func wordsOf(bytes []byte) []uint32 {
	bytes = append(bytes, 0, 0, 0)
	words := make([]uint32, len(bytes)/4)
	for i := range words {
		words[i] = binary.LittleEndian.Uint32(bytes[4*i:])
	}
	return words
}

func (s section) readRegister() {
	s.allow("at type value pointer descriptor system")
	s.need("at")
	first, count, ok := parseRegisters(s.text("at"))
	if !ok {
		s.fail("at", "want registers such as s4, s[4:11], v0, m0, vcc or exec, not %q", s.text("at"))
	}
	r := Register{First: first, Count: count}
	if s.oneOf("value pointer descriptor system") == "system" {
		values := []System{GroupX, GroupY, GroupZ, GroupInfo, MergedWaveInfo, ScratchOffset, LocalX, LocalY, LocalZ, ItemIndex}
		i := choice(s, "system", values...)
		if r.System = values[i]; count != 1 {
			s.fail("at", "a system value fills one register")
		} else if i >= slices.Index(values, LocalX) && !first.IsVGPR() {
			s.fail("at", "%s differs between lanes, so it needs a VGPR", r.System)
		}
	} else {
		r.Value = s.readValue()
		switch {
		case count == r.Dwords():
		case count == 1 && r.Pointer != nil:
			r.Pointer.Low = true
		case count == 1 && first.IsVGPR() && r.Words != nil:
		case count == 4 && r.Descriptor != nil: // the short form of an image's
		default:
			s.fail("at", "%d registers cannot hold a value of %d dwords", count, r.Dwords())
		}
	}
	s.Registers = append(s.Registers, r)
}

func parseRegisters(text string) (first isa.Reg, count int, ok bool) {
	switch text {
	case "m0":
		return isa.M0, 1, true
	case "vcc":
		return isa.VCCLo, 2, true
	case "exec":
		return isa.ExecLo, 2, true
	}
	var file rune
	var low, high int
	if n, _ := fmt.Sscanf(text, "%c[%d:%d]", &file, &low, &high); n != 3 || text != fmt.Sprintf("%c[%d:%d]", file, low, high) {
		if n, _ = fmt.Sscanf(text, "%c%d", &file, &low); n != 2 || text != fmt.Sprintf("%c%d", file, low) {
			return 0, 0, false
		}
		high = low
	}
	if file == 'v' {
		first = isa.V0
	}
	ok = low >= 0 && low <= high && (file == 's' && high < isa.NumSGPRs || file == 'v' && high < isa.NumVGPRs)
	return first + isa.Reg(low), high - low + 1, ok
}

func (s section) readAttribute() {
	s.allow("index type value vertices")
	s.need("index")
	index := s.integer("index", 0, 63)
	if _, taken := s.Attributes[index]; taken {
		s.fail("index", "attribute %d is given twice", index)
	}
	rows, key := s.list("vertices"), s.oneOf("value vertices")
	if key == "value" {
		rows = []any{s.values[key], s.values[key], s.values[key]}
	}
	var vertices [3][4]uint32
	if len(rows) != len(vertices) {
		s.fail("vertices", "want three arrays, one for each vertex, or a single value")
		return
	}
	t := []Type{F32, U32, I32}[choice(s, "type", F32, U32, I32)]
	for i, row := range rows {
		channels := wordsOf(section{s.parser, s.path, map[string]any{key: row}}.elements(key, t))
		if copy(vertices[i][:], channels) < len(channels) {
			s.fail(key, "an attribute has at most four channels")
		}
	}
	s.Attributes[index] = vertices
}
