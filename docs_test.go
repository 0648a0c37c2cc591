package gcnca_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gcnca/gcnca/internal/testenv"
)

// A shownCommand is a gcnca command in a fenced block of a page. One after a "$"
// prompt is run, and the lines below it must be in its output. Any other is on
// made-up files, so only its flags are checked.
type shownCommand struct {
	line   int
	args   []string
	run    bool
	status int
	output []string
}

var (
	commandLine = regexp.MustCompile(`^(\$ )?(?:gcnca|go run \./cmd/gcnca) (.*?)(?:\s+#\s*(?:exit (\d+))?.*)?$`)
	shellWord   = regexp.MustCompile(`'[^']*'|"[^"]*"|\S+`)
	pageLink    = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]+))?\)`)
)

func pages(t *testing.T) map[string]string {
	t.Helper()
	names, _ := filepath.Glob("docs/*.md")
	texts := map[string]string{}
	for _, name := range append(names, "README.md") {
		text, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		texts[name] = string(text)
	}
	return texts
}

func shownCommands(page string) (commands []*shownCommand) {
	var open *shownCommand
	fenced := false
	for i, line := range strings.Split(strings.ReplaceAll(page, "\\\n", " "), "\n") {
		m := commandLine.FindStringSubmatch(line)
		switch {
		case strings.HasPrefix(line, "```"):
			fenced, open = !fenced, nil
		case !fenced:
		case m != nil && (open == nil || m[1] != ""):
			c := &shownCommand{line: i + 1, run: m[1] != "" || strings.HasPrefix(line, "go run")}
			c.status, _ = strconv.Atoi(m[3])
			for _, word := range shellWord.FindAllString(m[2], -1) {
				if word == "|" || word == ">" || word == "&&" {
					break
				}
				c.args = append(c.args, strings.Trim(word, `'"`))
			}
			if commands = append(commands, c); m[1] != "" {
				open = c
			}
		case strings.HasPrefix(line, "$ "):
			open = nil
		case open != nil:
			open.output = append(open.output, line)
		}
	}
	return commands
}

// compilerFor names the program that a command needs for its source input, if any.
func compilerFor(args []string) string {
	for _, arg := range args {
		switch filepath.Ext(arg) {
		case ".cl", ".ll":
			return "clang-19"
		case ".hlsl", ".comp", ".vert", ".frag", ".amber":
			return "glslangValidator"
		}
	}
	return ""
}

func (c *shownCommand) check(t *testing.T, program, dir string) {
	args := c.args
	if !c.run {
		args = append(slices.Clone(args), "--help")
	} else if compiler := compilerFor(args); compiler != "" {
		testenv.Tool(t, compiler)
		c.output = nil // another version of a compiler gives other code
	}
	command := exec.Command(program, args...)
	command.Dir = dir
	output, err := command.CombinedOutput()
	status := 0
	if exit := (*exec.ExitError)(nil); errors.As(err, &exit) {
		status = exit.ExitCode()
	} else if err != nil {
		t.Fatal(err)
	}
	if status != c.status && (c.run || status != 0) {
		t.Fatalf("gcnca %s: status %d, want %d\n%s", strings.Join(args, " "), status, c.status, output)
	}
	printed := strings.Join(strings.Fields(string(output)), " ")
	for _, line := range c.output {
		for part := range strings.SplitSeq(line, "...") {
			if part = strings.Join(strings.Fields(part), " "); !strings.Contains(printed, part) {
				t.Errorf("gcnca %s does not print %q", strings.Join(args, " "), part)
			}
		}
	}
}

func TestShownCommandsWork(t *testing.T) {
	program := filepath.Join(t.TempDir(), "gcnca.exe")
	if output, err := exec.Command("go", "build", "-o", program, "./cmd/gcnca").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	ran := 0
	for name, page := range pages(t) {
		// A page's commands run in turn in a copy, since one may read what another wrote.
		dir := t.TempDir()
		if err := os.CopyFS(filepath.Join(dir, "testdata"), os.DirFS("testdata")); err != nil {
			t.Fatal(err)
		}
		for _, c := range shownCommands(page) {
			t.Run(filepath.Base(name)+":"+strconv.Itoa(c.line), func(t *testing.T) { c.check(t, program, dir) })
			if c.run {
				ran++
			}
		}
	}
	if ran == 0 {
		t.Error("no page shows a command to run")
	}
}

func TestLinksLeadSomewhere(t *testing.T) {
	texts := pages(t)
	notInAnchor := regexp.MustCompile(`[^a-z0-9 _-]`)
	for name, page := range texts {
		for _, m := range pageLink.FindAllStringSubmatch(page, -1) {
			target := name
			if m[1] != "" {
				target = filepath.Join(filepath.Dir(name), m[1])
			}
			text, err := os.ReadFile(target)
			if info, statErr := os.Stat(target); err != nil && (statErr != nil || !info.IsDir()) {
				t.Errorf("%s links to %s: %v", name, m[1], err)
			}
			isAnchor := func(line string) bool {
				heading := notInAnchor.ReplaceAllString(strings.ToLower(strings.TrimLeft(line, "# ")), "")
				return strings.HasPrefix(line, "#") && strings.ReplaceAll(heading, " ", "-") == m[2]
			}
			if m[2] != "" && !slices.ContainsFunc(strings.Split(string(text), "\n"), isAnchor) {
				t.Errorf("%s links to %s#%s, which is no heading", name, m[1], m[2])
			}
		}
		if name != "README.md" && !strings.Contains(texts["README.md"], filepath.ToSlash(name)) {
			t.Errorf("the README does not list %s", name)
		}
	}
}
