package main

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/gcnca/gcnca/internal/outfile"
	"github.com/spf13/cobra"
	"golang.org/x/term"
)

// outputFlags are --format and -o.
type outputFlags struct {
	format string
	path   string

	formats []string
}

// register adds -o and, if the command has formats, --format. The first is the default.
func (f *outputFlags) register(cmd *cobra.Command, formats ...string) {
	cmd.Flags().StringVarP(&f.path, "output", "o", "", "write to `FILE`, whole or not at all (default: standard output)")
	if len(formats) == 0 {
		return
	}
	f.format, f.formats = formats[0], formats
	cmd.Flags().Var((*formatValue)(f), "format", "output `FORMAT`: "+strings.Join(formats, ", "))
	complete(cmd, "format", cobra.FixedCompletions(formats, cobra.ShellCompDirectiveNoFileComp))
}

// write sends what render writes to where the flags say; see writeOutput.
func (f *outputFlags) write(cmd *cobra.Command, render func(io.Writer) error) error {
	return writeOutput(cmd, f.path, render)
}

func (f *outputFlags) toStandardOutput() bool { return f.path == "" || f.path == "-" }

// colour reports whether the output goes to a terminal that wants colour.
func (f *outputFlags) colour() bool {
	return f.toStandardOutput() && isTerminal(os.Stdout) && colourWanted()
}

func colourWanted() bool { return os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" }

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

type formatValue outputFlags

func (v *formatValue) String() string { return v.format }
func (v *formatValue) Type() string   { return "format" }

func (v *formatValue) Set(text string) error {
	if v.format = strings.ToLower(text); !slices.Contains(v.formats, v.format) {
		return fmt.Errorf("want one of %s", strings.Join(v.formats, ", "))
	}
	return nil
}

// writeOutput sends what render writes to path, or for "" and "-" to standard
// output. Render need not check its writes. If render fails, a file is left as it was.
func writeOutput(cmd *cobra.Command, path string, render func(io.Writer) error) error {
	if path == "" || path == "-" || path == "/dev/stdout" {
		return outfile.Stream(cmd.Context(), "standard output", cmd.OutOrStdout(), render)
	}
	return outfile.Write(cmd.Context(), path, render)
}

// refuseOverwrite keeps -o from replacing an input with its report.
func (f *outputFlags) refuseOverwrite(inputs []string) error {
	if info, err := os.Stat(f.path); err == nil && info.Mode().IsRegular() {
		if _, replaced := outfile.Replaced(f.path, inputs); replaced {
			return fmt.Errorf("-o %s would overwrite an input", f.path)
		}
	}
	return nil
}
