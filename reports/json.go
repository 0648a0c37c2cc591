package reports

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"iter"

	"github.com/gcnca/gcnca/analysis"
)

// JSON writes the kernels as an analysis.Result, one at a time. Every region has
// its rows only if the analysis had analysis.WithRows.
func JSON(w io.Writer, kernels iter.Seq[*analysis.Kernel]) error {
	out := bufio.NewWriter(w)
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("    ", "  ")
	fmt.Fprintf(out, "{\n  \"schema\": %d,\n  \"kernels\": [", analysis.Schema)
	separator := ""
	for k := range kernels {
		buffer.Reset()
		if err := encoder.Encode(k); err != nil {
			return err
		}
		if _, err := fmt.Fprintf(out, "%s\n    %s", separator, bytes.TrimSpace(buffer.Bytes())); err != nil {
			return err
		}
		separator = ","
	}
	fmt.Fprint(out, "\n  ]\n}\n")
	return out.Flush()
}
