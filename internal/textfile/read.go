package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
)

// ReadFile is Read for the file at path.
func ReadFile(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // it was only read
	return Read(file, limit)
}

// Read returns all that r holds, unless that is more than limit bytes. A plain
// file that is too large is refused unread.
func Read(r io.Reader, limit int64) (data []byte, err error) {
	var size int64
	if file, ok := r.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			size = info.Size()
		}
	}
	switch r = io.LimitReader(r, limit+1); {
	case size == 0:
		data, err = io.ReadAll(r)
	case size <= limit:
		buffer := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
		_, err = buffer.ReadFrom(r)
		data = buffer.Bytes()
	}
	if max(size, int64(len(data))) > limit {
		return nil, TooLarge(limit)
	}
	return data, err
}

// TooLarge is the error for an input of more than limit bytes.
func TooLarge(limit int64) error {
	return fmt.Errorf("the input is larger than the limit of %d MiB", limit>>20)
}

// Cause words an error of reading, for a message that names the file already.
func Cause(err error) string {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return "cannot read it: " + err.Error()
}
