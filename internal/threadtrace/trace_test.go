package threadtrace

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/load"
	"golang.org/x/text/encoding/unicode"
)

// In the made-up trace each wave jumps over code that the trace leaves out, and then
// makes three trips. Every instruction takes 10 cycles.
var (
	code = []struct {
		text    string
		address int
	}{
		{"; sum", 0x1000}, {"s_cmp_eq_u32 s5, 0", 0x1000}, {"s_cbranch_scc0 14", 0x1004}, {"s_mov_b32 s4, 0", 0x1040},
		{"s_barrier", 0x1044}, {"s_add_u32 s4, s4, 1", 0x1048}, {"s_cbranch_scc1 65533", 0x104c}, {"s_endpgm", 0x1050},
	}
	path = []int{1, 2, 3, 4, 5, 6, 4, 5, 6, 4, 5, 6, 7}
)

const waves, stepCycles = 8, 10

func hitsOf(row int) int {
	return waves * len(slices.DeleteFunc(slices.Clone(path), func(r int) bool { return r != row }))
}

func waveText(begin int, rows []int) string {
	var steps []string
	for n, row := range rows {
		steps = append(steps, fmt.Sprintf("[%d,2,0,%d,%d]", begin+n*stepCycles, stepCycles, row))
	}
	return fmt.Sprintf(`{"wave": {"begin": %d, "end": %d, "instructions": [`+"\n%s]}}", begin, begin+len(rows)*stepCycles, strings.Join(steps, ",\n"))
}

// madeUp gives the files of two groups of four waves. The second starts as the first is half done.
func madeUp() map[string]string {
	var rows []string
	for i, c := range code {
		rows = append(rows, fmt.Sprintf(`[%q, 0, %d, "", 1, %d, %d, %d, 0, 0]`, c.text, i, c.address, hitsOf(i), stepCycles*hitsOf(i)))
	}
	files := map[string]string{codeFile: `{"code": [` + "\n" + strings.Join(rows, ",\n") + "]}"}
	for w := range waves {
		files[fmt.Sprintf("se0_sm%d_sl%d_wv0.json", w%simds, w/simds)] = waveText(w/simds*65, path)
	}
	return files
}

func sums(separator string) string {
	lines := []string{strings.Join([]string{"Vaddr", "Instruction", "Hitcount", "Latency"}, separator)}
	for i, c := range code {
		lines = append(lines, fmt.Sprint(c.address, separator, `"`+c.text+`"`, separator, hitsOf(i), separator, stepCycles*hitsOf(i)))
	}
	return strings.Join(lines, "\n")
}

