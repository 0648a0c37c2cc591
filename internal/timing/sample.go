package timing

import "github.com/gcnca/gcnca/sched"

// samplePath keeps evenly spaced pieces of a path, about so many instructions in all,
// so that each part of the code keeps its share of the pass.
func samplePath(spans []sched.Span, instructions int) []sched.Span {
	length := int(sched.Program{Path: spans}.Len())
	pieces := max(2, instructions/pieceInstructions)
	var kept []sched.Span
	at, passed := 0, 0 // a span, and the instructions before it
	for piece := range pieces {
		from := piece * (length - pieceInstructions) / (pieces - 1)
		for end := from + pieceInstructions; from < end; {
			span := spans[at]
			spanEnd := passed + int(span.End-span.First)
			if from >= spanEnd {
				at, passed = at+1, spanEnd
				continue
			}
			span.First += int32(from - passed)
			if from = spanEnd; end < spanEnd {
				span.End, span.Taken = span.End-int32(spanEnd-end), false
			}
			kept = append(kept, span)
		}
	}
	return kept
}
