package main

// The timed kernels are other people's machine code with its published time. A folder holds
// each file of timed.toml at its path, below the first eight digits of its version.

import (
	"context"
	_ "embed"
	"fmt"
	"go/token"
	"go/types"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/BurntSushi/toml"
	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/load"
	"github.com/gcnca/gcnca/machines"
	"github.com/gcnca/gcnca/occupancy"
)

//go:embed timed.toml
var timedTable string

// A family is the kernels of one author, timed in one way.
type family struct {
	Name, Source, Time string
	Args               map[string]string
	Branches           map[string]float64 // by line
	FitClock           bool               `toml:"fit_clock"` // no source gives the clock that its board holds
	Rows               []*timedRow
}

// A timedRow is one dispatch of one kernel.
type timedRow struct {
	ID, Grade, Board      string
	Version, Path, Symbol string
	Microseconds          float64 `toml:"us"`
	Roofline              float64 `toml:"roofline_us"`
	ClockMHz              float64 `toml:"clock_mhz"` // where the source states it
	Groups                [3]int
	GroupSize             [3]int `toml:"group_size"`
	LDS                   *int
	Sizes                 map[string]int
	Trips                 map[string]float64

	family *family
}

func (r *timedRow) scored() bool  { return r.Grade == "A" || r.Grade == "B" }
func (r *timedRow) heldOut() bool { return r.Grade == "H" }

func timedRows() (all []*timedRow, err error) {
	var file struct{ Family []*family }
	meta, err := toml.Decode(timedTable, &file)
	if err != nil {
		return nil, err
	}
	if unknown := meta.Undecoded(); len(unknown) > 0 {
		return nil, fmt.Errorf("timed.toml has the unknown key %s", unknown[0])
	}
	for _, f := range file.Family {
		for _, r := range f.Rows {
			r.family, all = f, append(all, r)
		}
	}
	return all, nil
}

var sizeName = regexp.MustCompile(`[A-Za-z]+`)

// args gives the values of --arg.
func (r *timedRow) args() (map[string]string, error) {
	args := map[string]string{}
	for name, formula := range r.family.Args {
		if _, err := strconv.ParseFloat(formula, 64); err == nil {
			args[name] = formula
			continue
		}
		constants := sizeName.ReplaceAllStringFunc(formula, func(size string) string {
			if n, ok := r.Sizes[size]; ok {
				return strconv.Itoa(n)
			}
			return size
		})
		value, err := types.Eval(token.NewFileSet(), nil, token.NoPos, constants)
		if err != nil {
			return nil, fmt.Errorf("argument %s: %w", name, err)
		}
		args[name] = value.Value.String()
	}
	return args, nil
}

// A timedCase is a row with its code, and what gcnca analyze is told of it.
type timedCase struct {
	*timedRow
	file   string
	module *kernel.Module
	board  *machines.Machine
	set    []string
	opts   analysis.Options
}

// open reads the row's file. The analysis gets the arguments, and the trips only
// where there are none; with onlyTrips, it gets the trips and no argument.
func (r *timedRow) open(folder string, onlyTrips bool) (c *timedCase, err error) {
	c = &timedCase{timedRow: r, file: filepath.Join(folder, r.Version[:8], filepath.FromSlash(r.Path))}
	if c.board, err = machines.Load(r.Board); err != nil {
		return nil, err
	}
	if r.ClockMHz > 0 {
		c.set = []string{fmt.Sprint("chip.clock_mhz=", r.ClockMHz)}
	}
	if c.module, err = load.File(c.file, load.Options{Archs: isa.ArchSetOf(c.board.Arch)}); err != nil {
		return nil, err
	}
	k := c.module.Kernels[0]
	if r.Symbol != "" {
		found := c.module.Select(r.Symbol)
		if len(found) == 0 {
			return nil, fmt.Errorf("%s has no kernel %s", c.file, r.Symbol)
		}
		k = found[0]
	}
	c.opts = analysis.Options{
		Kernels: []*kernel.Kernel{k}, Groups: r.Groups, Detail: analysis.FiguresOnly,
		Resources: occupancy.Overrides{GroupShape: r.GroupSize, LDSBytes: r.LDS},
		Trips:     map[string]float64{}, Branches: map[int]float64{},
	}
	for place, odds := range r.family.Branches {
		line, err := strconv.Atoi(place)
		if err != nil {
			return nil, err
		}
		c.opts.Branches[line] = odds
	}
	if !onlyTrips && len(r.family.Args) > 0 {
		c.opts.Args, err = r.args()
		return c, err
	}
	for place, trips := range r.Trips {
		c.opts.Trips[lineOf(k, place)] = trips
	}
	return c, nil
}

// lineOf turns an address, or an offset from the symbol, into a line. It leaves a label as it is.
func lineOf(k *kernel.Kernel, place string) string {
	offset, err := strconv.ParseInt(place, 0, 64)
	if !strings.HasPrefix(place, "+") {
		offset -= int64(k.Address)
	}
	for i := 0; err == nil && i < len(k.Code); i++ {
		if int64(k.Code[i].Offset) == offset {
			return fmt.Sprint(k.Code[i].Line)
		}
	}
	return place
}

// analyze does what gcnca analyze does with the case's flags, and some more values of --set.
func (c *timedCase) analyze(ctx context.Context, set ...string) (*analysis.Kernel, *machines.Machine, error) {
	m, err := c.board.SetAll(append(set, c.set...)...)
	if err != nil {
		return nil, nil, err
	}
	result, err := analysis.Analyze(ctx, c.module, m, c.opts)
	if err != nil {
		return nil, nil, err
	}
	return result.Kernels[0], m, nil
}

// flags gives the arguments with which gcnca analyze repeats the prediction.
func (c *timedCase) flags() string {
	words := []string{c.file, "--asic", c.Board, "--kernel", c.opts.Kernels[0].Name, "--groups", shapeText(c.Groups), "--group-size", shapeText(c.GroupSize)}
	for _, assignment := range c.set {
		words = append(words, "--set", assignment)
	}
	if c.LDS != nil {
		words = append(words, "--lds", strconv.Itoa(*c.LDS))
	}
	words = append(words, repeatedFlag("--arg", c.opts.Args)...)
	words = append(words, repeatedFlag("--trips", c.opts.Trips)...)
	return strings.Join(append(words, repeatedFlag("--branch", c.opts.Branches)...), " ")
}
