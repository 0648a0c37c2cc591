package main

import (
	"errors"
	"io"
	"os"

	"github.com/gcnca/gcnca/analysis"
	"github.com/gcnca/gcnca/internal/driver"
	"github.com/gcnca/gcnca/load"
	"github.com/spf13/cobra"
)

func newAsmCommand() *cobra.Command {
	var output, chip string
	var in inputFlags
	cmd := &cobra.Command{
		Use:   "asm FILE -o OUT",
		Short: "Assemble a listing to raw machine code",
		Long: `Assemble a listing in any dialect to raw machine code: its kernels in their
order, with no header or data section. "-" is standard input or output.`,
		Example: "  gcnca asm kernel.s -o kernel.bin",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if (output == "" || output == "-") && isTerminal(os.Stdout) {
				return usageError(cmd, errors.New("machine code is not for a terminal; name a file with -o"))
			}
			var p driver.Pipeline
			opts, err := p.LoadOptionsFor(chip, in.Source)
			if err != nil {
				return err
			}
			name, data, err := p.Read(args[0])
			if err != nil {
				return err
			}
			code, warnings, err := load.AssembleWith(name, data, opts)
			if err != nil {
				return err
			}
			inputNotes{}.print(cmd.ErrOrStderr(), &analysis.Kernel{File: name}, warnings)
			return writeOutput(cmd, output, func(w io.Writer) error {
				_, err := w.Write(code)
				return err
			})
		},
	}
	cmd.Flags().StringVarP(&output, "output", "o", "", "write the code to `FILE`")
	registerCodeChip(cmd, &chip)
	in.registerDefinitions(cmd)
	return cmd
}
