package compile

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"strings"
)

const (
	bitcodeMagic = "BC\xc0\xde"
	wrapperMagic = "\xde\xc0\x17\x0b" // of a header that gives the bitcode's offset in its third word
)

func isBitcode(data []byte) bool {
	return bytes.HasPrefix(data, []byte(bitcodeMagic)) || bytes.HasPrefix(data, []byte(wrapperMagic))
}

// bitcodeVersion returns the version of the LLVM that wrote a file, such as
// "19.1.7", or "" if the file names none.
func bitcodeVersion(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }() // it was only read
	head, err := io.ReadAll(io.LimitReader(file, 1024))
	if err != nil {
		return "", err
	}
	if !isBitcode(head) {
		return "", fmt.Errorf("%s is not LLVM bitcode", path)
	}
	if version, ok := strings.CutPrefix(producer(head), "LLVM"); ok {
		return version, nil
	}
	return "", nil
}

// producer returns the string that opens a bitcode file, such as "LLVM19.1.7", or "".
// LLVM writes it as the first record of the identification block, just after
// the abbreviation that says how its characters are packed.
// See https://llvm.org/docs/BitCodeFormat.html.
func producer(data []byte) string {
	const (
		enterBlock, defineAbbreviation, firstAbbreviation = 1, 2, 4
		identificationBlock                               = 13
		fixedEncoding, arrayEncoding, char6Encoding       = 1, 3, 4
		char6                                             = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._"
	)
	r := bitReader{data: data}
	if bytes.HasPrefix(data, []byte(wrapperMagic)) && len(data) >= 12 {
		r.data = data[min(uint64(binary.LittleEndian.Uint32(data[8:])), uint64(len(data))):]
	}
	r.at = 8 * len(bitcodeMagic)
	if r.fixed(2) != enterBlock || r.variable(8) != identificationBlock {
		return ""
	}
	idBits := min(r.variable(4), 16)
	r.at = 3 * 32 // past the padding and the block's length

	// The abbreviation has three operands: a literal record code, an array, and its element.
	if r.fixed(idBits) != defineAbbreviation || r.variable(5) != 3 ||
		r.fixed(1) != 1 || r.variable(8) != 1 ||
		r.fixed(1) != 0 || r.fixed(3) != arrayEncoding || r.fixed(1) != 0 {
		return ""
	}
	var character func() byte
	switch r.fixed(3) {
	case char6Encoding:
		character = func() byte { return char6[r.fixed(6)] }
	case fixedEncoding:
		bits := min(r.variable(5), 8)
		character = func() byte { return byte(r.fixed(bits)) }
	}
	if character == nil || r.fixed(idBits) != firstAbbreviation {
		return ""
	}
	text := make([]byte, min(r.variable(6), 100))
	for i := range text {
		text[i] = character()
	}
	return string(text)
}

// A bitReader reads LLVM's bitstream, low bits first, and zeros past its end.
type bitReader struct {
	data []byte
	at   int // in bits
}

func (r *bitReader) fixed(bits int) (value int) {
	for i := range bits {
		if r.at/8 < len(r.data) {
			value |= int(r.data[r.at/8]>>(r.at%8)&1) << i
		}
		r.at++
	}
	return value
}

// variable reads a small number in chunks, whose top bit says that another follows.
func (r *bitReader) variable(chunkBits int) (value int) {
	for shift, more := 0, true; more && shift < 24; shift += chunkBits - 1 {
		value |= r.fixed(chunkBits-1) << shift
		more = r.fixed(1) == 1
	}
	return value
}
