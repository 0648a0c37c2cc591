package main

import (
	_ "embed"
	"path"
	"slices"
	"strings"
)

// A testCase is one or more commands, of which a later one may read what an earlier one wrote.
type testCase struct {
	name     string
	commands [][]string
}

//go:embed commands.txt
var fixedCommands string

var (
	// analyzeViews are the ways in which analyze prints many files.
	analyzeViews = []string{
		"--format json", "--details", "--details --all --ruler --timeline", "--summary",
		"--format markdown --details", "--format html", "--format csv", "--format csv --table regions", "--format csv --table rows",
		"--format dot", "--format dot --graph dependencies",
	}
	analyzeSettings = []string{"--asic pitcairn", "--asic tahiti --full", "--asic tahiti", "--asic pitcairn --full"}
	tableFormats    = []string{"text", "json", "csv", "markdown", "html"}
)

type caseList struct {
	*workspace
	cases []testCase
}

func allCases(w *workspace, o options) []testCase {
	l := &caseList{workspace: w}
	for line := range strings.Lines(fixedCommands) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			l.add(line)
		}
	}
	own := []string{"testdata/*/*.s", "testdata/kernels/*/*-O?.*", "testdata/shaders/*.txt", "refused/*.s"}
	shared := []string{
		"shared/kernels/*/*-O?.*", "shared/shaders/*.txt", "shared/shaders/*.bin", "shared/listings/*/*", "shared/awkward/*.isa",
		"shared/faults/*/*.s", "shared/examples/waterfall-rga.hlsl", "shared/listings-later/*/*", "shared/listings-cdna/*/*",
	}
	l.analyzeTogether("testdata", own, true)
	// A timeline in JSON takes megabytes for each kernel, so it is left to a few files.
	l.analyzeEach("testdata/examples/*.s", "--format json --ruler --timeline")
	l.eachFile(own)
	l.eachKernel("testdata/kernels/*/launch.toml")
	l.analyzeTogether("shared", shared, !o.quick)
	l.analyzeTogether("small benchmark listings", []string{"bench/*-30.s", "bench/*-1000.s"}, !o.quick)
	if o.quick {
		l.analyzeEach("bench/*-10000.s", "--format json")
	} else {
		l.eachFile(shared)
		l.eachKernel("shared/kernels/*/launch.toml")
		l.analyzeEach("bench/*-10000.s", "--format json", "--format json --asic tahiti --full", "", "--format html")
		l.analyzeEach("bench/*-100000.s", "")
	}
	if o.source {
		l.add("doctor ; doctor --format json")
		l.eachSource("testdata/examples/*", "testdata/kernels/*/*", "testdata/shaders/*")
		if !o.quick {
			l.eachSource("shared/shaders/*", "shared/examples/*", "shared/faults/*/*")
		}
	}
	return l.cases
}

// add takes commands with " ; " between them. The word $1 stands for the first of
// files, and so on, which keeps a name with a space in one piece.
func (l *caseList) add(commands string, files ...string) {
	var c testCase
	var shown []string
	for command := range strings.SplitSeq(commands, " ; ") {
		args := strings.Fields(command)
		for i, arg := range args {
			if arg[0] == '$' {
				args[i] = files[arg[1]-'1']
			}
		}
		c.commands, shown = append(c.commands, args), append(shown, strings.Join(args, " "))
	}
	c.name = strings.Join(shown, " ; ")
	l.cases = append(l.cases, c)
}

// analyzeTogether gives all the files to one process. Each view runs under every
// setting, or else under one; the first view, which has every figure, always runs under all.
func (l *caseList) analyzeTogether(name string, patterns []string, everySetting bool) {
	files := l.glob(patterns...)
	if len(files) == 0 {
		return
	}
	for v, view := range analyzeViews {
		for s, setting := range analyzeSettings {
			if everySetting || v == 0 || s == v%len(analyzeSettings) {
				flags := view + " " + setting
				args := slices.Concat([]string{"analyze"}, files, strings.Fields(flags))
				l.cases = append(l.cases, testCase{"analyze (" + name + ") " + flags, [][]string{args}})
			}
		}
	}
}

func (l *caseList) analyzeEach(pattern string, flagSets ...string) {
	for _, file := range l.glob(pattern) {
		for _, flags := range flagSets {
			l.add("analyze $1 "+flags, file)
		}
	}
}

// eachFile runs the commands that take one file. The formats of compare take turns.
func (l *caseList) eachFile(patterns []string) {
	for i, file := range l.glob(patterns...) {
		l.add("analyze $1 --groups 1000", file)
		l.add("occupancy $1 ; occupancy $1 --format json", file)
		l.add("disasm $1", file)
		l.add("asm $1 -o out/code.bin ; disasm out/code.bin", file)
		l.add("simulate $1 --init", file)
		l.add("crosscheck $1 --max-steps 50000 --all", file)
		l.add("compare $1 --asic tahiti,pitcairn --format "+tableFormats[i%len(tableFormats)], file)
	}
}

// eachKernel runs each build of a kernel with its launch, and against the build before it.
func (l *caseList) eachKernel(launches string) {
	turn := 0
	for _, launch := range l.glob(launches) {
		builds := l.glob(path.Dir(launch) + "/*-O?.*")
		for i, build := range builds {
			l.add("simulate $1 --launch $2 --dump out/dump ; simulate $1 --launch $2 --trace --max-steps 2000", build, launch)
			l.add("crosscheck $1 --launch $2 --format json", build, launch)
			l.add("analyze $1 --launch $2", build, launch)
			if i > 0 {
				l.add("simulate $1 --launch $2 --against $3 --format json", build, launch, builds[i-1])
				l.add("diff $1 $2 --format "+tableFormats[turn%len(tableFormats)], builds[i-1], build)
				turn++
			}
		}
	}
}

func (l *caseList) eachSource(patterns ...string) {
	kinds := []string{".cl", ".ll", ".hlsl", ".comp", ".vert", ".frag", ".amber"}
	for _, file := range l.glob(patterns...) {
		if slices.Contains(kinds, path.Ext(file)) {
			l.add("analyze $1 --isa out/listing.s", file)
		}
	}
}
