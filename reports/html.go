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
	"strings"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/compare"
)

//go:embed html
var htmlFiles embed.FS

// HTMLDetail is what an analysis must hold for a page to show every view. A page
// leaves out the views that it has no figures for.
const HTMLDetail = analysis.WithRows | analysis.WithGraphs | analysis.WithRuler | analysis.WithTimeline

// HTML writes the kernels as one page that needs no network.
func HTML(w io.Writer, kernels iter.Seq[*analysis.Kernel]) error {
	return htmlWrite(w, func(page *htmlPage) {
		for k := range kernels {
			if page.addKernel(k); page.err != nil {
				return
			}
		}
	})
}

// HTMLComparison writes a comparison as one page, which also holds the report of
// each kernel on each machine.
func HTMLComparison(w io.Writer, c *compare.Comparison) error {
	return htmlWrite(w, func(page *htmlPage) {
		page.add("comparison", struct {
			Tables []*compare.Table `json:"tables"`
			Means  []compare.Mean   `json:"means"`
			Failed []string         `json:"failed_files"`
		}{c.Tables, c.Means, c.Failed})
		for _, k := range c.Kernels {
			page.addKernel(k)
		}
	})
}

// HTMLDiff writes a diff as one page.
func HTMLDiff(w io.Writer, d *compare.Diff) error {
	labels := make([]string, len(d.Totals))
	for i, total := range d.Totals {
		labels[i] = total.Label
	}
	return htmlWrite(w, func(page *htmlPage) {
		page.add("diff", struct {
			*compare.Diff
			Labels []string `json:"labels"`
		}{d, labels})
	})
}

// An htmlPage takes the blocks of JSON, and keeps the first error.
type htmlPage struct {
	out *bufio.Writer
	err error
}

func (p *htmlPage) add(class string, value any) {
	if p.err != nil {
		return
	}
	fmt.Fprintf(p.out, `<script type="application/json" class="%s">`, class)
	p.err = json.NewEncoder(p.out).Encode(value)
	p.out.WriteString("</script>\n")
}

// addKernel writes two blocks, so that a page of many kernels need only parse
// the whole of the one that it shows.
func (p *htmlPage) addKernel(k *analysis.Kernel) {
	p.add("summary", htmlSummaryOf(k))
	p.add("kernel", htmlKernelOf(k))
}

func htmlWrite(w io.Writer, fill func(*htmlPage)) error {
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

	page := &htmlPage{out: bufio.NewWriter(w)}
	page.out.WriteString(fillIn.Replace(head))
	if fill(page); page.err != nil {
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
