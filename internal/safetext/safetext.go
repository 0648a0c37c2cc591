// Package safetext keeps users' text from steering a terminal.
package safetext

import (
	"strings"

	"github.com/gcnca/gcnca/internal/textfile"
)

// Line makes a name or other one-line text safe. It keeps the count of
// characters, so columns and carets stay in place.
func Line(text string) string { return textfile.Printable(text) }

// Block makes a message of several lines safe. It keeps line ends and tabs.
func Block(text string) string {
	lines := strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
	for i, line := range lines {
		cells := strings.Split(line, "\t")
		for j, cell := range cells {
			cells[j] = Line(cell)
		}
		lines[i] = strings.Join(cells, "\t")
	}
	return strings.Join(lines, "\n")
}
