package container

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/klauspost/compress/zstd"
)

// A walk goes through a file's bundles once.
type walk struct {
	*File
	choose      Chooser
	yield       func(Object, error) bool
	budget      uint64 // the bytes that may still be unpacked
	number      int    // of the current bundle
	done, total int64  // the bytes of the earlier runs, and of all
	zstd        *zstd.Decoder
}

func (w *walk) close() {
	if w.zstd != nil {
		w.zstd.Close()
	}
}

// An entry is a row of a bundle's table.
type entry struct {
	triple       string
	offset, size uint64
	bytes        []byte // if the bundle had to be unpacked
}

// run yields the objects of a run of bundles, and reports whether to go on.
func (w *walk) run(run span) bool {
	for rest := run; ; {
		var err error
		if rest.start, err = w.skipZeros(rest); err != nil || rest.start == rest.end {
			return err == nil || w.yield(Object{}, err)
		}
		w.number++
		chosen, size, err := w.bundle(rest)
		if err != nil {
			if !w.yield(Object{}, fmt.Errorf("the offload bundle at byte %#x %w", rest.start, err)) {
				return false
			}
			if size == 0 {
				return true
			}
		}
		share := func(i int) float64 {
			return (float64(w.done+rest.start-run.start) + float64(size)*float64(i)/float64(len(chosen))) / float64(w.total)
		}
		for i, e := range chosen {
			var err error
			if e.bytes == nil {
				e.bytes, err = w.head(span{rest.start + int64(e.offset), rest.end}, int64(e.size))
			}
			if chosen[i].bytes = nil; !w.yield(Object{w.number, e.triple, e.bytes, share(i), share(i + 1)}, err) {
				return false
			}
		}
		rest.start += size
	}
}

// skipZeros returns the place of the first other byte in s, or else its end.
func (w *walk) skipZeros(s span) (int64, error) {
	for s.start < s.end {
		chunk, err := w.head(s, 8<<10)
		if err != nil {
			return 0, err
		}
		rest := bytes.TrimLeft(chunk, "\x00")
		if s.start += int64(len(chunk) - len(rest)); len(rest) > 0 {
			break
		}
	}
	return s.start, nil
}

// bundle reads the bundle at the start of s. Its size is 0 if that is not known.
// An error continues the phrase "the bundle".
func (w *walk) bundle(s span) (chosen []entry, size int64, err error) {
	head, err := w.head(s, HeadBytes)
	switch {
	case err != nil:
		return nil, 0, unreadable(err)
	case bytes.HasPrefix(head, []byte(compressedMagic)):
		return w.compressed(s, head)
	}
	entries, end, err := readTable(bufio.NewReader(w.section(s)), uint64(s.end-s.start))
	if err != nil {
		return nil, 0, err
	}
	chosen, err = w.chosen(entries)
	return chosen, int64(end), err
}

func unreadable(err error) error {
	if isCutShort(err) {
		return errors.New("is cut short")
	}
	return fmt.Errorf("is damaged: %w", err)
}

// readTable reads the head of a plain bundle of at most size bytes. It returns
// the entries that are not empty in the order of their places, and where the last ends.
func readTable(r io.Reader, size uint64) (entries []entry, end uint64, err error) {
	var header struct {
		Magic [len(plainMagic)]byte
		Count uint64
	}
	switch err := binary.Read(r, binary.LittleEndian, &header); {
	case err != nil:
		return nil, 0, unreadable(err)
	case string(header.Magic[:]) != plainMagic:
		return nil, 0, errors.New("is damaged: it does not start with " + plainMagic)
	case header.Count > maxEntries:
		return nil, 0, fmt.Errorf("has %d entries, more than the limit of %d", header.Count, maxEntries)
	}
	end = uint64(binary.Size(header))
	for range header.Count {
		var row struct{ Offset, Size, IDBytes uint64 }
		if err := binary.Read(r, binary.LittleEndian, &row); err != nil {
			return nil, 0, unreadable(err)
		}
		if row.IDBytes > maxIDBytes {
			return nil, 0, fmt.Errorf("is damaged: an entry's name has %d bytes", row.IDBytes)
		}
		id := make([]byte, row.IDBytes)
		if _, err := io.ReadFull(r, id); err != nil {
			return nil, 0, unreadable(err)
		}
		end += uint64(binary.Size(row)) + row.IDBytes
		if row.Size > 0 {
			entries = append(entries, entry{triple: tripleOf(string(id)), offset: row.Offset, size: row.Size})
		}
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Compare(a.offset, b.offset) })
	for _, e := range entries {
		switch {
		case e.offset > size || e.size > size-e.offset:
			return nil, 0, fmt.Errorf("is cut short or damaged: %q has %d bytes at its byte %#x, past the end at %#x", e.triple, e.size, e.offset, size)
		case e.offset < end:
			return nil, 0, fmt.Errorf("is damaged: %q overlaps what lies before it", e.triple)
		}
		end = e.offset + e.size
	}
	return entries, end, nil
}

// tripleOf drops an entry's kind, such as "hipv4". The host's entry has no triple.
func tripleOf(id string) string {
	if kind, triple, _ := strings.Cut(id, "-"); kind != "host" {
		return triple
	}
	return ""
}

func (w *walk) chosen(entries []entry) ([]entry, error) {
	var triples []string
	for _, e := range entries {
		if e.triple != "" {
			triples = append(triples, e.triple)
		}
	}
	triples = w.choose(triples)
	entries = slices.DeleteFunc(entries, func(e entry) bool { return !slices.Contains(triples, e.triple) })
	for _, e := range entries {
		if e.size > MaxObjectBytes {
			return nil, fmt.Errorf("has %d bytes for %q, more than the limit of %d GiB", e.size, e.triple, MaxObjectBytes>>30)
		}
	}
	return entries, nil
}
