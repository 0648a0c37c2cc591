package reports

import (
	"fmt"
	"io"
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/internal/cxxname"
	"github.com/gcnca/gcnca/internal/words"
)

// A Graph says what a DOT file draws.
type Graph string

// The graphs.
const (
	ControlFlow  Graph = "cfg"          // the kernel's blocks, with how often each edge is taken
	Dependencies Graph = "dependencies" // the registers that flow between the focus's instructions
)

// DOT writes one Graphviz graph, with a cluster for each kernel. The analysis must
// have had analysis.WithGraphs.
func DOT(w io.Writer, kernels iter.Seq[*analysis.Kernel], graph Graph, style Style) error {
	if graph != ControlFlow && graph != Dependencies {
		return fmt.Errorf("there is no graph %q", graph)
	}
	p := newPrinter(w, style, false)
	p.line("digraph gcnca {")
	p.line(`  graph [fontname="Helvetica", labelloc=t, labeljust=l, nslimit=4, mclimit=0.5];`)
	p.line(`  node [shape=box, fontname="Courier", fontsize=10];`)
	p.line(`  edge [fontname="Helvetica", fontsize=9];`)
	number := 0
	for k := range kernels {
		if len(k.Blocks) == 0 {
			return fmt.Errorf("%s was analyzed without its graphs", printable(k.Name))
		}
		d := &drawing{printer: p, k: k, number: number}
		fmt.Fprintf(p, "  subgraph cluster_%d {\n", number)
		if number++; graph == ControlFlow {
			d.controlFlow()
		} else {
			d.dependencies()
		}
		if p.line("  }"); p.err() != nil {
			break
		}
	}
	p.line("}")
	return p.Flush()
}

// A drawing is one kernel's cluster.
type drawing struct {
	*printer
	k      *analysis.Kernel
	number int
	dense  bool
}

// denseEdges is the number of dependencies from which a graph is dense.
const denseEdges = 120

// dotLabel quotes lines of text, each set at the left.
func dotLabel(lines ...string) string {
	var b strings.Builder
	for _, line := range lines {
		line = strings.ReplaceAll(elide(line, pageWidth), `\`, `\\`)
		b.WriteString(strings.ReplaceAll(strings.ReplaceAll(line, "&", "&amp;"), `"`, `\"`) + `\l`)
		if len(lines) > mostBlockRows+2 {
			b.WriteString("\" +\n      \"") // Graphviz limits the length of one string
		}
	}
	return `"` + b.String() + `"`
}

func (d *drawing) title(more ...string) {
	h := d.k.Headline()
	lines := []string{cxxname.Short(d.k.Name), d.k.File, fmt.Sprintf("%s cycles %s on %s, bound by %s",
		basisOf(h).phrase(words.Figure(h.Throughput)), d.reportOn(d.k).onePass(), d.k.ASIC, h.Bottleneck)}
	d.line("    label=", dotLabel(append(lines, more...)...), ";")
}

func (d *drawing) node(id int, attributes string, lines ...string) {
	fmt.Fprintf(d, "    k%d_%d [label=%s%s];\n", d.number, id, dotLabel(lines...), attributes)
}

// edge draws an arrow. Graphviz lays out each label as one more node, which takes
// it minutes in a dense graph, so there the labels are placed afterwards.
func (d *drawing) edge(from, to int, attributes, label string) {
	kind := "label"
	if d.dense {
		kind = "xlabel"
	}
	fmt.Fprintf(d, "    k%d_%d -> k%d_%d [%s=%s%s];\n", d.number, from, d.number, to, kind, dotLabel(" "+label), attributes)
}

func rowLabel(row *analysis.Row) string { return fmt.Sprintf("%d: %s", row.Line, instructionText(row)) }

func (d *drawing) controlFlow() {
	d.title("Shaded: in a loop. Dashed: a back edge. Grey: not on the path.")
	all, first, end := d.k.Regions[0].Rows, 0, len(d.k.Blocks)
	const elsewhere = math.MaxInt32 // the node that stands for the blocks not drawn
	if end > mostBlocks && !d.All {
		first = min(slices.IndexFunc(d.k.Blocks, func(b analysis.Block) bool { return b.End > d.k.Headline().First }), end-mostBlocks)
		d.node(elsewhere, ", style=dotted", whole(end-mostBlocks)+" more blocks;", "--region or --range picks others, --all draws all")
		end = first + mostBlocks
	}
	for id := first; id < end; id++ {
		block := &d.k.Blocks[id]
		head := words.CountFigure(block.Executions, "run")
		if block.Label != "" {
			head = elide(block.Label, nameWidth) + ": " + head
		}
		lines, rows := []string{head}, all[block.First:block.End]
		for i := 0; i < len(rows); i++ {
			if skipped := len(rows) - mostBlockRows; i == mostBlockRows/2 && skipped > 1 && !d.All {
				lines = append(lines, "... "+whole(skipped)+" more (--all)")
				i += skipped
			}
			lines = append(lines, rowLabel(&rows[i]))
		}
		attributes := ""
		if block.Loop != "" {
			attributes = `, style=filled, fillcolor="#dbe9f6"`
		}
		if block.Executions == 0 {
			attributes += ", color=gray60, fontcolor=gray40"
		}
		d.node(id, attributes, lines...)
		for _, e := range block.Edges {
			label, attributes := words.Figure(e.Executions), ""
			if e.Taken {
				label += " taken"
			}
			if e.Back {
				attributes = ", style=dashed"
			}
			if e.To < first || e.To >= end {
				e.To = elsewhere
			}
			d.edge(id, e.To, attributes, label)
		}
	}
}

func (d *drawing) dependencies() {
	drawn, all := map[int]bool{}, d.k.Regions[0].Rows
	notes := []string{"Shaded: on the critical path. Dashed: from one trip to the next."}
	for index, row := range regionRows(d.k, d.k.Headline()) {
		if total := len(d.k.Headline().Rows); len(drawn) == mostGraphRows && !d.All {
			notes = append(notes, fmt.Sprintf("The first %d of %s instructions; --region or --range picks others, --all draws all.", len(drawn), whole(total)))
			break
		}
		lines, attributes := []string{rowLabel(row)}, ""
		if row.Latency > row.Issue {
			lines = append(lines, "latency "+whole(int(row.Latency)))
		}
		if row.Critical {
			attributes = `, style=filled, fillcolor="#fde3b8"`
		}
		d.node(index, attributes, lines...)
		drawn[index] = true
	}
	d.title(notes...)

	// The registers that one instruction hands another share an edge.
	var links []analysis.Dependency
	registers := map[analysis.Dependency][]string{}
	for _, dep := range d.k.Dependencies {
		if link := (analysis.Dependency{From: dep.From, To: dep.To, Carried: dep.Carried}); drawn[dep.To] && dep.From >= 0 {
			if registers[link] == nil {
				links = append(links, link)
			}
			registers[link] = append(registers[link], dep.Register)
		}
	}
	outside := map[int]bool{}
	d.dense = len(links) >= denseEdges
	for _, link := range links {
		if !drawn[link.From] && !outside[link.From] {
			outside[link.From] = true
			d.node(link.From, ", style=dotted, fontcolor=gray40", rowLabel(&all[link.From]))
		}
		attributes := ""
		if link.Carried {
			attributes = ", style=dashed"
		}
		d.edge(link.From, link.To, attributes, strings.Join(registers[link], " "))
	}
}
