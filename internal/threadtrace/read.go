package threadtrace

import (
	"bytes"
	"compress/gzip"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/gcnca/gcnca/internal/lazyre"
	"github.com/gcnca/gcnca/internal/textfile"
	"github.com/gcnca/gcnca/kernel"
)

// Limits on what is read.
const (
	maxFileBytes = 256 << 20 // of one file, unpacked
	maxSteps     = 20_000_000
)

const (
	codeFile  = "code.json"
	livesFile = "filenames.json"
	packed    = ".gz"
)

var waveFile = lazyre.New(`^se(\d+)_sm(\d+)_sl\d+_wv\d+\.json(\.gz)?$`)

// Is reports whether path is a trace: a folder with a code.json or its list of waves, that code.json, or a table of sums in CSV.
func Is(path string) bool {
	if isFolder(path) {
		return true
	}
	name := strings.TrimSuffix(filepath.Base(path), packed)
	if name != codeFile && !strings.EqualFold(filepath.Ext(name), ".csv") {
		return false
	}
	found := find(filepath.Dir(path), filepath.Base(path))
	return found != "" && (name == codeFile || !isListing(found))
}

func isFolder(path string) bool {
	return find(path, codeFile) != "" || find(path, livesFile) != "" && hasWaves(path)
}

func hasWaves(folder string) bool {
	entries, _ := os.ReadDir(folder) // one that cannot be listed is no trace
	return slices.ContainsFunc(entries, func(e os.DirEntry) bool { return waveFile().MatchString(e.Name()) })
}

// find gives the path of a file in a folder, packed or not; "" if there is none.
func find(folder, name string) string {
	for _, path := range []string{filepath.Join(folder, name), filepath.Join(folder, name+packed)} {
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			return path
		}
	}
	return ""
}

// Read reads a trace for which Is holds.
func Read(path string) (*Trace, error) {
	t, folder := &Trace{File: path}, filepath.Dir(path)
	var err error
	switch {
	case isFolder(path):
		folder = path
		fallthrough
	case strings.HasPrefix(filepath.Base(path), codeFile):
		err = t.readFolder(folder)
	default:
		err = readFile(path, t.readTable)
	}
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(t.rows, func(r row) bool { return r.hits > 0 }) {
		return nil, &kernel.Error{File: path, Cause: "no wave ran any instruction of this trace"}
	}
	t.Target = agentTarget(folder)
	return t, nil
}

// readFile hands a file's text to parse, and names the file in any error.
func readFile(path string, parse func([]byte) error) error {
	data, err := textfile.ReadFile(path, maxFileBytes)
	if err == nil && strings.HasSuffix(path, packed) {
		var plain io.Reader
		if plain, err = gzip.NewReader(bytes.NewReader(data)); err == nil {
			data, err = textfile.Read(plain, maxFileBytes)
		}
	}
	if err == nil {
		data = textfile.Clean(data)
		err = parse(data)
	}
	if err == nil {
		return nil
	}
	fault := &kernel.Error{File: path, Cause: textfile.Cause(err), Err: err}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		fault.Line = 1 + bytes.Count(data[:min(syntax.Offset, int64(len(data)))], []byte("\n"))
	}
	if shape, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		fault.Line = 1 + bytes.Count(data[:min(shape.Offset, int64(len(data)))], []byte("\n"))
		fault.Cause = "rocprofv3 writes no " + shape.Value + " here"
	}
	if table, ok := errors.AsType[*csv.ParseError](err); ok {
		fault.Line, fault.Cause = table.Line, table.Err.Error()
	}
	return fault
}

