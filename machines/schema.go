package machines

import (
	"fmt"
	"math"
	"math/bits"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/agnivade/levenshtein"
	"github.com/gcnca/gcnca/isa"
)

// A field ties a key to its place in a Machine. The struct's tags are the only
// list of figures: reading, checking and printing all go through it.
type field struct {
	key             string
	index           int // in the schema
	section, member int // in the structs
	unit            string
	least, most     float64
	mostOn          func(isa.Arch) int // replaces most, where the generation decides
	added           bool               // after the first release: see defaults.go
	tag             reflect.StructTag
}

// laneMask is the unit of a figure that has a bit for each lane.
const laneMask = "lane-mask"

type fieldTable struct {
	fields []field
	byKey  map[string]*field
}

var schema = sync.OnceValue(readSchema)

func readSchema() *fieldTable {
	table := &fieldTable{fields: make([]field, 0, 256)}
	machine := reflect.TypeFor[Machine]()
	for s := range machine.NumField() {
		section := machine.Field(s)
		prefix := section.Tag.Get("fig")
		if prefix == "" {
			continue
		}
		for i := range section.Type.NumField() {
			tag := section.Type.Field(i).Tag
			words := strings.Fields(tag.Get("fig"))
			f := field{key: prefix + "." + words[0], index: len(table.fields), section: s, member: i, tag: tag}
			f.added = tag.Get("added") != ""
			if len(words) == 4 {
				f.unit, f.mostOn = words[1], archLimits[words[3]]
				f.least, _ = strconv.ParseFloat(words[2], 64) // a test checks the tags
				f.most, _ = strconv.ParseFloat(words[3], 64)
			}
			table.fields = append(table.fields, f)
		}
	}
	table.byKey = make(map[string]*field, len(table.fields))
	for i := range table.fields {
		table.byKey[table.fields[i].key] = &table.fields[i]
	}
	return table
}

func (f *field) meaning() string { return f.tag.Get("doc") }

func (f *field) greatest(arch isa.Arch) float64 {
	if f.mostOn != nil {
		return float64(f.mostOn(arch))
	}
	return f.most
}

func (f *field) in(m *Machine) reflect.Value {
	return reflect.ValueOf(m).Elem().Field(f.section).Field(f.member)
}

func (f *field) text(m *Machine) string {
	v := f.in(m)
	if v.CanFloat() {
		return decimal(v.Float())
	}
	if f.unit == laneMask {
		return fmt.Sprintf("%#08x", v.Int())
	}
	return fmt.Sprint(v.Interface())
}

func decimal(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }

// set stores a value as the TOML decoder gives it, if its type and size fit.
func (f *field) set(m *Machine, value any) error {
	target := f.in(m)
	if target.Kind() == reflect.Bool {
		b, ok := value.(bool)
		if !ok {
			return fmt.Errorf("want true or false, got %s", describe(value))
		}
		target.SetBool(b)
		return nil
	}
	var x float64
	switch v := value.(type) {
	case int64:
		x = float64(v)
	case float64:
		x = v
	default:
		return fmt.Errorf("want a number, got %s", describe(value))
	}
	switch most := f.greatest(m.Arch); {
	case f.least == most && x != f.least:
		return fmt.Errorf("the architecture fixes it at %s, got %v", decimal(f.least), value)
	case math.IsNaN(x) || x < f.least || x > most:
		return fmt.Errorf("%v is outside the range %s to %s", value, decimal(f.least), decimal(most))
	case target.CanFloat():
		target.SetFloat(x)
	case x != math.Trunc(x):
		return fmt.Errorf("want a whole number, got %v", value)
	default:
		target.SetInt(int64(x))
	}
	return nil
}

func describe(value any) string {
	switch v := value.(type) {
	case string:
		return fmt.Sprintf("the text %.40q", v)
	case map[string]any:
		return "a table"
	case []any, []map[string]any:
		return "a list"
	}
	return fmt.Sprint(value)
}

