package pick

import (
	"slices"
	"strings"
	"testing"
)

func TestAmong(t *testing.T) {
	const gemm64, gemm128, scale = "_Z4gemmILi64EEvPfi", "_Z4gemmILi128EEvPfi", "_ZN4blas5scaleEPf"
	symbols := []string{"add", "ADD", "add2", "main", gemm64, gemm128, scale}
	describe := func(symbol string) (string, string) { return symbol, map[string]string{"main": "pixel"}[symbol] }
	for pattern, want := range map[string][]string{
		"": symbols, "add": {"add"}, "Add": {"add", "ADD"}, "ad": nil, "PIXEL": {"main"},
		gemm64: {gemm64}, "gemm": {gemm64, gemm128}, "gemm<128>": {gemm128}, "gem": nil,
		"void gemm<64>(float*, int)": {gemm64}, "gemm<64>(float *,int)": {gemm64}, "blas::scale": {scale}, "scale": {scale},
		"add*": {"add", "add2"}, "add?": {"add2"}, "*<1*": {gemm128}, "_Z4*": {gemm64, gemm128},
		"mm.*64": {gemm64}, "add2|main": {"add2", "main"}, "^(": nil,
	} {
		if got := Among(symbols, pattern, describe); !slices.Equal(got, want) {
			t.Errorf("%q picks %q, want %q", pattern, got, want)
		}
	}
	if offer := Offer(symbols, "gem"); !strings.Contains(offer, "gemm<64>") || !strings.Contains(offer, "'*gem*'") {
		t.Errorf("the offer is %q", offer)
	}
}
