package threadtrace

// A trace's code as a listing that the loader reads.

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gcnca/gcnca/internal/lazyre"
)

const (
	wordBytes = 4
	// fetchBytes is a multiple of every chip's fetch block. Code keeps its place in one.
	fetchBytes = 64
)

var notInSymbols = lazyre.New(`[^\w.$]+`)

func (r *row) isBarrier() bool { return r.text == "s_barrier" }

// target gives the address to which the row branches, if it does.
func (r *row) target() (address uint64, ok bool) {
	if name := r.mnemonic(); r.address == 0 || name != "s_branch" && !strings.HasPrefix(name, "s_cbranch_") {
		return 0, false
	}
	words, err := strconv.ParseInt(strings.TrimPrefix(r.text, r.mnemonic()+" "), 0, 32)
	return uint64(int64(r.address) + wordBytes + wordBytes*int64(int16(words))), err == nil
}

// A Listing is the code of the kernel in which a trace's waves start.
type Listing struct {
	Name string
	Text []byte
	// rows gives, by line, the trace's row, or -1.
	rows []int

	files  map[string]int
	source string // of the last instruction
}

// Listing writes the code from the waves' entry up to the next name. Each place that the
// trace leaves out, since no wave ran it, becomes the end of the kernel.
func (t *Trace) Listing() *Listing {
	first := slices.IndexFunc(t.rows, func(r row) bool { return r.hits > 0 && !r.isName() })
	if len(t.waves) > 0 {
		first = int(t.waves[0].steps[0].row)
	}
	l, end := &Listing{Name: "main", rows: []int{-1}, files: map[string]int{}}, len(t.rows)
	for i := range t.rows {
		if r := &t.rows[i]; r.isName() && i < first {
			l.Name = cmp.Or(notInSymbols().ReplaceAllString(strings.TrimSpace(r.text[1:]), "_"), l.Name)
		} else if r.isName() {
			end = min(end, i)
		}
	}
	var targets []uint64
	for i := first; i < end; i++ {
		if target, ok := t.rows[i].target(); ok {
			targets = append(targets, target)
		}
	}
	slices.Sort(targets)
	targets = slices.Compact(targets)

	l.add(-1, "%s:", l.Name)
	var missing []uint64
	for i := first; i < end; i++ {
		r := &t.rows[i]
		for ; len(targets) > 0 && targets[0] < r.address; targets = targets[1:] {
			missing = append(missing, targets[0])
		}
		if i > first && r.address > t.rows[i-1].address+longestInstruction {
			l.add(-1, "\ts_endpgm ; the trace leaves out the code up to %#x", r.address)
			l.add(-1, ".p2alignl 6, %s", endWord)
			l.add(-1, ".fill %d, %d, %s", r.address%fetchBytes/wordBytes, wordBytes, endWord)
		}
		if len(targets) > 0 && targets[0] == r.address {
			l.add(-1, "%s:", label(r.address))
			targets = targets[1:]
		}
		l.locate(r.source)
		if target, ok := r.target(); ok {
			l.add(i, "\t%s %s", r.mnemonic(), label(target))
		} else {
			l.add(i, "\t%s", r.text)
		}
	}
	for _, target := range append(missing, targets...) {
		l.add(-1, "%s:", label(target))
		l.add(-1, "\ts_endpgm ; the trace leaves out the code at %#x", target)
	}
	return l
}

const (
	longestInstruction = 16
	endWord            = "0xbf810000" // s_endpgm
)

var sourcePlace = lazyre.New(`^(.+?):(\d{1,9})\b`)

// locate gives the instructions that follow their place in the source.
func (l *Listing) locate(source string) {
	place := sourcePlace().FindStringSubmatch(source)
	if place == nil || source == l.source {
		return
	}
	if l.source = source; l.files[place[1]] == 0 {
		l.files[place[1]] = len(l.files) + 1
		l.add(-1, "\t.file %d %q", len(l.files), place[1])
	}
	l.add(-1, "\t.loc %d %s", l.files[place[1]], place[2])
}

func label(address uint64) string { return fmt.Sprintf(".L%x", address) }

func (l *Listing) add(row int, format string, args ...any) {
	l.Text, l.rows = append(fmt.Appendf(l.Text, format, args...), '\n'), append(l.rows, row)
}
