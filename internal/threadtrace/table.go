package threadtrace

// The profiler's tables in CSV: a trace's sums, and the list of agents.

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// A table is a CSV file whose columns go by their names.
type table struct {
	*csv.Reader
	names, fields []string
}

func openTable(data []byte) (t table, err error) {
	t.Reader = csv.NewReader(bytes.NewReader(data))
	// A spreadsheet may have changed the separator.
	header, _, _ := bytes.Cut(data, []byte("\n"))
	if at := bytes.IndexAny(header, ",;\t"); at >= 0 {
		t.Comma = rune(header[at])
	}
	if t.names, err = t.Read(); errors.Is(err, io.EOF) {
		err = errors.New("the file is empty")
	}
	return t, err
}

// isListing reports whether a CSV file is RGA's, which holds code and no times.
func isListing(path string) (is bool) {
	_ = readFile(path, func(data []byte) error { // Read reports what is wrong with a trace
		head := bytes.ToLower(data[:min(len(data), 1024)]) // a spreadsheet may have changed the separator, or added a title
		is = bytes.Contains(head, []byte("opcode")) && !bytes.Contains(head, []byte("hitcount"))
		return nil
	})
	return is
}

// column gives the place of the first of some names, or -1.
func (t *table) column(names ...string) int {
	return slices.IndexFunc(t.names, func(name string) bool { return slices.Contains(names, strings.ToLower(strings.TrimSpace(name))) })
}

func (t *table) text(column int) string {
	if column < 0 {
		return ""
	}
	return strings.Join(strings.Fields(t.fields[column]), " ")
}

func (t *table) number(column int) (uint64, error) {
	if t.text(column) == "" {
		return 0, nil
	}
	n, err := strconv.ParseUint(t.text(column), 0, 63)
	if err != nil {
		line, _ := t.FieldPos(column)
		return 0, &csv.ParseError{Line: line, Err: fmt.Errorf("%s is %q, which is no count", t.names[column], t.text(column))}
	}
	return n, nil
}

func (t *Trace) readTable(data []byte) error {
	table, err := openTable(data)
	if err != nil {
		return err
	}
	text, source, hits := table.column("instruction", "isa"), table.column("source"), table.column("hitcount", "hit")
	address, latency, idle := table.column("vaddr"), table.column("latency", "cycles"), table.column("idle")
	if min(text, hits, latency) < 0 {
		return errors.New("this is no thread trace, which has the columns Instruction, Hitcount and Latency")
	}
	for {
		if table.fields, err = table.Read(); err != nil {
			if errors.Is(err, io.EOF) {
				return nil
			}
			return err
		}
		var numbers [4]uint64
		for i, column := range [...]int{address, hits, latency, idle} {
			if numbers[i], err = table.number(column); err != nil {
				return err
			}
		}
		t.rows = append(t.rows, row{table.text(text), table.text(source), numbers[0], numbers[1], numbers[2] + numbers[3]})
	}
}

// agentTarget gives the first chip in a list of agents that lies in a folder or beside it, or "".
func agentTarget(folder string) (target string) {
	for _, folder := range []string{folder, filepath.Join(folder, "..")} {
		entries, _ := os.ReadDir(folder) // the list is a bonus
		for _, entry := range entries {
			if target != "" || !entry.Type().IsRegular() || !strings.HasSuffix(entry.Name(), "agent_info.csv") {
				continue
			}
			_ = readFile(filepath.Join(folder, entry.Name()), func(data []byte) error {
				table, err := openTable(data)
				for err == nil && target == "" {
					if table.fields, err = table.Read(); err == nil && strings.HasPrefix(table.text(table.column("name")), "gfx") {
						target = table.text(table.column("name"))
					}
				}
				return nil
			})
		}
	}
	return target
}
