package main

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/gcnca/gcnca/occupancy"
	"github.com/spf13/cobra"
)

// groupFlags are --group-size and --lds: what a file does not declare.
type groupFlags struct {
	size groupSizeValue
	lds  byteCountValue
}

func (f *groupFlags) register(cmd *cobra.Command) {
	cmd.Flags().Var(&f.size, "group-size", "work-items in a group, as `N` or as a shape X,Y,Z")
	cmd.Flags().Var(&f.lds, "lds", "`BYTES` of LDS for each group; 4K means 4096")
}

func (f *groupFlags) overrides() occupancy.Overrides {
	return occupancy.Overrides{GroupShape: f.size, LDSBytes: f.lds.bytes}
}

// A groupSizeValue is a shapeValue in which a lone N states no shape.
type groupSizeValue [3]int

func (v *groupSizeValue) Type() string   { return "shape" }
func (v *groupSizeValue) String() string { return (*shapeValue)(v).String() }

func (v *groupSizeValue) Set(text string) error {
	if err := (*shapeValue)(v).Set(text); err != nil {
		return err
	}
	if !strings.ContainsAny(text, ",x") {
		v[1], v[2] = 0, 0
	}
	return nil
}

// A byteCountValue is nil until it is set.
type byteCountValue struct{ bytes *int }

func (v *byteCountValue) Type() string { return "bytes" }

func (v *byteCountValue) String() string {
	if v.bytes == nil {
		return ""
	}
	return strconv.Itoa(*v.bytes)
}

func (v *byteCountValue) Set(text string) error {
	scale := 1
	for _, suffix := range []string{"k", "kb", "kib"} {
		if number, ok := strings.CutSuffix(strings.ToLower(text), suffix); ok {
			text, scale = number, 1024
		}
	}
	n, err := strconv.ParseUint(text, 10, 21)
	if err != nil {
		return fmt.Errorf("want a number of bytes below %d, such as 4096 or 4K", 1<<21)
	}
	v.bytes = new(int(n) * scale)
	return nil
}