func write(t *testing.T, files map[string]string) (folder string) {
	t.Helper()
	folder = t.TempDir()
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func bind(t *testing.T, path string) *Run {
	t.Helper()
	if !Is(path) {
		t.Fatalf("%s is taken for no trace", path)
	}
	trace, err := Read(path)
	if err != nil {
		t.Fatal(err)
	}
	listing := trace.Listing()
	module, err := load.Bytes("trace.s", listing.Text, load.Options{Archs: isa.ArchSetOf(isa.GFX942)})
	if err != nil {
		t.Fatalf("%v\n%s", err, listing.Text)
	}
	return trace.Bind(listing, module.Kernels[0])
}

// takenByRow gives how often each row's branch was taken.
func takenByRow(r *Run) map[int]uint64 {
	taken := map[int]uint64{}
	for i, n := range r.Counts().Taken {
		if n > 0 {
			taken[r.rowOf[i]] = n
		}
	}
	return taken
}

var wantTaken = map[int]uint64{2: 8, 6: 16}

func TestWavesGivePathsGroupsAndTimes(t *testing.T) {
	r := bind(t, write(t, madeUp()))
	if got := takenByRow(r); !maps.Equal(got, wantTaken) {
		t.Errorf("taken branches are %v, want %v", got, wantTaken)
	}
	if got := r.GroupWaves(); got != 4 {
		t.Errorf("a group has %d waves, want 4", got)
	}
	if got, want := r.WavesPerSIMD(), 2*130.0/195; got != want {
		t.Errorf("a SIMD holds %v waves, want %v", got, want)
	}
	if got := r.WavesMet(); got != 1.5 || r.WavesOfSIMD() != 2 { // each wave has company for half its life
		t.Errorf("a wave is one of %v on its SIMD, which runs %v", got, r.WavesOfSIMD())
	}
	if got, want := r.Whole(), (Time{Wave: 120, SIMD: 185.0 / 2}); got != want {
		t.Errorf("a wave takes %v, want %v", got, want)
	}
	if got, want := r.Trip(0), (Time{Wave: 30, SIMD: 30}); got != want {
		t.Errorf("a trip takes %v, want %v", got, want)
	}
}

func TestSumsGiveTheSamePaths(t *testing.T) {
	files := map[string]string{codeFile: madeUp()[codeFile], "commas.csv": sums(","), "semicolons.csv": sums(";"), "tabs.CSV": sums("\t")}
	for name := range files {
		r := bind(t, filepath.Join(write(t, files), name))
		if got := takenByRow(r); !maps.Equal(got, wantTaken) || r.Trip(0) != (Time{Wave: 30}) || r.WavesPerSIMD() != 0 {
			t.Errorf("%s: taken branches are %v, a trip takes %v, and a SIMD holds %v waves", name, got, r.Trip(0), r.WavesPerSIMD())
		}
	}
}

func TestATraceSavedAgainIsTheSame(t *testing.T) {
	want := bind(t, write(t, madeUp())).trace
	for how, save := range map[string]func(name, text string) (string, string){
		"packed": func(name, text string) (string, string) {
			var b bytes.Buffer
			w := gzip.NewWriter(&b)
			if _, err := w.Write([]byte(text)); err != nil || w.Close() != nil {
				t.Fatal("cannot pack")
			}
			return name + packed, b.String()
		},
		"indented, with a BOM and CRLF": func(name, text string) (string, string) {
			var b bytes.Buffer
			if err := json.Indent(&b, []byte(text), "", " "); err != nil {
				t.Fatal(err)
			}
			return name, "\ufeff" + strings.ReplaceAll(b.String(), "\n", "\r\n")
		},
		"UTF-16": func(name, text string) (string, string) {
			wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
			if err != nil {
				t.Fatal(err)
			}
			return name, wide
		},
	} {
		files := map[string]string{}
		for name, text := range madeUp() {
			name, text = save(name, text)
			files[name] = text
		}
		got := bind(t, write(t, files)).trace
		if got.File = want.File; !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, want %+v", how, got, want)
		}
	}
}

func TestDamageIsRefusedWithItsFile(t *testing.T) {
	const wave = "se0_sm1_sl0_wv0.json"
	for _, test := range []struct{ file, text, want string }{
		{wave, madeUp()[wave][:80], wave + ":3: error: cannot read it: unexpected end"},
		{wave, "{}", wave + ": error: cannot read it: it holds no wave"},
		{wave, waveText(0, []int{1, 99}), "instruction 1 is row 99"},
		{wave, waveText(0, []int{0}), "instruction 0 is row 0"},
		{codeFile, "\n[]", codeFile + ":2: error: rocprofv3 writes no array here"},
		{codeFile, `{"code": [["s_nop 0"]]}`, "row 0 has 1 fields"},
		{codeFile, "", "lacks its " + codeFile},
		{livesFile, `{"wave_filenames": {"0": {"0": {"0": {"0": ["a", "b", "c"]}}}}}`, "a wave has no begin and end"},
	} {
		files := madeUp()
		files[livesFile] = "{}"
		if files[test.file] = test.text; test.text == "" {
			delete(files, test.file)
		}
		folder := write(t, files)
		if _, err := Read(folder); !Is(folder) || err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s as %q: got %v, want %q", test.file, test.text, err, test.want)
		}
	}
}
