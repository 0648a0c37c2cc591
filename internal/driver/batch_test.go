package driver

import (
	"context"
	"runtime"
	"strconv"
	"sync/atomic"
	"testing"
	"time"
)

func TestInOrderRunsOnlyALittleAhead(t *testing.T) {
	limit := 10 * runtime.GOMAXPROCS(0)
	files := make([]string, 20*limit)
	for i := range files {
		files[i] = strconv.Itoa(i)
	}
	var started atomic.Int64
	read := 0
	for file := range inOrder(t.Context(), files, func(_ context.Context, file string) string {
		if started.Add(1); file == "0" {
			time.Sleep(20 * time.Millisecond) // lets the others run as far as they may
		}
		return file
	}) {
		if file != files[read] || int(started.Load()) > read+limit+2 {
			t.Fatalf("result %d is of file %s, with %d started", read, file, started.Load())
		}
		if read++; read == len(files)/2 {
			break
		}
	}
	if int(started.Load()) == len(files) {
		t.Error("the work went on after the reader stopped")
	}
}

func TestLooksLikeInput(t *testing.T) {
	for name, want := range map[string]bool{
		"a.s": true, "dir/A.ISA": true, "a.hsaco": true, "a.frag": true, "a.cl": true,
		"launch.toml": false, "x.bin": false, "a.h": false, "README.md": false, "dir/.#a.s": false,
	} {
		if got := looksLikeInput(name); got != want {
			t.Errorf("looksLikeInput(%q) = %v", name, got)
		}
	}
}
