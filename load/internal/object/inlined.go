package object

import (
	"cmp"
	"debug/dwarf"
	"path"
	"slices"
	"sort"
	"strings"

	"github.com/gcnca/gcnca/load/internal/meta"
)

// An inlinedCall is a run of code that a call on a line of the user's became.
type inlinedCall struct {
	lineRow
	end uint64
}

// readCalls reads the inlined calls of a unit, on whose first child the reader stands.
func (r *reader) readCalls(data *dwarf.Data, entries *dwarf.Reader, files []*dwarf.LineFile, folder string) error {
	for depth := 1; depth > 0 && len(r.inlined) < maxLineRows; {
		entry, err := entries.Next()
		switch {
		case entry == nil:
			return err
		case entry.Tag == 0:
			depth--
		case entry.Children:
			depth++
		}
		file, _ := entry.Val(dwarf.AttrCallFile).(int64)
		line, _ := entry.Val(dwarf.AttrCallLine).(int64)
		if entry.Tag != dwarf.TagInlinedSubroutine || file < 0 || file >= int64(len(files)) || files[file] == nil || meta.IsLibrarySource(files[file].Name) {
			continue
		}
		ranges, err := data.Ranges(entry)
		if err != nil {
			return err
		}
		for _, span := range ranges {
			r.inlined = append(r.inlined, inlinedCall{lineRow{address: span[0], file: nameWithin(files[file], folder), line: int(line)}, span[1]})
		}
	}
	return nil
}

// nameWithin names a file as the compiler was given it, without its working folder.
func nameWithin(file *dwarf.LineFile, folder string) string {
	return path.Clean(strings.TrimPrefix(file.Name, folder))
}

func (r *reader) sortCalls() {
	slices.SortStableFunc(r.inlined, func(a, b inlinedCall) int { return cmp.Compare(a.address, b.address) })
}

// callerOf gives the user's line for code of a library's line, or else that line.
func (r *reader) callerOf(row lineRow, address uint64) lineRow {
	const mostTried = 64 // Only a call of the user's own code, from the library's, can lie between.
	next := sort.Search(len(r.inlined), func(i int) bool { return r.inlined[i].address > address })
	for i := next - 1; i >= max(next-mostTried, 0); i-- {
		if address < r.inlined[i].end {
			return r.inlined[i].lineRow
		}
	}
	return row
}
