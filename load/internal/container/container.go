// Package container finds the code objects in offload bundles, and the bundles in host
// programs, libraries and archives. It reads only the bytes that it is asked for.
package container

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strconv"
	"strings"
)

// The limits of a container. The largest libraries of ROCm have some GiB, in code
// objects of some hundred MiB, and compress less than a hundredfold.
const (
	MaxFileBytes   = 64 << 30
	MaxObjectBytes = 2 << 30 // also for the objects of one compressed bundle that are read together
	maxEntries     = 1024    // in one bundle
	maxIDBytes     = 1024
	// All the bundles of a file may unpack to so many times its size, and freeBytes more.
	maxRatio, freeBytes = 500, 64 << 20
)

// HeadBytes is how much of a file Is needs.
const HeadBytes = 32

const (
	plainMagic      = "__CLANG_OFFLOAD_BUNDLE__"
	compressedMagic = "CCOB"
	archiveMagic    = "!<arch>\n"
)

// ErrNoBundle is the error for a host's file that holds no GPU code.
var ErrNoBundle = errors.New("it has no .hip_fatbin section")

// Is reports whether a file that starts with head is a bundle, an archive or a host's ELF file.
func Is(head []byte) bool {
	return isBundle(head) || bytes.HasPrefix(head, []byte(archiveMagic)) || isHostELF(head)
}

func isBundle(head []byte) bool {
	// The version's high byte tells a compressed bundle from text.
	return bytes.HasPrefix(head, []byte(plainMagic)) || bytes.HasPrefix(head, []byte(compressedMagic)) && (len(head) < 6 || head[5] == 0)
}

func isHostELF(head []byte) bool {
	const machineAt = 18
	hosts := []elf.Machine{elf.EM_X86_64, elf.EM_AARCH64, elf.EM_PPC64, elf.EM_RISCV, elf.EM_LOONGARCH}
	return len(head) >= machineAt+2 && bytes.HasPrefix(head, []byte(elf.ELFMAG)) &&
		slices.Contains(hosts, elf.Machine(binary.LittleEndian.Uint16(head[machineAt:])))
}

// A File is a container.
type File struct {
	r    io.ReaderAt
	size int64
	runs []span // each holds bundles, with zeros between them
}

type span struct{ start, end int64 }

// Open finds where a container keeps its bundles.
func Open(r io.ReaderAt, size int64) (*File, error) {
	if size > MaxFileBytes {
		return nil, fmt.Errorf("it is larger than the limit of %d GiB", MaxFileBytes>>30)
	}
	f, whole := &File{r: r, size: size}, span{0, size}
	head, err := f.head(whole, HeadBytes)
	switch {
	case err != nil:
	case isBundle(head):
		f.runs = []span{whole}
	case isHostELF(head):
		err = f.addHost(whole)
	default:
		err = f.addArchive()
	}
	if err == nil && len(f.runs) == 0 {
		err = ErrNoBundle
	}
	return f, err
}

func (f *File) section(s span) *io.SectionReader {
	return io.NewSectionReader(f.r, s.start, s.end-s.start)
}

// head returns the first bytes of s, up to a count.
func (f *File) head(s span, most int64) ([]byte, error) {
	head := make([]byte, max(min(most, s.end-s.start), 0))
	_, err := io.ReadFull(f.section(s), head)
	return head, err
}

func (f *File) addHost(s span) error {
	host, err := elf.NewFile(f.section(s))
	switch {
	case isCutShort(err):
		return fmt.Errorf("the ELF file is cut short: it ends at byte %d, before the end of its section table or names", s.end)
	case err != nil:
		return fmt.Errorf("the ELF file is corrupt: %w", err)
	}
	fatbin, size := host.Section(".hip_fatbin"), uint64(s.end-s.start)
	switch {
	case fatbin == nil && slices.ContainsFunc(host.Sections, isUnlinked):
		return errors.New("its GPU code is not linked yet, as with -fgpu-rdc; give the linked program")
	case fatbin == nil:
		return nil
	case fatbin.Type == elf.SHT_NOBITS:
		return errors.New("its .hip_fatbin section was emptied, as in a file of debug symbols")
	case fatbin.Offset > size || fatbin.FileSize > size-fatbin.Offset:
		return fmt.Errorf("its .hip_fatbin section has %d bytes at byte %#x, past the file's end at %#x", fatbin.FileSize, fatbin.Offset, size)
	}
	start := s.start + int64(fatbin.Offset)
	f.runs = append(f.runs, span{start, start + int64(fatbin.FileSize)})
	return nil
}

func isUnlinked(s *elf.Section) bool {
	return strings.HasPrefix(s.Name, plainMagic) || s.Name == ".llvm.offloading"
}

func isCutShort(err error) bool { return errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) }

// addArchive looks into each member of a static library.
func (f *File) addArchive() error {
	const headerBytes, sizeAt, sizeBytes = 60, 48, 10
	for at := int64(len(archiveMagic)); at < f.size; {
		header, err := f.head(span{at, f.size}, headerBytes+HeadBytes)
		if err != nil {
			return err
		}
		size := int64(-1)
		if len(header) >= headerBytes {
			size, err = strconv.ParseInt(strings.TrimSpace(string(header[sizeAt:][:sizeBytes])), 10, 64)
		}
		member := span{at + headerBytes, at + headerBytes + size}
		if err != nil || size < 0 || member.end > f.size {
			return fmt.Errorf("the archive's member at byte %#x is damaged or cut short", at)
		}
		if isHostELF(header[headerBytes:]) {
			if err := f.addHost(member); err != nil {
				return fmt.Errorf("in the archive's member at byte %#x: %w", at, err)
			}
		}
		at = member.end + size%2
	}
	return nil
}

// An Object is one target's entry in a bundle.
type Object struct {
	Bundle   int    // from 1
	Triple   string // such as "amdgcn-amd-amdhsa--gfx90a:xnack-"
	Bytes    []byte
	From, To float64 // its place, as shares of all the bundles' bytes
}

// A Chooser returns those of one bundle's triples whose objects are wanted.
type Chooser func(triples []string) []string

// Objects yields the chosen objects of each bundle. After a damaged bundle
// it goes on if it can tell where the next one starts.
func (f *File) Objects(choose Chooser) iter.Seq2[Object, error] {
	return func(yield func(Object, error) bool) {
		w := walk{File: f, choose: choose, yield: yield, budget: freeBytes + maxRatio*uint64(f.size)}
		defer w.close()
		for _, run := range f.runs {
			w.total += run.end - run.start
		}
		for _, run := range f.runs {
			if !w.run(run) {
				return
			}
			w.done += run.end - run.start
		}
	}
}
