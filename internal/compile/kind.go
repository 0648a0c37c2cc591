package compile

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gcnca/gcnca/internal/compile/spirv"
	"github.com/gcnca/gcnca/internal/lazyre"
	"github.com/gcnca/gcnca/internal/sourceline"
)

// A Kind is a source language. The zero Kind is "not source".
type Kind string

// The languages. LLVMIR and SPIRV cover both the text and the binary form.
const (
	OpenCL Kind = "opencl"
	HIP    Kind = "hip"
	LLVMIR Kind = "llvm"
	HLSL   Kind = "hlsl"
	GLSL   Kind = "glsl"
	SPIRV  Kind = "spirv"
	Amber  Kind = "amber"
)

var kinds = []Kind{OpenCL, HIP, LLVMIR, HLSL, GLSL, SPIRV, Amber}

func (k Kind) isShader() bool { return k == HLSL || k == GLSL || k == SPIRV }

// ParseKind reads the value of --source-kind, in our words or RGA's. RGA's
// Vulkan modes take both GLSL and SPIR-V, so the file decides.
func ParseKind(word, path string, data []byte) (Kind, error) {
	switch strings.ToLower(word) {
	case "opencl", "cl", "rocm-cl":
		return OpenCL, nil
	case "hip":
		return HIP, nil
	case "llvm", "llvm-ir", "ll", "bc":
		return LLVMIR, nil
	case "hlsl", "dx11", "dx12":
		return HLSL, nil
	case "glsl", "opengl":
		return GLSL, nil
	case "spirv", "spir-v", "spv", "spvasm", "vk-spv-offline", "vk-spv-txt-offline", "vulkan-spv", "vulkan-spv-text":
		return SPIRV, nil
	case "amber":
		return Amber, nil
	case "vulkan", "vk-offline":
		if kind := Detect(path, data); kind.isShader() {
			return kind, nil
		}
		return GLSL, nil
	}
	return "", fmt.Errorf("--source-kind %q: the kinds are opencl, hip, llvm, hlsl, glsl, spirv and amber", word)
}

// KindOfName returns the language that a file's name implies.
func KindOfName(path string) Kind {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".cl", ".ocl":
		return OpenCL
	case ".hip":
		return HIP
	case ".ll", ".bc":
		return LLVMIR
	case ".hlsl", ".fx", ".compute", ".usf":
		return HLSL
	case ".glsl", ".comp", ".vert", ".frag", ".geom", ".tesc", ".tese":
		return GLSL
	case ".spv", ".spvasm":
		return SPIRV
	case ".amber":
		return Amber
	}
	return ""
}

// MayBeHIP reports whether a file is named as C++ or CUDA, which is HIP only if it has a kernel.
func MayBeHIP(path string) bool {
	return slices.Contains([]string{".cpp", ".cc", ".cxx", ".cu"}, strings.ToLower(filepath.Ext(path)))
}

// KindOfFile is KindOfName, but also knows HIP under the names of MayBeHIP, and HLSL under those of GLSL.
func KindOfFile(path string, data []byte) Kind {
	if MayBeHIP(path) && hasHIPKernel(sourceline.Blank(decode(data))) {
		return HIP
	}
	kind := KindOfName(path)
	if kind == GLSL && isHLSL(path, decode(data)) { // Vulkan's projects name both by their stage.
		return HLSL
	}
	return kind
}

var (
	hlslSign = lazyre.New(`(?i:\[\s*numthreads\b|:\s*SV_\w)|\b(?:cbuffer|groupshared|SamplerState|\w*StructuredBuffer|\w*ByteAddressBuffer)\b|:\s*register\s*\(|\[\[\s*vk::`)
	// hlslMain is a main with a semantic or a parameter, which GLSL's never has.
	hlslMain = lazyre.New(`\bmain\s*\((?:\s*\)\s*:|[^()]*\w\s+\w)`)
)

// isHLSL reports whether a text, or a file that it includes from beside it, has what only HLSL has.
func isHLSL(path, text string) bool {
	const mostFiles = 64
	type file struct{ path, text string }
	files := []file{{path, text}}
	for i := 0; i < len(files); i++ {
		code := sourceline.Blank(files[i].text)
		if strings.Contains(code, "#version") {
			return false
		} else if hlslSign().MatchString(code) || hlslMain().MatchString(code) && strings.Contains(code, "float4") {
			return true
		}
		for line := range strings.Lines(code) {
			if _, header, _ := cutInclude(line); header != "" && len(files) < mostFiles {
				name := filepath.Join(filepath.Dir(files[i].path), headerName(header))
				if strings.HasPrefix(strings.ToLower(filepath.Ext(name)), ".hlsl") {
					return true
				} else if data, err := ReadSource(name); err == nil {
					files = append(files, file{name, decode(data)})
				}
			}
		}
	}
	return false
}

// hasHIPKernel reports whether code defines a kernel, or launches one that a header may define.
func hasHIPKernel(code string) bool {
	return findWord(code, "__global__") >= 0 || findWord(code, "hipLaunchKernelGGL") >= 0 || strings.Contains(code, "<<<") && strings.Contains(code, ">>>")
}

// IsBinary reports whether data is LLVM bitcode or a SPIR-V module.
func IsBinary(data []byte) bool { return isBitcode(data) || spirv.IsBinary(data) }

// Detect returns a file's language: by its magic number, else by its name,
// else by words that only one language has. Ask it only about a file that holds
// no listing, since compilers' logs quote source.
func Detect(path string, data []byte) Kind {
	switch {
	case isBitcode(data):
		return LLVMIR
	case spirv.IsBinary(data):
		return SPIRV
	}
	if kind := KindOfFile(path, data); kind != "" {
		return kind
	}
	text := decode(data[:min(len(data), 1<<20)])
	code := sourceline.Blank(text)
	has := func(word string) bool { return findWord(code, word) >= 0 }
	switch {
	case strings.HasPrefix(text, "#!amber"):
		return Amber
	case strings.Contains(text, "OpMemoryModel "):
		return SPIRV
	case strings.Contains("\n"+text, "\ndefine ") && strings.Contains(text, "@"):
		return LLVMIR
	case strings.Contains(code, "#version "):
		return GLSL
	case has("numthreads") || strings.Contains(code, "SV_"):
		return HLSL
	case has("__kernel") || strings.Contains(code, "kernel void") || strings.Contains(code, "kernel __attribute__"):
		return OpenCL
	case has("__global__") || strings.Contains(code, "hip/hip_runtime.h"):
		return HIP
	case isHLSL(path, text):
		return HLSL
	}
	return ""
}
