package container

import (
	"bytes"
	"compress/zlib"
	"crypto/md5" //nolint:gosec // The format's own checksum.
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/zstd"
)

const methodZlib, methodZstd = 0, 1

// A packing is the header of a compressed bundle.
type packing struct {
	method             uint16
	headerBytes        int64
	total, plain, hash uint64 // version 1 states no total
}

func readPacking(head []byte) (p packing, err error) {
	le := binary.LittleEndian
	full := append(bytes.Clone(head), make([]byte, HeadBytes)...)
	switch p.method = le.Uint16(full[6:]); {
	case len(head) < 8:
		p.headerBytes = 8
	case p.method > methodZstd:
		return p, fmt.Errorf("is compressed by method %d, which is neither zlib nor zstd", p.method)
	case le.Uint16(full[4:]) == 1:
		p.headerBytes, p.plain, p.hash = 20, uint64(le.Uint32(full[8:])), le.Uint64(full[12:])
	case le.Uint16(full[4:]) == 2:
		p.headerBytes, p.total, p.plain, p.hash = 24, uint64(le.Uint32(full[8:])), uint64(le.Uint32(full[12:])), le.Uint64(full[16:])
	case le.Uint16(full[4:]) == 3:
		p.headerBytes, p.total, p.plain, p.hash = 32, le.Uint64(full[8:]), le.Uint64(full[16:]), le.Uint64(full[24:])
	default:
		return p, fmt.Errorf("is compressed in version %d of the format, and only 1 to 3 are known", le.Uint16(full[4:]))
	}
	if p.headerBytes > int64(len(head)) {
		return p, unreadable(io.EOF)
	}
	return p, nil
}

// compressed is bundle for one that must be unpacked.
func (w *walk) compressed(s span, head []byte) (chosen []entry, size int64, err error) {
	p, err := readPacking(head)
	if err == nil && p.total == 0 {
		p.total, err = w.distanceToNext(s, head[:8])
	}
	switch {
	case err != nil:
		return nil, 0, err
	case p.total > uint64(s.end-s.start):
		return nil, 0, fmt.Errorf("is cut short: it has %d of its %d bytes", s.end-s.start, p.total)
	case p.total < uint64(p.headerBytes):
		return nil, 0, fmt.Errorf("is damaged: it gives its size as %d bytes", p.total)
	case p.plain > min(w.budget, MaxFileBytes):
		return nil, 0, fmt.Errorf("would unpack to %d bytes, past the limit of %d times the file's size or %d GiB", p.plain, maxRatio, MaxFileBytes>>30)
	}
	w.budget -= p.plain
	size = int64(p.total)
	r, err := w.decompressor(p.method, w.section(span{s.start + p.headerBytes, s.start + size}))
	if err != nil {
		return nil, size, unreadable(err)
	}
	chosen, err = w.unpack(r, p)
	return chosen, size, err
}

// distanceToNext finds the next bundle that starts as this one does. Linkers put each on a page.
func (w *walk) distanceToNext(s span, start []byte) (uint64, error) {
	const page = 4096
	for at := s.start + page; at < s.end; at += page {
		head, err := w.head(span{at, s.end}, HeadBytes)
		if err != nil {
			return 0, unreadable(err)
		}
		if bytes.HasPrefix(head, start) || bytes.HasPrefix(head, []byte(plainMagic)) {
			return uint64(at - s.start), nil
		}
	}
	return uint64(s.end - s.start), nil
}

func (w *walk) decompressor(method uint16, packed io.Reader) (r io.Reader, err error) {
	if method == methodZlib {
		return zlib.NewReader(packed)
	}
	if w.zstd == nil {
		// With little memory to spare, the decoder would move its whole window for each block.
		if w.zstd, err = zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderLowmem(false)); err != nil {
			return nil, err
		}
	}
	return w.zstd, w.zstd.Reset(packed)
}

// unpack keeps the chosen objects. None is given out before the checksum has passed,
// since damage to the packed bytes may turn into other code.
func (w *walk) unpack(r io.Reader, p packing) ([]entry, error) {
	sum := md5.New() //nolint:gosec // The format's own checksum.
	rest := &io.LimitedReader{R: io.TeeReader(r, sum), N: int64(p.plain)}
	skipTo := func(offset uint64) error {
		_, err := io.CopyN(io.Discard, rest, rest.N-int64(p.plain-offset))
		return err
	}
	entries, _, err := readTable(rest, p.plain)
	if err != nil {
		return nil, err
	}
	if entries, err = w.chosen(entries); err != nil || len(entries) == 0 {
		return nil, err
	}
	var kept uint64
	for _, e := range entries {
		kept += e.size
	}
	if kept > MaxObjectBytes {
		return nil, fmt.Errorf("unpacks to %d bytes of code objects, more than the limit of %d GiB; choose one target with --asic", kept, MaxObjectBytes>>30)
	}
	for i := range entries {
		e := &entries[i]
		if err := skipTo(e.offset); err != nil {
			return nil, unreadable(err)
		}
		e.bytes = make([]byte, e.size)
		if _, err := io.ReadFull(rest, e.bytes); err != nil {
			return nil, unreadable(err)
		}
	}
	if err := skipTo(p.plain); err != nil {
		return nil, unreadable(err)
	}
	if n, _ := r.Read(make([]byte, 1)); n > 0 {
		return nil, fmt.Errorf("is damaged: it unpacks to more than the %d bytes that it states", p.plain)
	}
	if p.hash != 0 && p.hash != binary.LittleEndian.Uint64(sum.Sum(nil)) {
		return nil, errors.New("is damaged: its checksum is wrong")
	}
	return entries, nil
}
