package sched

import (
	"testing"

	"github.com/gcnca/gcnca/internal/testenv"
)

func TestAStreamTakesAsLongAsLone(t *testing.T) {
	for seed := range testenv.Trials(1000) {
		r := seeded(seed)
		s, p, kernel := New(randomMachine(r)), randomProgram(r, true), r.IntN(2) == 0
		stream := s.Stream()
		for range 2 {
			stream.Reset()
			for _, span := range p.Path {
				for op := span.First; op < span.End; op++ {
					stream.Issue(&p.Ops[op], span.Taken && op == span.End-1)
				}
			}
			if got, want := stream.Cycles(kernel), s.Lone(p, kernel, nil); got != want {
				t.Fatalf("seed %d: %d cycles, want %d", seed, got, want)
			}
		}
	}
}
