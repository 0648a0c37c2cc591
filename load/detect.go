package load

import "github.com/gcnca/gcnca/kernel"

func decode(name string, _ []byte, _ Options) (*kernel.Module, error) {
	return nil, &kernel.Error{File: name, Cause: ErrNoCode.Error(), Err: ErrNoCode}
}

func finish(*kernel.Module) error { return nil }
