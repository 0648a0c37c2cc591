package compile

import (
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gcnca/gcnca/internal/diag"
)

const defaultHIPChip = "gfx942"

//go:embed hip_compat.h
var hipCompatHeader []byte

// hip compiles the device's side of HIP source. Its headers are read where they lie:
// a library has thousands, and finds some by macros and by #include_next.
func (j *job) hip(src Source, chipIsOpen bool) error {
	if chipIsOpen {
		j.Chip = defaultHIPChip
		j.note(diag.AssumedTarget, "HIP is compiled for %s, unless --asic names a chip", j.Chip)
	}
	if !HIP.CompilesFor(j.Chip) {
		return fmt.Errorf("HIP needs generic pointers, which %s lacks: choose a chip from gfx7 on", j.Chip)
	}
	text := decode(src.Data)
	name := j.stage(src.Path, text)
	const ourHeaders = "gcnca-include"
	if err := errors.Join(j.write(name, []byte(text)), os.Mkdir(filepath.Join(j.dir, ourHeaders), 0o700),
		j.write(filepath.Join(ourHeaders, "gcnca_marks.h"), []byte(marksHeader))); err != nil {
		return err
	}
	macros, err := j.preprocessorArgs(src.Path)
	if err != nil {
		return err
	}
	tool, setup, err := j.chooseHIPCompiler()
	if err != nil {
		return err
	}
	if !strings.Contains(text, "hip_runtime.h") { // as nvcc includes CUDA's
		setup = append(setup, "-include", "hip/hip_runtime.h")
	}
	code, err := j.run(tool, slices.Concat(j.hipArgs(), setup, lineTables, macros, []string{"-idirafter", ourHeaders}, j.Flags, []string{name})...)
	if err != nil {
		return err
	}
	return j.takeAssembly(tool, code, nil)
}

// hipArgs makes hipcc or clang print the device's code. -c keeps hipcc from adding a
// linker's flags, and -cuid keeps a hash of the command out of the listing. The
// arguments keep their names, for --arg.
func (j *job) hipArgs() []string {
	return []string{
		"-x", "hip", "--cuda-device-only", "--offload-arch=" + targetOf(j.Chip).Name, "-O" + cmp.Or(j.Optimize, "3"), "-c", "-S", "-o", "-",
		"-cuid=gcnca", "-fhip-kernel-arg-name", "-Wno-unused-command-line-argument", "-fno-crash-diagnostics", "-fno-color-diagnostics",
	}
}

// chooseHIPCompiler takes hipcc if that knows the chip, and else clang, for which it
// also returns the arguments that hipcc would add. A tool that the user chose comes first.
func (j *job) chooseHIPCompiler() (Tool, []string, error) {
	hipcc, err := j.find(HIPCC)
	if err != nil {
		return "", nil, err
	}
	chosenHIPCC, _ := j.chosen(HIPCC)
	chosenClang, _ := j.chosen(Clang)
	var refusal error
	if hipcc != "" && chosenHIPCC == "" && chosenClang == "" {
		const empty = "gcnca-empty.hip"
		if err := j.write(empty, nil); err != nil {
			return "", nil, err
		}
		_, refusal = j.ask(HIPCC, hipcc, append(j.hipArgs(), "-nogpuinc", empty)...)
	}
	if chosenHIPCC != "" || hipcc != "" && chosenClang == "" && refusal == nil {
		j.tools[HIPCC] = hipcc
		return HIPCC, nil, nil
	}
	args, err := j.setUpClangForHIP()
	if err == nil && refusal != nil {
		j.note(diag.CompilerWarning, "%s cannot compile for %s, so clang is used", hipcc, j.Chip)
	}
	if err != nil {
		err = errors.Join(refusal, err)
	}
	return Clang, args, err
}

// setUpClangForHIP lets the latest clang work with headers and device libraries that may be years older.
func (j *job) setUpClangForHIP() ([]string, error) {
	if err := j.need(Clang, HIPRoot, DeviceLibs); err != nil {
		return nil, err
	}
	clangs, err := j.clangsForChip()
	if err != nil {
		return nil, err
	}
	j.tools[Clang] = clangs[0]
	libraries, err := j.deviceLibrariesForChip()
	if err != nil {
		return nil, err
	}
	const compat = "gcnca-hip-compat.h"
	args := []string{"--rocm-path=" + j.tools[HIPRoot], "--rocm-device-lib-path=" + libraries, "-include", compat}
	if !exists(j.tools[DeviceLibs], "oclc_abi_version_600.bc") {
		args = append(args, "-mcode-object-version=5")
	}
	// clang 22 no longer links it, and __syncthreads would silently become an undefined call.
	if exists(j.tools[DeviceLibs], "hip.bc") {
		args = append(args, linkArgs(filepath.Join(libraries, "hip.bc"))...)
	}
	return args, j.write(compat, hipCompatHeader)
}

// deviceLibrariesForChip returns a folder of device libraries that clang takes for the
// chip. All that older ones lack for a later chip is a file with its number.
func (j *job) deviceLibrariesForChip() (string, error) {
	digits := strings.TrimPrefix(targetOf(j.Chip).Name, "gfx")
	installed, versionFile := j.tools[DeviceLibs], "oclc_isa_version_"+digits+".bc"
	if exists(installed, versionFile) {
		return installed, nil
	}
	const copied = "gcnca-bitcode"
	if err := os.CopyFS(filepath.Join(j.dir, copied), os.DirFS(installed)); err != nil {
		return "", fmt.Errorf("copying the device libraries: %w", err)
	}
	build := j.command(j.tools[Clang], slices.Concat(j.targetArgs(hsaTriple, "2"), noCodeObjectVersion,
		[]string{"-cl-no-stdinc", "-fno-ident", "-emit-llvm", "-c", "-o", filepath.Join(copied, versionFile), "-"})...)
	// gfx90a is 9010: the major version, the minor one, and a hexadecimal stepping.
	build.stdin = fmt.Appendf(nil, "constant int __oclc_ISA_version = %c * 1000 + %c * 100 + 0x%c;", digits[0], digits[1], digits[2])
	_, err := j.execute(string(Clang), build)
	return copied, err
}
