package listing

import (
	"fmt"
	"strings"

	"github.com/gcnca/gcnca/kernel"
)

func (r *reader) refuseInstructions(line int) {
	r.refuse(&kernel.Error{Line: line, Cause: fmt.Sprintf("the file has more than the limit of %d instructions", r.limits.Instructions)})
}

func (r *reader) refuseAnnotations(line int) {
	r.refuse(&kernel.Error{Line: line, Cause: fmt.Sprintf("the file has more than the limit of %d labels, marks and hints", r.limits.Annotations)})
}

// refusePlainExcess goes by each line's first word, so that a file far too large is
// refused without being parsed up to the limit. The reading itself catches the rest.
func (r *reader) refusePlainExcess(lines int) {
	if lines <= min(r.limits.Instructions, r.limits.Annotations) {
		return
	}
	number, instructions, labels := 0, 0, 0
	for line := range strings.Lines(r.text) {
		number++
		line = line[span(line, func(c byte) bool { return c <= ' ' }):]
		word := line[:span(line, func(c byte) bool { return c > ' ' })]
		if strings.HasSuffix(word, ":") && !strings.ContainsAny(word[:1], ";#/") {
			labels++
		} else if word == "" {
			continue
		} else if _, ok := lookup(r.arch, word); ok {
			instructions++
		}
		switch {
		case instructions > r.limits.Instructions:
			r.refuseInstructions(number)
			return
		case labels > r.limits.Annotations:
			r.refuseAnnotations(number)
			return
		}
	}
}
