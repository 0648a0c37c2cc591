package launch

import (
	"cmp"
	"errors"
	"io"
	"math"
	"math/bits"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
)

// The keys that give a resource's contents, and what is expected of it.
const (
	dataKeys   = "count file values fill range random"
	expectKeys = "expect tolerance"
)

const unknownSize = -1

func (s section) valueOr(key string, usual any) any {
	if s.has(key) {
		return s.values[key]
	}
	return usual
}

func (s section) elementType(usual Type) Type {
	if !s.has("type") {
		return usual
	}
	return typeNames[choice(s, "type", typeNames...)]
}

// typeOfValue returns the 32-bit type that a key's numbers look like.
func (s section) typeOfValue(key string) Type {
	list := s.list(key)
	switch {
	case slices.ContainsFunc(list, func(v any) bool { _, ok := v.(float64); return ok }):
		return F32
	case slices.ContainsFunc(list, func(v any) bool { n, _ := v.(int64); return n < 0 }):
		return I32
	}
	return U32
}

// element returns the bits of a number in a type.
func (s section) element(key string, value any, t Type) uint64 {
	if !t.float() {
		low, high := t.bounds()
		if t == "u64" {
			low = math.MinInt64 // TOML has no integer with the top bit set but these
		}
		return uint64(s.checkInteger(key, value, low, high))
	}
	return t.floatBits(s.fitFloat(key, s.checkFloat(key, value), t))
}

// fitFloat refuses a number that a type would turn into an infinity or a NaN.
func (s section) fitFloat(key string, x float64, t Type) float64 {
	if y := t.number(t.floatBits(x)); math.IsNaN(y) != math.IsNaN(x) || math.IsInf(y, 0) != math.IsInf(x, 0) {
		s.fail(key, "%v is too large for %s", x, t)
	}
	return x
}

// elements reads a number, or an array of at least one.
func (s section) elements(key string, t Type) []byte {
	list := s.list(key)
	if len(list) == 0 {
		s.fail(key, "want at least one number")
	}
	data := make([]byte, len(list)*t.Size())
	for i, value := range list {
		t.put(data, i, s.element(key, value, t))
	}
	return data
}

// reserve counts bytes against the limit, and leaves making them for the second pass.
func (s section) reserve(key string, bytes int64, create func()) {
	if s.Bytes += min(bytes, s.limit+1); s.Bytes > s.limit {
		s.fail(key, "%d bytes take the launch past its memory limit of %d MiB", bytes, s.limit>>20)
	}
	s.second = append(s.second, create)
}

// readData reads a resource's contents, of which the size may be known. It
// returns the size.
func (s section) readData(r *Resource, bytes int64) int64 {
	t, from := r.Type, cmp.Or(map[Kind]string{Image: "size"}[r.Kind], "target")
	agree := func(key string, size int64) {
		if bytes == unknownSize {
			bytes, from = size, key
		} else if size != bytes {
			s.fail(key, "gives %d bytes, but %s gives %d", size, from, bytes)
		}
	}
	if s.has("count") {
		agree("count", s.checkInteger("count", s.values["count"], 1, math.MaxInt64/8)*int64(t.Size()))
	}
	fill := func([]byte) {}
	switch key := s.oneOf("file values fill range random"); key {
	case "file", "values":
		var size int64
		size, fill = s.literal(key, t)
		agree(key, size)
	case "fill", "range", "random":
		next := s.generator(key, t)
		fill = func(data []byte) {
			for i := range len(data) / t.Size() {
				t.put(data, i, next(i))
			}
		}
	}
	if bytes == unknownSize {
		s.fail("", "has no size: give count, file or values")
	} else if bytes%int64(t.Size()) != 0 {
		s.fail(from, "%d bytes are not a whole number of %s elements", bytes, t)
	}
	s.reserve(from, bytes, func() {
		r.Data = make([]byte, bytes)
		fill(r.Data)
	})
	return bytes
}

func (s section) readExpect(r *Resource, bytes int64) {
	if s.has("tolerance") {
		r.Tolerance = new(s.checkFloat("tolerance", s.values["tolerance"]))
		if x := *r.Tolerance; x < 0 || math.IsNaN(x) || math.IsInf(x, 0) {
			s.fail("tolerance", "want a finite number that is not negative, not %v", x)
		}
	}
	if !s.has("expect") {
		return
	}
	size, fill := s.literal("expect", r.Type)
	if size != bytes {
		s.fail("expect", "gives %d bytes, but %s has %d", size, r.Name, bytes)
	}
	s.reserve("expect", size, func() {
		r.Expect = make([]byte, size)
		fill(r.Expect)
	})
}

// literal reads a key that holds data: a file's name, or numbers.
func (s section) literal(key string, t Type) (bytes int64, fill func([]byte)) {
	if _, named := s.values[key].(string); key == "values" || key == "expect" && !named {
		data := s.elements(key, t)
		return int64(len(data)), func(to []byte) { copy(to, data) }
	}
	path := filepath.FromSlash(s.text(key))
	if !filepath.IsAbs(path) {
		dir, _ := filepath.Split(s.File)
		path = dir + path
	}
	info, err := os.Stat(path)
	if err == nil && !info.Mode().IsRegular() {
		err = errors.New("it is not a regular file")
	}
	if err != nil {
		s.fail(key, "cannot read %s: %s", path, reason(err))
		return 0, nil
	}
	s.Inputs = append(s.Inputs, path)
	return info.Size(), func(to []byte) {
		if err := readFull(path, to); err != nil {
			s.fail(key, "cannot read %s: %s", path, reason(err))
		}
	}
}

func readFull(path string, data []byte) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	_, err = io.ReadFull(file, data)
	return cmp.Or(err, file.Close())
}

// generator returns a function that gives the bits of each element in turn.
func (s section) generator(key string, t Type) func(i int) uint64 {
	if key == "fill" {
		pattern := s.elements(key, t)
		return func(i int) uint64 { return t.get(pattern, i%(len(pattern)/t.Size())) }
	}
	c := s.child(key)
	float := func(key string, usual float64) float64 { return c.checkFloat(key, c.valueOr(key, usual)) }
	integer := func(key string, usual, low, high int64) uint64 {
		return uint64(c.checkInteger(key, c.valueOr(key, usual), low, high))
	}
	if key == "range" {
		c.allow("start step")
		if t.float() {
			start, step := float("start", 0), float("step", 1)
			return func(i int) uint64 { return t.floatBits(start + float64(float64(i)*step)) }
		}
		low, high := t.bounds()
		start, step := integer("start", 0, low, high), integer("step", 1, math.MinInt64, math.MaxInt64)
		return func(i int) uint64 { return start + uint64(i)*step }
	}
	c.allow("seed min max")
	source := rand.NewPCG(integer("seed", 0, 0, math.MaxInt64), 0)
	if t.float() {
		low, high := c.fitFloat("min", float("min", 0), t), c.fitFloat("max", float("max", 1), t)
		if span := high - low; span < 0 || math.IsNaN(span) || math.IsInf(span, 0) {
			s.fail(key, "want a finite min that is not above max")
		}
		return func(int) uint64 { return t.floatBits(low + float64((high-low)*float64(source.Uint64()>>11)/(1<<53))) }
	}
	least, most := t.bounds()
	low := integer("min", least, least, most)
	span := integer("max", most, int64(low), most) - low
	return func(int) uint64 {
		x := source.Uint64()
		if span != math.MaxUint64 {
			x, _ = bits.Mul64(x, span+1)
		}
		return low + x
	}
}