// unknownKey words the error for a key that no machine has.
func unknownKey(key string) string {
	keys := slices.Clone(topKeys)
	for _, f := range schema().fields {
		keys = append(keys, f.key)
	}
	if near := nearest(key, keys); near != "" {
		return "unknown key; did you mean " + near + "?"
	}
	leaf := key[strings.LastIndex(key, ".")+1:]
	for _, candidate := range keys {
		if _, name, _ := strings.Cut(candidate, "."); name != "" && levenshtein.ComputeDistance(leaf, name) <= len(name)/4 {
			return "unknown key; did you mean " + candidate + "?"
		}
	}
	return `unknown key; "gcnca machines pitcairn" prints them all`
}

// nearest returns the candidate that word could be a slip for, or "".
func nearest(word string, candidates []string) string {
	best, limit := "", min(len(word)/3, 3)+1
	for _, candidate := range candidates {
		if d := levenshtein.ComputeDistance(word, candidate); d < limit {
			best, limit = candidate, d
		}
	}
	return best
}

// A conflict is a fault of figures that are each within their range.
type conflict struct {
	keys    []string
	message string
}

// conflict returns the first fault that the ranges cannot catch, or nil.
func (m *Machine) conflict() *conflict {
	value := func(key string) int64 { return schema().byKey[key].in(m).Int() }
	for _, key := range []string{"fetch.block_dwords", "lds.banks", "lds.conflict_lanes", "vmem.coalesce_lanes", "cache.line_bytes", "cache.l2_line_bytes"} {
		if bits.OnesCount64(uint64(value(key))) > 1 {
			return &conflict{[]string{key}, fmt.Sprintf("%s (%d) must be a power of two", key, value(key))}
		}
	}
	for _, pair := range [][2]string{
		{"registers.max_vgprs", "registers.vgprs_per_simd"},
		{"registers.max_sgprs", "registers.sgprs_per_simd"},
		{"lds.max_group_bytes", "lds.bytes"},
		{"cycles.branch", "cycles.branch_taken"},
		{"cycles.branch", "cycles.jump"},
	} {
		if a, b := value(pair[0]), value(pair[1]); a > b {
			return &conflict{pair[:], fmt.Sprintf("%s (%d) must not exceed %s (%d)", pair[0], a, pair[1], b)}
		}
	}
	multiples := [][2]string{
		{"registers.max_vgprs", "registers.vgpr_granule"},
		{"registers.max_sgprs", "registers.sgpr_granule"},
		{"lds.max_group_bytes", "lds.granule"},
	}
	for _, f := range schema().fields {
		// A value that was in range can leave it when the generation changes.
		if f.mostOn != nil && value(f.key) > int64(f.mostOn(m.Arch)) {
			return &conflict{[]string{f.key}, fmt.Sprintf("%s (%d) must not exceed %d on %s", f.key, value(f.key), f.mostOn(m.Arch), m.Arch)}
		}
		if f.unit == laneMask && !tilesLanes(uint64(value(f.key))) {
			return &conflict{[]string{f.key}, fmt.Sprintf("%s (%s) must hold lane 0, and the XOR of any two of its lanes", f.key, f.text(m))}
		}
		if strings.HasPrefix(f.key, "cycles.") || strings.HasPrefix(f.key, "smem.issue") || strings.HasPrefix(f.key, "matrix.") && f.unit == "cycles" {
			multiples = append(multiples, [2]string{f.key, "unit.turn_cycles"})
		}
	}
	for _, pair := range multiples {
		if a, b := value(pair[0]), value(pair[1]); b == 0 || a%b != 0 {
			return &conflict{[]string{pair[0], pair[1]}, fmt.Sprintf("%s (%d) must be a multiple of %s (%d)", pair[0], a, pair[1], b)}
		}
	}
	return nil
}

// tilesLanes reports whether XORed copies of a set of lanes cover a wave with no overlap.
func tilesLanes(mask uint64) bool {
	for a := mask; a != 0; a &= a - 1 {
		for b := a; b != 0; b &= b - 1 {
			if mask>>(bits.TrailingZeros64(a)^bits.TrailingZeros64(b))&1 == 0 {
				return false
			}
		}
	}
	return true
}
