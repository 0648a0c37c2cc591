// Package toolreport writes the text and JSON of the commands that print no
// analysis: simulate, crosscheck, occupancy, machines and doctor.
package toolreport

import (
	"encoding/json"
	"io"

	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/jedib0t/go-pretty/v6/text"
)

// JSON writes a value in the layout that every command's JSON has.
func JSON[T any](w io.Writer, value T) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// PlainTable returns a table with no borders, and a rule under its header.
func PlainTable(header ...string) table.Writer {
	t := table.NewWriter()
	style := table.StyleDefault
	style.Options = table.Options{SeparateHeader: true}
	style.Format.Header = text.FormatDefault
	t.SetStyle(style)
	t.SuppressTrailingSpaces()
	var row table.Row
	for _, title := range header {
		row = append(row, title)
	}
	t.AppendHeader(row)
	return t
}
