package listing

// The comments in which a listing of gcnca's own keeps what the compilers said.

import (
	"path"
	"strconv"
	"strings"

	"github.com/gcnca/gcnca/kernel"
)

// noteBinding reads "; Resource: name" or "; Resource: name, rgba32f" beside an instruction.
func (r *reader) noteBinding(comment string) {
	if rest, ok := cutPrefix(comment, "; Resource:"); ok && !r.stopped() {
		rest, _, _ = strings.Cut(rest, ";")
		name, format, _ := strings.Cut(rest, ",")
		r.fn.Bindings = append(r.fn.Bindings, kernel.Binding{Index: len(r.fn.Code) - 1, Name: trim(name), Format: trim(format)})
	}
}

// noteUnrolling reads `FACTOR LINE "FILE"`. Any other value only says that the list is complete.
func (r *reader) noteUnrolling(value string) {
	if r.module.Unrolled == nil {
		r.module.Unrolled = map[kernel.Position]int{}
	}
	if parts := strings.SplitN(value, " ", 3); len(parts) == 3 {
		factor, _ := leadingNumber(parts[0])
		line, _ := leadingNumber(parts[1])
		if file, err := strconv.Unquote(parts[2]); err == nil {
			r.module.Unrolled[kernel.Position{File: path.Clean(file), Line: line}] = factor
		}
	}
}
