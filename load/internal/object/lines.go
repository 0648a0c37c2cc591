package object

import (
	"cmp"
	"debug/dwarf"
	"debug/elf"
	"errors"
	"fmt"
	"io"
	"slices"
	"sort"
	"strings"

	"github.com/gcnca/gcnca/internal/diag"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/load/internal/meta"
)

// The limits of debug information: the sections that are unpacked, and the rows of all line tables.
const maxUnpackedBytes, maxLineRows = 256 << 20, 16_000_000

// A lineRow gives the source of the code from an address to the next row's.
type lineRow struct {
	address uint64
	file    string // "" ends a run of code
	line    int
	library bool // the file is not the user's
}

// readLines reads the DWARF line tables. The code can do without them, so a fault is only a warning.
func (r *reader) readLines() {
	if !slices.ContainsFunc(r.sections, func(s section) bool { return s.Name == ".debug_line" }) {
		return
	}
	if err := r.readLineTables(); err != nil {
		r.lines = nil
		r.Module.Diagnostics = append(r.Module.Diagnostics, kernel.Diagnostic{Severity: kernel.SeverityWarning, Code: diag.BadMetadata.String(),
			Message: "the debug information cannot be read, so source lines are unknown (" + err.Error() + ")"})
	}
	// Where one run ends and another starts, the start counts.
	slices.SortStableFunc(r.lines, func(a, b lineRow) int {
		return cmp.Or(cmp.Compare(a.address, b.address), min(len(a.file), 1)-min(len(b.file), 1))
	})
}

func (r *reader) readLineTables() (err error) {
	defer func() { // Package dwarf says that damaged input may make it panic.
		if cause := recover(); cause != nil {
			err = fmt.Errorf("it is damaged: %v", cause)
		}
	}()
	data, err := r.openDWARF()
	if err != nil {
		return err
	}
	defer r.sortCalls()
	for units := data.Reader(); ; {
		unit, err := units.Next()
		if unit == nil || unit.Tag == 0 {
			return err
		}
		table, err := data.LineReader(unit)
		folder, _ := unit.Val(dwarf.AttrCompDir).(string)
		folder = strings.TrimSuffix(folder, "/") + "/"
		first := len(r.lines)
		if err == nil && table != nil {
			err = r.readRows(table, folder)
		}
		if err == nil && unit.Children && slices.ContainsFunc(r.lines[min(first, len(r.lines)):], func(row lineRow) bool { return row.library }) {
			err = r.readCalls(data, units, table.Files(), folder)
		} else {
			units.SkipChildren()
		}
		if err != nil {
			return err
		}
	}
}

func (r *reader) readRows(table *dwarf.LineReader, folder string) error {
	names, library := map[*dwarf.LineFile]string{}, map[*dwarf.LineFile]bool{}
	for entry := new(dwarf.LineEntry); len(r.lines) < maxLineRows; {
		if err := table.Next(entry); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		row := lineRow{address: entry.Address}
		if !entry.EndSequence && entry.File != nil {
			if names[entry.File] == "" {
				names[entry.File], library[entry.File] = nameWithin(entry.File, folder), meta.IsLibrarySource(entry.File.Name)
			}
			row.file, row.line, row.library = names[entry.File], entry.Line, library[entry.File]
		}
		if last := len(r.lines) - 1; last >= 0 && r.lines[last].address == row.address && r.lines[last].file != "" {
			r.lines = r.lines[:last] // It covers no code.
		}
		r.lines = append(r.lines, row)
	}
	return fmt.Errorf("it has more than the limit of %d rows", maxLineRows)
}

// openDWARF stands in for elf.File.DWARF, which cannot apply this machine's relocations.
func (r *reader) openDWARF() (_ *dwarf.Data, err error) {
	const abbrev, info, line, ranges, str = ".debug_abbrev", ".debug_info", ".debug_line", ".debug_ranges", ".debug_str"
	later := []string{".debug_line_str", ".debug_str_offsets", ".debug_addr", ".debug_rnglists"} // of DWARF 5
	wanted, found := append([]string{abbrev, info, line, ranges, str}, later...), map[string]*section{}
	for i := range r.sections {
		if s := &r.sections[i]; slices.Contains(wanted, s.Name) && found[s.Name] == nil && !s.loaded() {
			if found[s.Name] = s; s.Flags&elf.SHF_COMPRESSED == 0 {
				continue
			}
			if s.Size > maxUnpackedBytes {
				return nil, fmt.Errorf("%s unpacks to more than the limit of %d MiB", s.Name, maxUnpackedBytes>>20)
			}
			if s.bytes, err = s.Data(); err != nil {
				return nil, err
			}
		}
	}
	for i := range r.sections {
		table := &r.sections[i]
		if r.file.Type != elf.ET_REL || !table.isRelocations() || int(table.Info) >= len(r.sections) {
			continue
		}
		if target := &r.sections[table.Info]; found[target.Name] == target {
			if err := r.applyTable(table, r.symbols, within(target)); err != nil {
				return nil, errors.New("a relocation of " + target.Name + " is damaged")
			}
		}
	}
	bytesOf := func(name string) []byte { return cmp.Or(found[name], &section{}).bytes }
	data, err := dwarf.New(bytesOf(abbrev), nil, nil, bytesOf(info), bytesOf(line), nil, bytesOf(ranges), bytesOf(str))
	for _, name := range later {
		if err == nil {
			err = data.AddSection(name, bytesOf(name))
		}
	}
	return data, err
}

// attachLines gives a kernel its Sources.
func (r *reader) attachLines(k *kernel.Kernel) {
	next := sort.Search(len(r.lines), func(i int) bool { return r.lines[i].address > k.Address })
	var current kernel.Source
	for i := 0; i < len(k.Code) && len(r.lines) > 0; i++ {
		for next < len(r.lines) && r.lines[next].address <= k.Address+uint64(k.Code[i].Offset) {
			next++
		}
		if next == 0 {
			continue
		}
		row := r.lines[next-1]
		if row.library {
			row = r.callerOf(row, k.Address+uint64(k.Code[i].Offset))
		}
		if row.file != current.File || row.line != current.Line {
			current = kernel.Source{Index: i, File: row.file, Line: row.line}
			k.Sources = append(k.Sources, current)
		}
	}
}
