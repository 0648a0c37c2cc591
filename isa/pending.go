package isa

import "errors"

// Encode appends the instruction's bytes to code.
func Encode(code []byte, in *Inst) ([]byte, error) { return code, errors.ErrUnsupported }

// Decode reads the instruction at the start of code.
func Decode(code []byte) (Inst, error) { return Inst{}, errors.ErrUnsupported }

// Equivalent reports whether an instruction's text and its hex mean the same.
func Equivalent(text, hex *Inst) bool { return *text == *hex }

// Append appends the instruction in llvm-mc's syntax. A branch shows label, unless that is "".
func (in *Inst) Append(text []byte, label string) []byte { return append(text, in.Op.String()...) }

func (in Inst) String() string { return string(in.Append(nil, "")) }

func (r Reg) String() string { return "" }
