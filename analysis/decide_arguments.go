package analysis

// Options.Args, from the user's names and text to the bytes of a kernel's arguments.

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gcnca/gcnca/internal/lanes"
	"github.com/gcnca/gcnca/internal/lazyre"
	"github.com/gcnca/gcnca/internal/words"
	"github.com/gcnca/gcnca/kernel"
	"github.com/x448/float16"
)

// A numberKind is how an argument's text is read.
type numberKind uint8

const (
	anyNumber numberKind = iota // an integer of either sign, or a float if it is written as one
	signedNumber
	unsignedNumber
	floatNumber
)

// numberTypes gives the scalar types of OpenCL and of code object metadata. Their size is the argument's own.
var numberTypes = map[string]numberKind{
	"char": signedNumber, "short": signedNumber, "int": signedNumber, "long": signedNumber,
	"uchar": unsignedNumber, "ushort": unsignedNumber, "uint": unsignedNumber, "ulong": unsignedNumber,
	"half": floatNumber, "float": floatNumber, "double": floatNumber,
}

var vectorType = lazyre.New(`^([a-z]+)(2|3|4|8|16)$`)

// maxArgumentOffset bounds +OFFSET where a file does not say how many bytes its arguments take.
const maxArgumentOffset = 1 << 16

// A parameter is an argument, push constant or uniform, with the numbers that it is made of.
type parameter struct {
	arg   kernel.Arg
	index string // "" for a uniform
	kind  numberKind
	parts []lanes.Argument // none for a structure
}

func (p *parameter) label() string { return cmp.Or(p.arg.Name, p.index) }

// describe spells a parameter for a list, such as "2 n (int, +16)".
func (p *parameter) describe() string {
	facts := cmp.Or(p.arg.Type, p.arg.Kind, words.Count(p.arg.Size, "byte"))
	if p.index != "" {
		facts += fmt.Sprint(", +", p.arg.Offset)
	}
	return strings.TrimSpace(p.index+" "+p.arg.Name) + " (" + facts + ")"
}

func parametersOf(k *kernel.Kernel) (list []parameter) {
	for i, arg := range k.ExplicitArgs() {
		list = append(list, newParameter(arg, 0, strconv.Itoa(i)))
	}
	for block, uniforms := range k.SourceArgs.Uniforms {
		for _, arg := range uniforms.Members {
			list = append(list, newParameter(arg, block+1, ""))
		}
	}
	return list
}

func newParameter(arg kernel.Arg, block int, index string) parameter {
	p := parameter{arg: arg, index: index, kind: numberTypes[arg.Type]}
	whole := lanes.Argument{Name: p.label(), Block: block, Offset: arg.Offset, Size: arg.Size}
	whole.Pointer, whole.Float = arg.Kind != "" && arg.Kind != "by_value", p.kind == floatNumber
	if m := vectorType().FindStringSubmatch(arg.Type); m != nil && numberTypes[m[1]] != anyNumber {
		count, _ := strconv.Atoi(m[2])
		part := whole
		// A vector of three may take the room of four.
		p.kind, part.Size = numberTypes[m[1]], arg.Size/count
		if count == 3 && arg.Size%3 != 0 {
			part.Size = arg.Size / 4
		}
		for i := 0; i < count && part.Size >= 1 && part.Size <= 8; i++ {
			if part.Name = fmt.Sprintf("%s.s%x", whole.Name, i); count <= 4 {
				part.Name = whole.Name + "." + "xyzw"[i:i+1]
			}
			part.Offset, part.Float = arg.Offset+i*part.Size, p.kind == floatNumber
			p.parts = append(p.parts, part)
		}
	} else if whole.Pointer || slices.Contains([]int{1, 2, 4, 8}, arg.Size) {
		p.parts = []lanes.Argument{whole}
	}
	return p
}

// argumentsOf lists the numbers that a kernel is passed, with the values that the options give.
func argumentsOf(file string, k *kernel.Kernel, opts *Options, used usedOptions) (all []lanes.Argument, err error) {
	if len(k.Loops) == 0 && len(opts.Args) == 0 {
		return nil, nil
	}
	parameters := parametersOf(k)
	for _, p := range parameters {
		all = append(all, p.parts...)
	}
	for _, name := range sortedKeys(opts.Args) {
		parts, kind, err := findArgument(k, parameters, name)
		if err == nil && parts != nil {
			used[argumentKey(name)] = true
			all, err = giveArgument(all, parts, kind, opts.Args[name])
		}
		if err != nil {
			return nil, fmt.Errorf("%s: --arg %s: %w; %s", file, name, err, listArguments([]*kernel.Kernel{k}))
		}
	}
	return all, nil
}

// findArgument gives the numbers that a name stands for, or nil if the kernel has no such name.
func findArgument(k *kernel.Kernel, parameters []parameter, name string) (parts []lanes.Argument, kind numberKind, err error) {
	if digits, ok := strings.CutPrefix(name, "+"); ok {
		offset, err := strconv.ParseInt(digits, 0, 32)
		switch {
		case err != nil || offset < 0 || offset%4 != 0:
			return nil, 0, errors.New("an offset is a multiple of 4 bytes")
		case int(offset) >= argumentBytes(k):
			return nil, 0, nil
		}
		for _, p := range parameters {
			if p.index != "" && slices.ContainsFunc(p.parts, func(a lanes.Argument) bool { return a.Offset == int(offset) && a.Size == 4 }) {
				kind = p.kind
			}
		}
		return []lanes.Argument{{Name: name, Offset: int(offset), Size: 4}}, kind, nil
	}
	if parts, kind, err = findByName(parameters, func(full string) bool { return full == name }); parts != nil || err != nil {
		return parts, kind, err
	}
	// The name of a uniform's block may be left out.
	isShader := k.ABI.Convention == kernel.RADV
	return findByName(parameters, func(full string) bool {
		_, member, _ := strings.Cut(full, ".")
		return member == name && isShader
	})
}

