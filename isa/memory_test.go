package isa

import (
	"slices"
	"testing"
)

func TestMemory(t *testing.T) {
	v := func(n Reg, count int) Operand { return register(V0+n, count) }
	for text, want := range map[string]Memory{
		"v_mov_b32 v0, v1":               {},
		"s_sendmsg sendmsg(MSG_GS_DONE)": {Queues: [2]Queue{QueueMessages}},
		"s_load_dwordx2 s[0:1], s[2:3], 9": {Space: SpaceScalar, Load: true, Base: register(2, 2), Offset: 36,
			Queues: [2]Queue{QueueScalarLoads}},
		"ds_write2st64_b64 v0, v[2:3], v[4:5] offset0:1 offset1:255": {Space: SpaceLDS, Store: true, Address: v(0, 1),
			Data: [4]Operand{v(2, 2), v(4, 2)}, Offset: 512, SecondOffset: 255 * 512, Queues: [2]Queue{QueueLDS}},
		"ds_swizzle_b32 v0, v1 offset:0x801b": {Space: SpaceLDS, Data: [4]Operand{v(1, 1)}, Queues: [2]Queue{QueueLDS}},
		"ds_add_u32 v0, v1 offset:8 gds": {Space: SpaceGDS, Atomic: true, Address: v(0, 1), Data: [4]Operand{v(1, 1)}, Offset: 8,
			Queues: [2]Queue{QueueGDS, QueueGDSData}},
		"tbuffer_store_format_x v1, v0, s[4:7], s9 offen offset:12": {Space: SpaceBuffer, Store: true, Typed: true, Address: v(0, 1),
			Base: register(4, 4), ScalarOffset: register(9, 1), Data: [4]Operand{v(1, 1)}, Offset: 12,
			Queues: [2]Queue{QueueVectorMemory, QueueStoreData}},
		"buffer_wbinvl1": {Space: SpaceBuffer},
		"image_sample v0, v[2:3], s[0:7], s[8:11] dmask:1": {Space: SpaceImage, Load: true, Address: v(2, 2), Base: register(0, 8),
			Sampler: register(8, 4), Queues: [2]Queue{QueueVectorMemory}},
		"exp null off, off, off, off":  {Space: SpaceExport, Queues: [2]Queue{QueueColourExports}},
		"exp pos0 off, v1, off, off":   {Space: SpaceExport, Data: [4]Operand{1: v(1, 1)}, Queues: [2]Queue{QueuePositionExports}},
		"exp param0 v0, off, off, off": {Space: SpaceExport, Data: [4]Operand{v(0, 1)}, Queues: [2]Queue{QueueParameterExports}},
	} {
		if in, _, err := Parse(text, nil); err != nil || in.Memory() != want {
			t.Errorf("%s: got %+v (%v), want %+v", text, in.Memory(), err, want)
		}
	}
}

func TestPlain(t *testing.T) {
	for text, want := range map[string]bool{
		"v_add_f32_e64 v0, v1, s2":   true,
		"v_add_f32 v0, -1.0, v2":     true,
		"v_add_f32 v0, -v1, v2":      false,
		"v_mad_f32 v0, v1, v2, |v3|": false,
		"v_add_f32 v0, v1, v2 clamp": false,
		"v_add_f32 v0, v1, v2 div:2": false,
	} {
		if in, _, err := Parse(text, nil); err != nil || in.Plain() != want {
			t.Errorf("%s: got %v (%v)", text, in.Plain(), err)
		}
	}
}

func TestARangeOfRegistersEndsWithItsFile(t *testing.T) {
	var set Regs
	set.Add(A0-1, 4)
	set.Add(NumAllRegs-1, 4)
	if got, want := slices.Collect(set.All()), []Reg{A0 - 1, NumAllRegs - 1}; !slices.Equal(got, want) {
		t.Errorf("got %d, want %d", got, want)
	}
}
