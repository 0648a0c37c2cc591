package main

import (
	"io"

	"github.com/gcnca/gcnca/internal/driver"
	"github.com/spf13/cobra"
)

func newDisasmCommand() *cobra.Command {
	var output, chip string
	var source driver.Source
	cmd := &cobra.Command{
		Use:   "disasm FILE",
		Short: "Disassemble an object file, raw code or a hex dump",
		Long: `Disassemble an ELF object, raw code or a hex dump to a listing that "gcnca asm"
and llvm-mc accept. A report on machine code counts its lines in this listing.`,
		Example: "  gcnca disasm kernel.hsaco\n  gcnca disasm --raw shader.dump -o shader.s",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return writeOutput(cmd, output, func(w io.Writer) error { return new(driver.Pipeline).Disassemble(w, args[0], chip, source) })
		},
	}
	cmd.Flags().StringVarP(&output, "output", "o", "", "write the listing to `FILE`")
	cmd.Flags().BoolVar(&source.Raw, "raw", false, "the input is bare machine code (a .bin name implies it)")
	cmd.Flags().StringVar(&source.Kernel, "kernel", "", "of a large object or a bundle, only the kernels with this `NAME` or pattern, and their callees")
	registerCodeChip(cmd, &chip)
	return cmd
}
