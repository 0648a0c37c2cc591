package compile

// glslang knows the HLSL of about 2017. These adapt later source to it.

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/gcnca/gcnca/internal/compile/spirv"
	"github.com/gcnca/gcnca/internal/lazyre"
	"github.com/gcnca/gcnca/internal/sourceline"
)

// idleWarnings are glslang's of attributes that have no bearing on the code's cost.
var idleWarnings = []string{
	"'RootSignature' : unrecognized attribute", "'offset' : unrecognized attribute", "attribute does not apply to entry point",
}

// laterMacros stand in for intrinsics. The first three are HLSL 2021's names for what the
// operators of earlier HLSL do with vectors.
var laterMacros = []string{
	"select(c,a,b)=((c)?(a):(b))", "and(a,b)=((a)&&(b))", "or(a,b)=((a)||(b))",
	fmt.Sprintf("NonUniformResourceIndex(i)=(uint(i)^%du)", spirv.NonUniformTag),
}

// laterIntrinsics defines those of laterMacros that the source calls and does not define.
func laterIntrinsics(files []stagedFile) (args []string) {
	for _, macro := range laterMacros {
		name, _, _ := strings.Cut(macro, "(")
		if placeOf(files, name) == "" {
			continue
		}
		defines := regexp.MustCompile(`\b(?:define|(?:bool|int|uint|half|float|double|min16\w+)[1-4x]*)\s+` + name + `\s*\(`)
		if !slices.ContainsFunc(files, func(f stagedFile) bool { return defines.MatchString(sourceline.Blank(f.text)) }) {
			args = append(args, "-D"+macro)
		}
	}
	return args
}

var (
	// swizzledInteger is such as 0.xxx, in which glslang finds the float "0.".
	swizzledInteger = lazyre.New(`([^\w.])(\d+)\.([xr]{1,4})\b`)
	// splatStore stores one number several times, of which glslang makes invalid code.
	splatStore = lazyre.New(`(\.Store([234])\([^();\n]*,\s*)(\d\w*)(\s*\))`)
)

// respellHLSL gives the same meaning, on the same lines, in words that glslang takes.
func respellHLSL(text string) string {
	return splatStore().ReplaceAllString(swizzledInteger().ReplaceAllString(text, "$1($2).$3"), "${1}((uint$2)$3)$4")
}
