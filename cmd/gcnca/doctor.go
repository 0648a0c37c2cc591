package main

import (
	"io"

	"github.com/gcnca/gcnca/internal/compile"
	"github.com/gcnca/gcnca/internal/doctor"
	"github.com/gcnca/gcnca/internal/toolreport"
	"github.com/spf13/cobra"
)

func newDoctorCommand() *cobra.Command {
	var (
		out   outputFlags
		tools []string
		opts  compile.Options
	)
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "List the compilers that source input uses, and the packages of the missing ones",
		Long: `Look for each outside compiler and print its version. Then compile and simulate a
sample in each language, for a chip of each generation that it compiles for. Only
source input needs the compilers; listings and machine code need none.

To choose a tool, give --tool NAME=PATH or set a variable such as GCNCA_CLANG or
GCNCA_SPIRV_VAL. The exit status is 0 whatever is missing.`,
		Example: `  gcnca doctor
  gcnca doctor --tool clang=/opt/llvm/bin/clang`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if opts.Tools, err = compile.ParseOverrides(tools); err != nil {
				return err
			}
			report, err := doctor.Examine(cmd.Context(), opts)
			if err != nil {
				return err
			}
			return out.write(cmd, func(w io.Writer) error { return toolreport.Doctor(w, report, out.format) })
		},
	}
	registerToolFlags(cmd, &tools, &opts.Timeout)
	out.register(cmd, "text", "json")
	return cmd
}
