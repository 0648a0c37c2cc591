package emu

import (
	"fmt"
	"slices"
	"sync"

	"github.com/gcnca/gcnca/internal/ieee"
	"github.com/gcnca/gcnca/internal/launch"
	"github.com/gcnca/gcnca/isa"
)

// A generation holds the rules that differ between generations and that no
// opcode shows. They are the simulator's own, so that the cross-check can hold
// the static side against them.
type generation struct {
	// changes replace the semantics that gfx6, or an opcode's first generation, has.
	changes []func() table

	// Faults that compilers work around, so that their code needs them.
	unsignedAlpha     bool // a buffer's 2-bit alpha has no sign (Mesa's alpha_adjust)
	nearestIntegerTap bool // a gather of integers takes no half-texel step (Mesa's lower_gather4_integer)
	clampsCubeFace    bool // a cube array clamps layer and face as one number, and so to a wrong face
	unsignedLDSBase   bool // an offset cannot bring a negative LDS address into range

	storesReadLate bool // vector stores raise expcnt until they have read their data
	wideVMCount    bool // vmcnt has two more bits, and lgkmcnt one fewer

	halfConstants bool // an inline float is a half where the operand is
	integerClamp  bool
	indexMode     bool
	packedD16     bool // two 16-bit channels share a VGPR
	d16KeepsHalf  bool // and an odd one keeps the half beside it

	ldsBytes        int
	ldsGranule      int
	m0LimitsLDS     bool
	unalignedLDS    bool
	unalignedMemory bool // in the mode that drivers set
	swizzleModes    bool // ds_swizzle has the rotate and FFT modes

	ranges            rangeRule
	formatWidensLanes bool // with add_tid, a buffer's data format is the top of its stride
	fixedElementSize  bool // a swizzled buffer has elements of 4 bytes
	reductionFilters  bool // a sampler can take the least or the greatest texel
	depthIsLastSlice  bool // an array image's depth field is its last slice, and its pitch has 16 bits
	radvHasNo1D       bool // RADV describes a 1D image as 2D

	scratchIsAddress bool // flat_scratch is an address, and not a size and an offset
	hasApertureBases bool // s_getreg reads SH_MEM_BASES
	mergedStages     bool

	vectorRegisters     int    // VGPRs and AGPRs
	usualECC            bool   // registers have ECC unless the file says otherwise
	fillMask            uint32 // the bits of M0 that give the address of a load into LDS
	fp8, bf8            ieee.Format
	matricesFlushHalves bool // products of f16 and bf16 flush their inputs and results
	matricesSaturate    bool // under MODE's bit for the overflow of halves
}

// successions state each generation by what it changes in the one before, under
// the names of the instruction sets that follow it.
var successions = []struct {
	archs []string
	edit  func(g *generation)
}{
	{[]string{"gfx6"}, func(g *generation) {
		g.unsignedAlpha, g.nearestIntegerTap, g.clampsCubeFace, g.unsignedLDSBase = true, true, true, true
		g.storesReadLate, g.m0LimitsLDS, g.ldsBytes, g.ldsGranule = true, true, shareBytes, 256
		g.vectorRegisters, g.fillMask = isa.NumVGPRs, shareBytes-1
	}},
	{[]string{"gfx7"}, func(g *generation) {
		g.changes = append(g.changes, usualFrexp)
		g.unsignedLDSBase, g.storesReadLate, g.ldsGranule = false, false, 512
		g.unalignedMemory, g.reductionFilters = true, true
	}},
	{[]string{"gfx8", "gfx801"}, func(g *generation) {
		g.changes = append(g.changes, halfConversions)
		g.halfConstants, g.integerClamp, g.indexMode = true, true, true
		g.ranges, g.formatWidensLanes = bytesUnlessSwizzled, true
	}},
	{[]string{"gfx810"}, func(g *generation) {
		g.packedD16 = true
		g.unsignedAlpha = false // Mesa exempts Stoney
	}},
	{[]string{"gfx9", "gfx904", "gfx906"}, func(g *generation) {
		g.changes = append(g.changes, flushingExtremes, unboundedAngles, halfKeepingMads)
		g.nearestIntegerTap, g.clampsCubeFace = false, false
		g.wideVMCount, g.d16KeepsHalf = true, true
		g.m0LimitsLDS, g.unalignedLDS, g.swizzleModes = false, true, true
		g.ranges, g.fixedElementSize, g.depthIsLastSlice, g.radvHasNo1D = bytesUnlessIndexed, true, true, true
		g.scratchIsAddress, g.hasApertureBases, g.mergedStages = true, true, true
	}},
	{[]string{"gfx908"}, func(g *generation) {
		g.changes = append(g.changes, cdnaALU, cdnaMemory, describedOps)
		g.vectorRegisters, g.usualECC = isa.NumVGPRs+isa.NumAGPRs, true
	}},
	{[]string{"gfx90a"}, func(g *generation) { g.matricesFlushHalves = true }},
	{[]string{"gfx942"}, func(g *generation) {
		g.matricesFlushHalves, g.fp8, g.bf8 = false, ieee.E4M3FNUZ, ieee.E5M2FNUZ
	}},
	{[]string{"gfx950"}, func(g *generation) {
		g.fp8, g.bf8, g.matricesSaturate = ieee.E4M3, ieee.E5M2, true
		g.ldsBytes, g.ldsGranule, g.fillMask = launch.MaxLDSBytes, 1280, 1<<18-1
	}},
}

func generationOf(arch isa.Arch) (g generation, err error) {
	for _, s := range successions {
		if s.edit(&g); slices.Contains(s.archs, arch.String()) {
			return g, nil
		}
	}
	return g, fmt.Errorf("%s code is not simulated", arch)
}

// The handlers by opcode, with nil for what is not simulated. They are built on
// first use, so that other commands do not pay for them.
var (
	firstSemantics = sync.OnceValue(func() []handler {
		return overlay(make([]handler, isa.NumAllOps()),
			scalarALU, scalarCompares, control, scalarMemory, indexControl,
			integerALU, singleALU, doubleALU, halfALU, packedALU, conversions, division, extremes, oddFrexp, vectorCompares, crossLane,
			dataShare, shareLaneMoves, globalSync, buffers, flatMemory, images, sampling, graphics)
	})
	// saturatedSemantics serve where clamp acts on an integer result.
	saturatedSemantics = sync.OnceValue(func() []handler { return overlay(make([]handler, isa.NumAllOps()), saturatingALU) })
)

// describedOps are those whose instructions say what they compute.
func describedOps() table {
	t := table{}
	for op := range isa.Op(isa.NumAllOps()) {
		switch op.Class() {
		case isa.ClassMatrix:
			t[op.String()] = multiplyMatrices
		case isa.ClassCvtSmall, isa.ClassCvtSmall32:
			t[op.String()] = convertSmall
		}
	}
	return t
}

func (g *generation) semantics() []handler {
	if len(g.changes) == 0 {
		return firstSemantics()
	}
	return overlay(slices.Clone(firstSemantics()), g.changes...)
}

func overlay(handlers []handler, parts ...func() table) []handler {
	for _, part := range parts {
		for name, run := range part() {
			handlers[isa.MustOp(name)] = run
		}
	}
	return handlers
}
