package kernel

// A Severity ranks a diagnostic.
type Severity string

// The severities, gravest first.
const (
	SeverityError   Severity = "error"
	SeverityWarning Severity = "warning"
	SeverityNote    Severity = "note"
)

// A Diagnostic is a remark on the code that does not stop the analysis.
type Diagnostic struct {
	Severity Severity `json:"severity"`
	Code     string   `json:"code"` // a stable word, such as "missing-waitcnt"
	Line     int      `json:"line"` // 0 if it has no place
	Column   int      `json:"column,omitempty"`
	Message  string   `json:"message"`
	// Source is the source line of Line, where the input gives one.
	Source Position `json:"source,omitzero"`
	// Repeats counts the later instructions of that source line of which the same holds.
	Repeats int `json:"repeats,omitempty"`
}
