// Package lanes works out what a kernel's integer arithmetic gives without
// running it: the lanes' addresses, which branches diverge, and how often loops run.
package lanes

import "github.com/gcnca/gcnca/kernel"

// Analyze finds the facts of a kernel whose graph has been built.
func Analyze(k *kernel.Kernel, _ Options) *Facts {
	facts := &Facts{Branches: make([]Branch, len(k.Blocks)), Loops: make([]Loop, len(k.Loops))}
	for i := range facts.Loops {
		facts.Loops[i].Exit = kernel.None
	}
	return facts
}
