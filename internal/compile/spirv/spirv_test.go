package spirv

import (
	"bytes"
	"slices"
	"testing"

	"github.com/gcnca/gcnca/kernel"
)

// sample is a fragment shader with a mat2x3 input, a tagged shuffle, and a
// buffer and three samplers on one binding.
func sample() []byte {
	const main, f32, vec3, mat, matPtr, input, u32, three, sampler, samplers, samplersPtr, first, block, blockPtr, second, tag, result = 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17
	m := Module{words: slices.Concat(
		[]uint32{magic, 0x10300, 0, 18, 0},
		encode(opMemoryModel, 0, 1),
		encode(opEntryPoint, slices.Concat([]uint32{4, main}, encodeText("main"), []uint32{input})...),
		encode(opDecorate, input, decLocation, 2), encode(opDecorate, input, decFlat),
		encode(opDecorate, first, decDescriptorSet, 0), encode(opDecorate, first, decBinding, 5),
		encode(opDecorate, second, decDescriptorSet, 0), encode(opDecorate, second, decBinding, 5),
		encode(opTypeFloat, f32, 32), encode(opTypeVector, vec3, f32, 3), encode(opTypeMatrix, mat, vec3, 2),
		encode(opTypePointer, matPtr, classInput, mat), encode(opVariable, matPtr, input, classInput),
		encode(opTypeInt, u32, 32, 0), encode(opConstant, u32, three, 3), encode(opConstant, u32, tag, swizzleTag<<16|0x041f),
		encode(opTypeSampler, sampler), encode(opTypeArray, samplers, sampler, three),
		encode(opTypePointer, samplersPtr, 0, samplers), encode(opVariable, samplersPtr, first, 0),
		encode(opTypeStruct, block, f32), encode(opTypePointer, blockPtr, classStorageBuffer, block),
		encode(opVariable, blockPtr, second, classStorageBuffer),
		encode(opFunction), encode(opShuffle, u32, result, three, three, tag),
	)}
	return m.Bytes()
}

func TestReflection(t *testing.T) {
	swapped := sample()
	for word := range slices.Chunk(swapped, 4) {
		slices.Reverse(word)
	}
	m, err := Parse(swapped)
	if err != nil || !bytes.Equal(m.Bytes(), sample()) {
		t.Fatalf("the other byte order reads differently (%v)", err)
	}
	e := m.EntryPoints()[0]
	inputs, err := m.Inputs(e)
	want := []Slot{{Location: 2, Number: Float, Bits: 32, Count: 3, Flat: true}, {Location: 3, Number: Float, Bits: 32, Count: 3, Flat: true}}
	if err != nil || e.Name != "main" || e.Stage != kernel.Pixel || !slices.Equal(inputs, want) {
		t.Errorf("%+v has the inputs %+v (%v)", e, inputs, err)
	}
	layout, err := Bind(m)
	if want := []Binding{{0, 5, Sampler, 3}, {0, 6, StorageBuffer, 1}}; err != nil || !slices.Equal(layout.Bindings, want) {
		t.Errorf("layout %+v (%v), want %+v", layout, err, want)
	}
	if bytes.Equal(m.Bytes(), sample()) {
		t.Error("the buffer was not renumbered in the module")
	}
}

func FuzzModule(f *testing.F) {
	f.Add(sample())
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := Parse(data)
		if err != nil {
			return
		}
		for _, e := range m.EntryPoints() {
			_, _ = m.Inputs(e)
			_, _ = m.Outputs(e)
		}
		_, _, _ = m.UsesFloat16(), m.HasInclusiveScan(), m.SwizzlesVector()
		_, _ = Bind(m, m.Clone())
		_ = m.Specialize(0, 1)
		_ = m.LowerAGS()
		if _, err := Parse(m.Bytes()); err != nil {
			t.Errorf("the edits broke the module: %v", err)
		}
	})
}
