package compile

// Assembly for Mesa does not describe a kernel's arguments, so they are read from clang's IR.

import (
	"fmt"
	"math/bits"
	"strconv"
	"strings"

	"github.com/gcnca/gcnca/internal/lazyre"
	"github.com/gcnca/gcnca/kernel"
)

var (
	kernelHeading = lazyre.New(`^define .*amdgpu_kernel void @"?([^"(]+)"?\((.*)\) .*!kernel_arg_base_type (!\d+) .*!kernel_arg_name (!\d+)`)
	byReference   = lazyre.New(`byref\((.*)\) align (\d+)`)
	sequenceType  = lazyre.New(`^([<[])(\d+) x (.*)[]>]$`)
	parameterType = lazyre.New(`^(<[^>]*>|ptr addrspace\(\d+\)|\S+)`)
	quotedText    = lazyre.New(`!"([^"]*)"`)
)

// scalarTypes gives the bytes of IR's scalars, and their signed names in OpenCL.
var scalarTypes = map[string]struct {
	size int
	name string
}{
	"i8": {1, "char"}, "i16": {2, "short"}, "i32": {4, "int"}, "i64": {8, "long"},
	"half": {2, "half"}, "float": {4, "float"}, "double": {8, "double"},
}

// irDefinitions holds the text of a module's named types and metadata nodes.
type irDefinitions map[string]string

// kernelArguments gives the explicit arguments of each kernel whose types it can lay out.
func kernelArguments(ir string) map[string]kernel.SourceArgs {
	definitions := irDefinitions{}
	var headings [][]string
	for line := range strings.Lines(ir) {
		if name, text, ok := strings.Cut(line, " = "); ok && (line[0] == '%' || line[0] == '!') {
			definitions[name] = strings.TrimPrefix(strings.TrimSpace(text), "type ")
		} else if m := kernelHeading().FindStringSubmatch(line); m != nil {
			headings = append(headings, m)
		}
	}
	all := map[string]kernel.SourceArgs{}
	for _, m := range headings {
		types, names := quotedText().FindAllStringSubmatch(definitions[m[3]], -1), quotedText().FindAllStringSubmatch(definitions[m[4]], -1)
		var args []kernel.Arg
		end, parameters := 0, splitTypes(m[2])
		for i := 0; i < len(parameters) && len(types) == len(parameters) && len(names) == len(parameters); i++ {
			arg, align := definitions.argument(parameters[i], types[i][1])
			if align == 0 {
				break
			}
			arg.Name, arg.Offset = names[i][1], alignUp(end, align)
			args, end = append(args, arg), arg.Offset+arg.Size
		}
		if len(args) == len(parameters) {
			all[m[1]] = kernel.SourceArgs{Args: args}
		}
	}
	return all
}

func alignUp(n, align int) int { return (n + align - 1) / align * align }

// argument describes a parameter of a type in the source, and gives its alignment, or 0.
func (d irDefinitions) argument(parameter, source string) (arg kernel.Arg, align int) {
	arg = kernel.Arg{Kind: "by_value", Type: source}
	if m := byReference().FindStringSubmatch(parameter); m != nil {
		if arg.Size, align = d.layout(m[1]); align > 0 {
			align, _ = strconv.Atoi(m[2])
		}
		return arg, align
	}
	element, count := parameterType().FindString(parameter), ""
	arg.Size, align = d.layout(element)
	if m := sequenceType().FindStringSubmatch(element); m != nil {
		count, element = m[2], m[3]
	}
	switch scalar, ok := scalarTypes[element]; {
	case !ok:
		arg.Kind = "pointer"
	case strings.HasPrefix(source, "u") && element[0] == 'i':
		arg.Type = fmt.Sprint("u", scalar.name, count)
	default:
		arg.Type = scalar.name + count
	}
	return arg, align
}

// layout gives the size and alignment of a type, or zeros.
func (d irDefinitions) layout(t string) (size, align int) {
	if m := sequenceType().FindStringSubmatch(t); m != nil {
		count, _ := strconv.Atoi(m[2])
		if size, align = d.layout(m[3]); m[1] == "<" && align > 0 {
			size <<= bits.Len(uint(count - 1))
			return size, size
		}
		return size * count, align
	}
	switch members, packed := strings.CutPrefix(t, "<"); {
	case t == "ptr addrspace(3)" || t == "ptr addrspace(5)":
		return 4, 4
	case strings.HasPrefix(t, "ptr"):
		return 8, 8
	case strings.HasPrefix(t, "%"):
		return d.layout(d[t])
	case strings.HasPrefix(members, "{"):
		align = 1
		for _, member := range splitTypes(strings.TrimSuffix(strings.TrimSuffix(members[1:], ">"), "}")) {
			own, ownAlign := d.layout(member)
			if ownAlign == 0 {
				return 0, 0
			} else if packed {
				ownAlign = 1
			}
			size, align = alignUp(size, ownAlign)+own, max(align, ownAlign)
		}
		return alignUp(size, align), align
	}
	return scalarTypes[t].size, scalarTypes[t].size
}

// splitTypes cuts a list at the commas that lie in no bracket.
func splitTypes(list string) (items []string) {
	depth, start := 0, 0
	for i, c := range list + "," {
		switch {
		case strings.ContainsRune("(<[{", c):
			depth++
		case strings.ContainsRune(")>]}", c):
			depth--
		case c == ',' && depth == 0 && strings.TrimSpace(list[start:i]) != "":
			items, start = append(items, strings.TrimSpace(list[start:i])), i+1
		}
	}
	return items
}
