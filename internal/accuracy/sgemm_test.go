package main

import (
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"github.com/gcnca/gcnca/internal/emu"
	"github.com/gcnca/gcnca/internal/launch"
	"github.com/gcnca/gcnca/load"
)

// The listing that is timed must multiply. Small whole numbers keep every sum exact.
func TestSGEMMMultiplies(t *testing.T) {
	const m, n, k, alpha, beta = 256, 384, 64, 2, 3
	dir, random := t.TempDir(), rand.New(rand.NewPCG(1, 2))
	text := fmt.Sprintf("groups = [%d, %d, 1]\ngroup_size = [16, 16, 1]\n", m/128, n/128)
	for i, value := range []int{m, n, k, alpha, beta} {
		kind := "i32"
		if i >= 3 {
			kind = "f32"
		}
		text += fmt.Sprintf("[[arg]]\ntype = %q\nvalue = %d\n", kind, value)
	}
	matrix := func(name string, size int) []float32 {
		values := make([]float32, size)
		for i := range values {
			values[i] = float32(random.IntN(17) - 8)
		}
		if err := os.WriteFile(filepath.Join(dir, name), must(binary.Append(nil, binary.LittleEndian, values)), 0o600); err != nil {
			t.Fatal(err)
		}
		text += fmt.Sprintf("[[arg]]\nname = %q\ntype = \"f32\"\nfile = %q\n", name, name)
		return values
	}
	a, b, c := matrix("a", k*m), matrix("b", k*n), matrix("c", n*m)

	module := must(load.File("kernels/sgemm.s", load.Options{}))
	setup := must(launch.Parse(filepath.Join(dir, "launch.toml"), []byte(text)))
	result := must(emu.Run(t.Context(), module.Kernels[0], emu.Options{Launch: setup}))
	got := make([]float32, n*m)
	must(binary.Decode(result.Outputs[2].Got, binary.LittleEndian, got))
	for at := range got {
		want := beta * c[at]
		for step := range k {
			want += alpha * a[step*m+at%m] * b[step*n+at/m]
		}
		if got[at] != want {
			t.Fatalf("c[%d][%d] is %v, want %v", at/m, at%m, got[at], want)
		}
	}
}
