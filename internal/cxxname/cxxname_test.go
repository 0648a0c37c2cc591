package cxxname_test

import (
	"testing"

	"github.com/gcnca/gcnca/internal/cxxname"
)

// The full names are llvm-cxxfilt's.
func TestNames(t *testing.T) {
	for symbol, want := range map[string][3]string{
		"_ZN2ns4gemmILi128EDF16_EEvPT0_i": {"void ns::gemm<128, _Float16>(_Float16*, int)", "ns::gemm<128, _Float16>", "ns::gemm"},
		"_Z5saxpyPfPKff":                  {"saxpy(float*, float const*, float)", "saxpy", "saxpy"},
		"_ZN5aiter4gemmE":                 {"aiter::gemm", "aiter::gemm", "aiter::gemm"},
		"saxpy":                           {"saxpy", "saxpy", "saxpy"},
		"_Z9short":                        {"_Z9short", "_Z9short", "_Z9short"},
	} {
		if got := [3]string{cxxname.Full(symbol), cxxname.Short(symbol), cxxname.Base(symbol)}; got != want {
			t.Errorf("%s gives %q, want %q", symbol, got, want)
		}
	}
}
