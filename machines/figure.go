package machines

// A Grade says how far a figure can be trusted.
type Grade string

// The grades, firmest first.
const (
	Documented Grade = "documented" // AMD says so
	Measured   Grade = "measured"   // a published benchmark shows it
	Compiler   Grade = "compiler"   // LLVM or Mesa believes it
	Estimate   Grade = "estimate"   // a simulator's guess, or ours
	User       Grade = "user"       // given by Set, or by a file that states no grade
)

// An origin is where a figure's value came from.
type origin struct {
	grade  Grade
	source string
}
