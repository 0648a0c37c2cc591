package reports

// A page is a fixed shell, one style sheet, one script and some blocks of JSON.
// The user's text is only ever in the JSON, where "<" is escaped, and the script
// puts it into text nodes. The policy in the shell allows the style and the
// script by their hashes, and nothing else. So the shell needs no template
// engine, which every other command would pay for in size and start-up time.

import (
	"bufio"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/compare"
)

//go:embed html
var htmlFiles embed.FS

// HTMLDetail is what an analysis must hold for a page to show every view. A page
// leaves out the views that it has no figures for.
const HTMLDetail = analysis.WithRows | analysis.WithGraphs | analysis.WithRuler | analysis.WithTimeline

// A Page writes one HTML file that needs no network.
type Page struct {
	// Notices, if it is not nil, is called once the kernels have been read. The page shows them above all else.
	Notices func() []Notice
}

// A Notice is a message on the run that made a page.
type Notice struct {
	Kind NoticeKind `json:"kind"`
	Text string     `json:"text"`
}

// A NoticeKind says what a Notice is of.
type NoticeKind string

// The kinds of notice.
const (
	BadInput       NoticeKind = "input"
	BrokenBudget   NoticeKind = "budget"
	DoubtfulBudget NoticeKind = "doubt" // one that held, but shows less than it seems to
)

// HTML is Page.Kernels with no notices.
func HTML(w io.Writer, kernels iter.Seq[*analysis.Kernel]) error { return Page{}.Kernels(w, kernels) }

// HTMLComparison is Page.Comparison with no notices.
func HTMLComparison(w io.Writer, c *compare.Comparison) error { return Page{}.Comparison(w, c) }

// HTMLDiff is Page.Diff with no notices.
func HTMLDiff(w io.Writer, d *compare.Diff) error { return Page{}.Diff(w, d) }

// Kernels writes the report of each kernel.
func (p Page) Kernels(w io.Writer, kernels iter.Seq[*analysis.Kernel]) error {
	return p.write(w, func(page *htmlPage) { page.addKernels(kernels) })
}

// Comparison writes a comparison, with the report of each kernel on each machine.
func (p Page) Comparison(w io.Writer, c *compare.Comparison) error {
	return p.write(w, func(page *htmlPage) {
		page.add("comparison", struct {
			Tables []*compare.Table `json:"tables"`
			Means  []compare.Mean   `json:"means"`
			Failed []string         `json:"failed_files"`
		}{c.Tables, c.Means, c.Failed})
		page.addKernels(slices.Values(c.Kernels))
	})
}

// Rankings writes the order of some builds, with the report of each.
func (p Page) Rankings(w io.Writer, all *compare.Rankings) error {
	type answered struct {
		*compare.Ranking
		Answer string `json:"answer"`
	}
	var rankings []answered
	for _, r := range all.Rankings {
		rankings = append(rankings, answered{r, rankingAnswer(r)})
	}
	return p.write(w, func(page *htmlPage) {
		page.add("rankings", rankings)
		page.addKernels(slices.Values(all.Kernels))
	})
}

// Diff writes a diff.
func (p Page) Diff(w io.Writer, d *compare.Diff) error {
	labels := make([]string, len(d.Totals))
	for i, total := range d.Totals {
		labels[i] = total.Label
	}
	return p.write(w, func(page *htmlPage) {
		page.add("diff", struct {
			*compare.Diff
			Labels []string `json:"labels"`
		}{d, labels})
	})
}

// An htmlPage takes the blocks of JSON, and keeps the first error.
type htmlPage struct {
	out   *bufio.Writer
	err   error
	texts map[[sha256.Size]byte]int // the place of each source text among the page's
}

func (p *htmlPage) add(class string, value any) {
	if p.err != nil {
		return
	}
	fmt.Fprintf(p.out, `<script type="application/json" class="%s">`, class)
	p.err = json.NewEncoder(p.out).Encode(value)
	p.out.WriteString("</script>\n")
}

// addKernels writes two blocks for each, so that a page of many kernels need only parse
// the whole of the one that it shows.
func (p *htmlPage) addKernels(kernels iter.Seq[*analysis.Kernel]) {
	for k := range kernels {
		whole := htmlKernelOf(k)
		for _, file := range slices.Sorted(maps.Keys(k.SourceText)) {
			whole.SourceTexts = append(whole.SourceTexts, htmlSourceText{file, p.addText(k.SourceText[file])})
		}
		p.add("summary", htmlSummaryOf(k))
		if p.add("kernel", whole); p.err != nil {
			return
		}
	}
}

// addText writes a source file once, however many kernels come from it, and returns its place.
func (p *htmlPage) addText(lines []string) int {
	key := sha256.Sum256([]byte(strings.Join(lines, "\n")))
	if _, written := p.texts[key]; !written {
		p.texts[key] = len(p.texts)
		p.add("text", lines)
	}
	return p.texts[key]
}

func (p Page) write(w io.Writer, fill func(*htmlPage)) error {
	var parts [3]string
	for i, pattern := range [...]string{"html/page.html", "html/*.css", "html/*.js"} {
		var err error
		if parts[i], err = htmlJoin(pattern); err != nil {
			return err
		}
	}
	shell, style, script := parts[0], parts[1], parts[2]
	fillIn := strings.NewReplacer(
		"{{style}}", style, "{{style hash}}", htmlHash(style), "{{script}}", script, "{{script hash}}", htmlHash(script))
	head, tail, _ := strings.Cut(shell, "{{data}}")

	page := &htmlPage{out: bufio.NewWriter(w), texts: map[[sha256.Size]byte]int{}}
	page.out.WriteString(fillIn.Replace(head))
	if fill(page); p.Notices != nil {
		page.add("notices", p.Notices())
	}
	if page.err != nil {
		return page.err
	}
	page.out.WriteString(fillIn.Replace(tail))
	return page.out.Flush()
}

// htmlJoin joins the embedded files that match a pattern, in the order of their names.
func htmlJoin(pattern string) (string, error) {
	names, err := fs.Glob(htmlFiles, pattern)
	if err != nil {
		return "", err
	}
	var all strings.Builder
	for _, name := range names {
		text, err := htmlFiles.ReadFile(name)
		if err != nil {
			return "", err
		}
		all.Write(text)
	}
	// A browser hashes the text after it has dropped carriage returns.
	return strings.ReplaceAll(all.String(), "\r", ""), nil
}

func htmlHash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "sha256-" + base64.StdEncoding.EncodeToString(sum[:])
}
