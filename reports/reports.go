// Package reports writes the results of package analysis for people and for
// programs. It computes no figure, so no two formats disagree.
//
// The writers of an analysis take its kernels as a sequence, so that a run over
// many files need not hold them all. For one Result, pass
// slices.Values(result.Kernels).
package reports

// A Style adjusts a report for people. The zero value is plain, with every section.
type Style struct {
	// Colour adds the escape codes of a terminal.
	Colour bool
	// All keeps every row of the tables that are otherwise cut to the most important.
	All bool
	// Short gives each kernel at most 100 lines, and then the tables of its marks or its
	// focus. The analysis needs Options.Short or WithRows for those of loops and marks.
	Short bool
}
