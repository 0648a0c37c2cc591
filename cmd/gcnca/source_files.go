package main

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"sync"
	"time"

	"github.com/gcnca/gcnca/internal/textfile"
	"github.com/gcnca/gcnca/kernel"
	"github.com/gcnca/gcnca/load"
)

// pipedInputs keeps what standard input and pipes gave, since they give it only
// once, however many chips it is compiled for.
type pipedInputs struct {
	mu    sync.Mutex
	reads map[string]func() ([]byte, error)
}

func (p *pipedInputs) read(path string) ([]byte, error) {
	p.mu.Lock()
	if p.reads == nil {
		p.reads = map[string]func() ([]byte, error){}
	}
	if p.reads[path] == nil {
		p.reads[path] = sync.OnceValues(func() ([]byte, error) { return readPath(path) })
	}
	read := p.reads[path]
	p.mu.Unlock()
	return read()
}

func isPiped(path string) bool {
	info, err := os.Stat(path)
	return path == "-" || err == nil && !info.Mode().IsRegular() && !info.IsDir()
}

func readPath(path string) ([]byte, error) {
	if path == "-" {
		return textfile.Read(os.Stdin, load.MaxFileBytes)
	}
	return textfile.ReadFile(path, load.MaxFileBytes)
}

// read returns the bytes of the file at path, which messages call name.
func (f *inputFlags) read(path, name string) (data []byte, err error) {
	if isPiped(path) {
		data, err = f.piped.read(path)
	} else {
		data, err = readPath(path)
	}
	if err != nil {
		return nil, &kernel.Error{File: name, Cause: textfile.Cause(err), Err: err}
	}
	return data, nil
}

// savedListings keeps two compilations from writing one --isa file.
type savedListings struct {
	mu     sync.Mutex
	owners map[string]string
}

func (s *savedListings) claim(path, owner string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if earlier, taken := s.owners[path]; taken && earlier != owner {
		return fmt.Errorf("--isa: the listings of %s and of %s would both be %s", earlier, owner, path)
	}
	if s.owners == nil {
		s.owners = map[string]string{}
	}
	s.owners[path] = owner
	return nil
}

// A timeoutValue is a flag such as 90s or 5m. A bare number counts seconds.
type timeoutValue time.Duration

func (v *timeoutValue) Type() string { return "time" }

func (v *timeoutValue) String() string {
	if *v == 0 {
		return ""
	}
	return time.Duration(*v).String()
}

func (v *timeoutValue) Set(text string) error {
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "s"
	}
	limit, err := time.ParseDuration(text)
	if err != nil || limit <= 0 {
		return errors.New("want a time above zero, such as 90s or 5m")
	}
	*v = timeoutValue(limit)
	return nil
}
