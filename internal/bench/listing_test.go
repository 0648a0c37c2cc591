package main

import (
	"slices"
	"testing"

	"github.com/gcnca/gcnca/load"
)

func TestListingsHaveTheirStatedSize(t *testing.T) {
	const want = 6400
	for _, s := range slices.Concat(compared, scaled) {
		module, err := load.Bytes(s.name, []byte(s.listing(want)), load.Options{})
		if err != nil {
			t.Fatal(err)
		}
		got := 0
		for _, k := range module.Kernels {
			got += len(k.Code)
		}
		if got < want*0.98 || got > want*1.02 {
			t.Errorf("%s has %d instructions, want about %d", s.name, got, want)
		}
	}
}
