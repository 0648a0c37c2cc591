package main

import (
	"io"

	"github.com/gcnca/gcnca/internal/driver"
	"github.com/gcnca/gcnca/load"
	"github.com/spf13/cobra"
)

func newDisasmCommand() *cobra.Command {
	var output, chip string
	var raw bool
	cmd := &cobra.Command{
		Use:   "disasm FILE",
		Short: "Disassemble an object file, raw code or a hex dump",
		Long: `Disassemble an ELF object, raw code or a hex dump to a listing that "gcnca asm"
and llvm-mc accept. A report on machine code counts its lines in this listing.`,
		Example: "  gcnca disasm kernel.hsaco\n  gcnca disasm --raw shader.dump -o shader.s",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			var p driver.Pipeline
			opts, err := p.LoadOptionsFor(chip, driver.Source{Raw: raw})
			if err != nil {
				return err
			}
			name, data, err := p.Read(args[0])
			if err != nil {
				return err
			}
			return writeOutput(cmd, output, func(w io.Writer) error { return load.Disassemble(w, name, data, opts) })
		},
	}
	cmd.Flags().StringVarP(&output, "output", "o", "", "write the listing to `FILE`")
	cmd.Flags().BoolVar(&raw, "raw", false, "the input is bare machine code (a .bin name implies it)")
	registerCodeChip(cmd, &chip)
	return cmd
}
