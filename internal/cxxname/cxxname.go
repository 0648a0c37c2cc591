// Package cxxname demangles C++ symbols. Each function returns a symbol that
// is not mangled as it is.
package cxxname

import "github.com/ianlancetaylor/demangle"

// longest cuts a name at 64 KiB: a short symbol can repeat its parts without end.
const longest = 16

// Full returns the whole declaration, such as "void ns::gemm<128>(float*, int)".
func Full(symbol string) string { return filter(symbol) }

// Short leaves out the parameters and the return type: "ns::gemm<128>".
func Short(symbol string) string { return filter(symbol, demangle.NoParams) }

// Base also leaves out the template arguments: "ns::gemm".
func Base(symbol string) string { return filter(symbol, demangle.NoParams, demangle.NoTemplateParams) }

func filter(symbol string, options ...demangle.Option) string {
	return demangle.Filter(symbol, append(options, demangle.LLVMStyle, demangle.NoRust, demangle.MaxLength(longest))...)
}
