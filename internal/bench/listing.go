package main

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// A shape writes a listing of about n instructions.
type shape struct {
	name  string
	write func(g *generator, n int)
}

// compared are the listings that both programs read. The first keeps one port
// busy, so that its bound is the answer; the others must be scheduled wave by wave.
var compared = []shape{
	{"arithmetic", func(g *generator, n int) { g.arithmetic(n) }},
	{"memory", func(g *generator, n int) { g.memory(n) }},
	{"loops", func(g *generator, n int) {
		for range max(1, n/100) {
			g.memory(min(n, 100) / 3)
			g.loop(func() { g.memory(min(n, 100)*2/3 - 4) })
		}
	}},
}

// scaled are the listings whose growth is measured.
var scaled = []shape{
	{"instructions", func(g *generator, n int) { g.memory(n) }},
	{"blocks", func(g *generator, n int) {
		for range n / 12 {
			// The branches overlap, so that no two are an if with its else.
			a, b, c := g.label(), g.label(), g.label()
			for _, target := range []string{a, b, c} {
				g.line("s_cmp_lg_u32 s%d, s%d", g.sgpr(), g.sgpr())
				g.line("s_cbranch_scc1 %s", target)
				g.arithmetic(1)
			}
			for _, target := range []string{a, b, c} {
				g.line("%s:", target)
				g.arithmetic(1)
			}
		}
	}},
	{"loops", func(g *generator, n int) {
		for range n / 12 {
			g.loop(func() { g.memory(8) })
		}
	}},
	{"nests of 64", func(g *generator, n int) {
		var nest func(depth int)
		nest = func(depth int) {
			if depth > 0 {
				g.loop(func() { g.arithmetic(6); nest(depth - 1) })
			}
		}
		for range max(1, n/640) {
			nest(64)
		}
	}},
	{"marks", func(g *generator, n int) {
		for range n / 12 {
			g.line("; GCNCA-BEGIN")
			g.memory(12)
			g.line("; GCNCA-END")
		}
	}},
	{"waits", func(g *generator, n int) {
		for range n / 3 {
			g.line("buffer_load_dword v2, v1, s[0:3], 0 offen")
			g.line("s_waitcnt vmcnt(0)")
			g.line("v_add_f32 v3, v3, v2")
		}
	}},
	{"kernels", func(g *generator, n int) {
		for k := range n / 100 {
			g.line(".type k%d,@function\nk%d:", k, k)
			g.start()
			g.memory(98)
			g.line("s_endpgm\n.Lfunc_end%d:", k)
		}
	}},
}

// A generator writes seeded code that both gcnca and llvm-mca accept.
type generator struct {
	text   strings.Builder
	rng    *rand.Rand
	labels int
}

func (s shape) listing(n int) string {
	g := &generator{rng: rand.New(rand.NewPCG(1, uint64(n)))}
	if s.name == "kernels" {
		s.write(g, n)
		return g.text.String()
	}
	g.start()
	s.write(g, n)
	g.line("s_endpgm")
	return g.text.String()
}

func (g *generator) line(format string, args ...any) { fmt.Fprintf(&g.text, format+"\n", args...) }

func (g *generator) start()    { g.line("v_lshlrev_b32 v1, 2, v0") }
func (g *generator) vgpr() int { return 4 + g.rng.IntN(20) }
func (g *generator) sgpr() int { return 8 + g.rng.IntN(16) }

func (g *generator) label() string {
	g.labels++
	return fmt.Sprint(".LBB0_", g.labels)
}

func (g *generator) arithmetic(n int) {
	for range n {
		switch kind := g.rng.IntN(20); {
		case kind < 4:
			g.line("s_add_u32 s%d, s%d, s%d", g.sgpr(), g.sgpr(), g.sgpr())
		case kind < 5:
			g.line("v_rcp_f32 v%d, v%d", g.vgpr(), g.vgpr())
		case kind < 10:
			g.line("v_mad_f32 v%d, v%d, s%d, v%d", g.vgpr(), g.vgpr(), g.sgpr(), g.vgpr())
		default:
			g.line("v_mul_f32 v%d, v%d, v%d", g.vgpr(), g.vgpr(), g.vgpr())
		}
	}
}

// memory writes loads from buffers and LDS, each with a wait and a use.
func (g *generator) memory(n int) {
	for ; n >= 8; n -= 8 {
		counter := "lgkmcnt"
		if g.rng.IntN(3) == 0 {
			g.line("ds_read_b32 v2, v1 offset:%d", 4*g.rng.IntN(64))
		} else {
			counter = "vmcnt"
			g.line("buffer_load_dword v2, v1, s[0:3], 0 offen offset:%d", 256*g.rng.IntN(16))
		}
		g.arithmetic(2)
		g.line("s_waitcnt %s(0)", counter)
		g.line("v_add_f32 v3, v3, v2")
		g.arithmetic(3)
	}
	g.arithmetic(n)
}

// loop writes a loop of unknown trips.
func (g *generator) loop(body func()) {
	top := g.label()
	g.line("%s:", top)
	body()
	g.line("s_add_u32 s5, s5, 1")
	g.line("s_cmp_lt_u32 s5, s6")
	g.line("s_cbranch_scc1 %s", top)
	g.line("v_mov_b32 v%d, s5", g.vgpr())
}