func (t *Trace) readFolder(folder string) error {
	code := find(folder, codeFile)
	if code == "" {
		return &kernel.Error{File: folder, Cause: "this thread trace lacks its " + codeFile}
	}
	if err := readFile(code, t.readCode); err != nil {
		return err
	}
	entries, err := os.ReadDir(folder)
	if err != nil {
		return &kernel.Error{File: folder, Cause: textfile.Cause(err), Err: err}
	}
	steps := 0
	for _, entry := range entries {
		place := waveFile().FindStringSubmatch(entry.Name())
		if place == nil || place[3] != "" && find(folder, strings.TrimSuffix(entry.Name(), packed)) != filepath.Join(folder, entry.Name()) {
			continue
		}
		err := readFile(filepath.Join(folder, entry.Name()), func(data []byte) error { return t.readWave(data, simdOf(place[1], place[2]), &steps) })
		if err != nil {
			return err
		}
	}
	if path := find(folder, livesFile); path != "" {
		return readFile(path, t.readLives)
	}
	for _, w := range t.waves {
		t.lives = append(t.lives, w.life)
	}
	return nil
}

func simdOf(engine, index string) (s simd) {
	s.engine, _ = strconv.Atoi(engine) // numbers too large for an int are alike
	s.index, _ = strconv.Atoi(index)
	return s
}

// readCode reads rows of text, unused, row, source, code object, address, hits, latency,
// stall and idle. Early versions end after the latency.
func (t *Trace) readCode(data []byte) error {
	var file struct{ Code [][]json.RawMessage }
	if err := json.Unmarshal(data, &file); err != nil {
		return err
	}
	for n, fields := range file.Code {
		var r row
		var idle uint64
		if len(fields) < 8 {
			return fmt.Errorf("row %d has %d fields, where those of rocprofv3 have 8 or more", n, len(fields))
		}
		err := errors.Join(json.Unmarshal(fields[0], &r.text), json.Unmarshal(fields[3], &r.source),
			json.Unmarshal(fields[5], &r.address), json.Unmarshal(fields[6], &r.hits), json.Unmarshal(fields[7], &r.cycles))
		if len(fields) >= 10 {
			err = errors.Join(err, json.Unmarshal(fields[9], &idle))
		}
		if err != nil {
			return fmt.Errorf("row %d is not an instruction with its source, address and counts", n)
		}
		r.text, r.cycles = strings.Join(strings.Fields(r.text), " "), r.cycles+idle
		t.rows = append(t.rows, r)
	}
	return nil
}

// readWave reads instructions of time, class, stall, duration and row.
func (t *Trace) readWave(data []byte, on simd, steps *int) error {
	var file struct {
		Wave *struct {
			Begin, End   int64
			Instructions [][5]int64
		}
	}
	if err := json.Unmarshal(data, &file); err != nil {
		return err
	}
	if file.Wave == nil {
		return errors.New("it holds no wave")
	}
	if *steps += len(file.Wave.Instructions); *steps > maxSteps {
		return fmt.Errorf("the waves ran more than %d instructions; leave out some of their files", maxSteps)
	}
	w := wave{life: life{on, file.Wave.Begin, file.Wave.End}}
	for n, in := range file.Wave.Instructions {
		if in[4] < 0 || in[4] >= int64(len(t.rows)) || t.rows[in[4]].isName() {
			return fmt.Errorf("instruction %d is row %d, which is no instruction of %s", n, in[4], codeFile)
		}
		s := step{int32(in[4]), in[0], in[0] + in[3]}
		// Some decoders give each barrier twice.
		if last := len(w.steps) - 1; last >= 0 && w.steps[last].row == s.row && t.rows[s.row].isBarrier() {
			w.steps[last].end = s.end
			continue
		}
		w.steps = append(w.steps, s)
	}
	if len(w.steps) > 0 {
		t.waves = append(t.waves, w)
	}
	return nil
}

// readLives reads file, begin and end by engine, SIMD, slot and wave.
func (t *Trace) readLives(data []byte) error {
	var file struct {
		Engines map[string]map[string]map[string]map[string][3]json.RawMessage `json:"wave_filenames"`
	}
	if err := json.Unmarshal(data, &file); err != nil {
		return err
	}
	for engine, simds := range file.Engines {
		for index, slots := range simds {
			for _, waves := range slots {
				for _, fields := range waves {
					l := life{simd: simdOf(engine, index)}
					if errors.Join(json.Unmarshal(fields[1], &l.begin), json.Unmarshal(fields[2], &l.end)) != nil {
						return errors.New("a wave has no begin and end")
					}
					t.lives = append(t.lives, l)
				}
			}
		}
	}
	return nil
}