func findByName(parameters []parameter, matches func(string) bool) (parts []lanes.Argument, kind numberKind, err error) {
	for _, p := range parameters {
		found := p.parts
		if at := slices.IndexFunc(p.parts, func(a lanes.Argument) bool { return matches(a.Name) }); at >= 0 {
			found = p.parts[at : at+1]
		} else if !matches(p.arg.Name) && !matches(p.index) {
			continue
		}
		switch {
		case parts != nil:
			return nil, 0, errors.New("two arguments have this name")
		case found == nil:
			return nil, 0, errors.New("this is no number or vector; give its dwords by +OFFSET")
		case found[0].Pointer:
			return nil, 0, errors.New("this is a pointer or a resource, and takes no value")
		}
		parts, kind = found, p.kind
	}
	return parts, kind, nil
}

// argumentBytes gives the size of the block that +OFFSET counts in; 0 if it is not known where the kernel finds that.
func argumentBytes(k *kernel.Kernel) (size int) {
	for _, arg := range k.ExplicitArgs() {
		size = max(size, arg.Offset+arg.Size)
	}
	if size == 0 && lanes.FindsArguments(k) {
		return cmp.Or(k.ABI.KernargBytes, maxArgumentOffset)
	}
	return size
}

// giveArgument sets some numbers from text that has a value for each.
func giveArgument(all, parts []lanes.Argument, kind numberKind, text string) (_ []lanes.Argument, err error) {
	texts := strings.Split(text, ",")
	if len(texts) != len(parts) {
		return nil, fmt.Errorf("it takes %s, not %q", words.Count(len(parts), "number"), text)
	}
	for i, part := range parts {
		if part.Value, err = parseNumber(strings.TrimSpace(texts[i]), kind, part.Size); err != nil {
			return nil, err
		}
		overlaps := func(a lanes.Argument) bool {
			return a.Block == part.Block && a.Offset < part.Offset+part.Size && part.Offset < a.Offset+a.Size
		}
		if at := slices.IndexFunc(all, func(a lanes.Argument) bool { return a.Given && overlaps(a) }); at >= 0 {
			return nil, fmt.Errorf("another --arg already gives %s", all[at].Name)
		}
		part.Given = true
		all = append(slices.DeleteFunc(all, overlaps), part)
	}
	return all, nil
}

// parseNumber gives the bits of a number of some bytes.
func parseNumber(text string, kind numberKind, size int) (uint64, error) {
	bits, base := 8*size, 10
	if strings.HasPrefix(strings.ToLower(strings.TrimLeft(text, "+-")), "0x") {
		base = 0 // which would otherwise take a leading zero for octal
	}
	if n, err := strconv.ParseInt(text, base, bits); err == nil && kind <= signedNumber {
		return uint64(n), nil
	}
	if n, err := strconv.ParseUint(text, base, bits); err == nil && (kind == anyNumber || kind == unsignedNumber || kind == signedNumber && base == 0) {
		return n, nil
	}
	x, err := strconv.ParseFloat(text, 64)
	if err == nil && !math.IsNaN(x) && (kind == floatNumber || kind == anyNumber && strings.Contains(text, ".")) {
		switch half := float16.Fromfloat32(float32(x)); {
		case size == 8 && !math.IsInf(x, 0):
			return math.Float64bits(x), nil
		case size == 4 && math.Abs(x) <= math.MaxFloat32:
			return uint64(math.Float32bits(float32(x))), nil
		case size == 2 && half.IsFinite():
			return uint64(half.Bits()), nil
		}
	}
	return 0, fmt.Errorf("%q is not %s of %d bits", text, [...]string{"a number", "a signed integer", "an unsigned integer", "a float"}[kind], bits)
}

// mostListedKernels is how many kernels' arguments an error lists.
const mostListedKernels = 4

// mostNamesakes is how many arguments may have one name and still be listed.
const mostNamesakes = 2

// listArguments says what --arg may name.
func listArguments(kernels []*kernel.Kernel) string {
	var lists []string
	for _, k := range kernels {
		var described []string
		parameters := parametersOf(k)
		// Hand-written kernels give one name to all the gaps between their arguments.
		uses := map[string]int{}
		for _, p := range parameters {
			uses[p.label()]++
		}
		for _, p := range parameters {
			if uses[p.label()] <= mostNamesakes {
				described = append(described, p.describe())
			}
		}
		switch size := argumentBytes(k); {
		case k.Stage == kernel.Function:
		case len(lists) == mostListedKernels:
			return strings.Join(lists, "; ") + "; --kernel lists those of another"
		case described != nil:
			lists = append(lists, k.Name+" takes "+strings.Join(described, ", "))
		case size > 0:
			lists = append(lists, fmt.Sprintf("the file does not name the arguments of %s, so give +OFFSET below %d", k.Name, size))
		default:
			lists = append(lists, "the file does not say where "+k.Name+" finds any argument")
		}
	}
	return cmp.Or(strings.Join(lists, "; "), "a function takes none")
}
