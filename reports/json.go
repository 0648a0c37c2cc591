package reports

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"iter"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/internal/version"
)

// JSON writes the kernels as an analysis.Result. Every region has its rows only if
// the analysis had analysis.WithRows. It holds no more than one row at a time, and
// puts each on a line of its own.
func JSON(w io.Writer, kernels iter.Seq[*analysis.Kernel]) error {
	s := &jsonStream{out: bufio.NewWriter(w)}
	s.encoder = json.NewEncoder(&s.buffer)
	s.encoder.SetEscapeHTML(false)
	fmt.Fprintf(s.out, "{\n  \"schema\": %d,\n  \"gcnca_version\": %s,\n  \"kernels\": [", analysis.Schema, s.encode(version.String()))
	first := true
	for k := range kernels {
		if s.kernel(k, first); s.err != nil {
			return s.err
		}
		first = false
	}
	fmt.Fprint(s.out, "\n  ]\n}\n")
	return s.out.Flush()
}

type jsonStream struct {
	out     *bufio.Writer
	buffer  bytes.Buffer
	encoder *json.Encoder
	err     error
}

// omitted, as a field of an outer struct, hides an embedded struct's field of the same name.
type omitted *struct{}

func (s *jsonStream) kernel(k *analysis.Kernel, first bool) {
	s.openObject(struct {
		*analysis.Kernel
		Regions omitted `json:"regions,omitempty"`
	}{Kernel: k}, "    ", first, "regions")
	for i, r := range k.Regions {
		s.openObject(struct {
			*analysis.Region
			Rows omitted `json:"rows,omitempty"`
		}{Region: r}, "        ", i == 0, "rows")
		s.encoder.SetIndent("", "")
		for j := 0; j < len(r.Rows) && s.err == nil; j++ {
			s.element(s.encode(&r.Rows[j]), "            ", j == 0)
		}
		s.closeObject("        ")
	}
	s.closeObject("    ")
}

// encode returns the JSON of a value, which is good until the next call.
func (s *jsonStream) encode(value any) []byte {
	s.buffer.Reset()
	s.err = cmp.Or(s.err, s.encoder.Encode(value))
	return bytes.TrimSpace(s.buffer.Bytes())
}

func (s *jsonStream) element(encoded []byte, indent string, first bool) {
	if !first {
		s.out.WriteByte(',')
	}
	s.out.WriteByte('\n')
	s.out.WriteString(indent)
	_, err := s.out.Write(encoded)
	s.err = cmp.Or(s.err, err)
}

// openObject writes an object's fields, and opens one more that is a list.
func (s *jsonStream) openObject(value any, indent string, first bool, list string) {
	s.encoder.SetIndent(indent, "  ")
	s.element(bytes.TrimSuffix(s.encode(value), []byte("\n"+indent+"}")), indent, first)
	fmt.Fprintf(s.out, ",\n%s  %q: [", indent, list)
}

func (s *jsonStream) closeObject(indent string) { fmt.Fprintf(s.out, "\n%s  ]\n%s}", indent, indent) }
