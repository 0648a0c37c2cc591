package object

import (
	"bytes"
	"debug/elf"
	"fmt"

	"github.com/vmihailenco/msgpack/v5"

	"github.com/gcnca/gcnca/load/internal/meta"
)

// The types of note.
const (
	noteISAVersion = 3  // code object 2
	noteYAML       = 10 // code object 2
	noteISAName    = 11 // targets other than amdhsa
	noteOldPAL     = 12
	noteMetadata   = 32
)

// readNotes takes the chip from the notes, and returns the metadata. A linker
// keeps that of each object.
func (r *reader) readNotes() ([]meta.Metadata, error) {
	var metadata []meta.Metadata
	for _, s := range r.sections {
		for rest := s.bytes; s.Type == elf.SHT_NOTE && len(rest) >= 12; {
			at := s.Offset + uint64(len(s.bytes)-len(rest))
			nameSize, size, kind := uint64(dword(rest, 0)), uint64(dword(rest, 4)), dword(rest, 8)
			start := 12 + (nameSize+3)&^3
			if start+size > uint64(len(rest)) {
				return nil, failf("the note at byte %#x runs past the end of %s", at, s.Name)
			}
			owner, content := string(bytes.TrimRight(rest[12:12+nameSize], "\x00")), rest[start:][:size]
			rest = rest[min(start+(size+3)&^3, uint64(len(rest))):]
			processor := ""
			switch {
			case owner == "AMD" && kind == noteISAVersion && size >= 16 && dword(content, 4) != 0:
				processor = fmt.Sprintf("gfx%d%d%x", dword(content, 4), dword(content, 8), dword(content, 12))
			case owner == "AMD" && kind == noteISAName:
				_, processor = meta.Triple(string(bytes.TrimRight(content, "\x00")))
			case owner == "AMD" && kind == noteYAML:
				part, err := meta.ParseYAML(bytes.TrimRight(content, "\x00"))
				if err != nil {
					return nil, failf("the metadata note at byte %#x is corrupt: %v", at, err)
				}
				metadata = append(metadata, part)
			case owner == "AMD" && kind == noteOldPAL:
				words := make([]uint32, size/4)
				for i := range words {
					words[i] = dword(content, 4*i)
				}
				metadata = append(metadata, meta.OldPAL(words))
			case owner == "AMDGPU" && kind == noteMetadata:
				var part meta.Metadata
				if err := unpack(content, &part); err != nil {
					return nil, failf("the metadata note at byte %#x is corrupt: %v", at, err)
				}
				metadata = append(metadata, part)
				_, processor = meta.Triple(part.Target)
			}
			if err := r.setTarget(processor, "a note names "+processor); err != nil {
				return nil, err
			}
		}
	}
	return metadata, nil
}

// unpack decodes metadata once it is sure that no count in it exceeds its bytes
// and that it is not deeply nested, since the library allocates and recurses on trust.
func unpack(content []byte, into *meta.Metadata) error {
	const maxDepth = 32
	decoder := msgpack.NewDecoder(bytes.NewReader(content))
	for open := []int{1}; len(open) > 0; {
		last := len(open) - 1
		if open[last]--; open[last] < 0 {
			open = open[:last]
			continue
		}
		code, err := decoder.PeekCode()
		n := 0
		switch {
		case err != nil:
		case len(open) > maxDepth:
			err = fmt.Errorf("it is nested more than %d deep", maxDepth)
		case code>>4 == 8 || code == 0xde || code == 0xdf:
			n, err = decoder.DecodeMapLen()
			open = append(open, 2*n)
		case code>>4 == 9 || code == 0xdc || code == 0xdd:
			n, err = decoder.DecodeArrayLen()
			open = append(open, n)
		default:
			err = decoder.Skip()
		}
		if err != nil {
			return err
		}
	}
	return msgpack.Unmarshal(content, into)
}
