package driver

import (
	"context"
	"iter"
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
	for file := range inOrder(t.Context(), files, only(func(_ context.Context, file string) (string, error) {
		if started.Add(1); file == "0" {
			time.Sleep(20 * time.Millisecond) // lets the others run as far as they may
		}
		return file, nil
	})) {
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

func TestInOrderHoldsFewPartsOfAFile(t *testing.T) {
	var made atomic.Int64
	endless := func(context.Context, string) iter.Seq2[int64, error] {
		return func(yield func(int64, error) bool) {
			for yield(made.Add(1), nil) {
				runtime.Gosched()
			}
		}
	}
	for _, parts := range inOrder(t.Context(), []string{"library"}, endless) {
		for part, err := range parts {
			if err != nil {
				t.Fatal(err)
			}
			if time.Sleep(time.Millisecond); made.Load() > part+2 {
				t.Fatalf("%d parts were made while part %d was read", made.Load(), part)
			}
			if part == 10 {
				return
			}
		}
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
