package compile

import (
	"cmp"
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/gcnca/gcnca/internal/lazyre"
	"github.com/gcnca/gcnca/isa"
)

//go:embed workitem.cl
var workItemSource []byte

//go:embed image.cl
var imageSource []byte

// The names of the compiled workitem.cl and image.cl in the job's folder.
const (
	workItemLibrary = "gcnca-workitem.bc"
	imageLibrary    = "gcnca-image.bc"
)

// imageCall matches, in IR, the declaration of a function that image.cl may define.
var imageCall = lazyre.New(`(?m)^declare .*@(?:_Z\d+(?:read|write|get)_image|__translate_sampler_initializer)`)

// KernelBodyPrefix starts the name of the function that later releases of clang make of
// each OpenCL kernel's body. They keep it even where the kernel has it inline.
const KernelBodyPrefix = "__clang_ocl_kern_imp_"

// openCL compiles OpenCL C, with further options for clang.
func (j *job) openCL(src Source, options ...string) error {
	tools, err := j.chooseOpenCLTools()
	if err != nil {
		return err
	}
	files, err := j.stageWithIncludes(src, decode(src.Data))
	if err != nil {
		return err
	}
	macros, err := j.preprocessorArgs(src.Path)
	if err != nil {
		return err
	}
	common := slices.Concat(j.targetArgs(tripleOf(tools.libclc), cmp.Or(j.Optimize, "2")), j.versionArgs(tools),
		groupSizeMacros(), options, macros, j.Flags, []string{"-S", "-o", "-", files[0].name})
	// The IR shows what the work-item library must suit, and the arguments and
	// reqd_work_group_size, which the assembly for Mesa does not state.
	ir, err := j.execute(string(Clang), j.command(tools.clang, append([]string{"-emit-llvm", "-cl-kernel-arg-info", "-Xclang", "-disable-llvm-passes"}, common...)...))
	if err != nil {
		return err
	}
	libraries, err := j.buildLibraries(ir.stdout)
	if err != nil {
		return err
	}
	j.out.Arguments = kernelArguments(ir.stdout)
	code, err := j.run(Clang, slices.Concat(linkArgs(append(libraries, tools.libclc)...), lineTables, []string{"-Wno-linker-warnings"}, common)...) // libclc spells its triple otherwise
	if err != nil {
		return err
	}
	if strings.Contains(ir.stdout, KernelBodyPrefix) { // the body of a kernel with LDS is such a function
		code.stderr = strings.ReplaceAll(code.stderr, "warning: local memory global used by non-kernel function", "")
	}
	return j.takeAssembly(Clang, code, groupShapes(ir.stdout))
}

// targetArgs makes clang compile OpenCL C for the job's chip, at a level of optimization.
func (j *job) targetArgs(triple, level string) []string {
	return []string{
		"-x", "cl", "-cl-std=CL1.2", "-O" + level, "-target", triple, "-mcpu=" + j.Chip,
		"-nogpulib", "-fno-crash-diagnostics", "-fno-color-diagnostics",
	}
}

// groupSizeMacros make __builtin_amdgcn_workgroup_size_x and its kin read the
// dispatch packet. clang's own read hidden arguments that Mesa does not pass.
func groupSizeMacros() (args []string) {
	const firstHalfword = 2
	for i, axis := range "xyz" {
		args = append(args, fmt.Sprintf("-D__builtin_amdgcn_workgroup_size_%c()="+
			"(((__constant unsigned short *)__builtin_amdgcn_dispatch_ptr())[%d])", axis, firstHalfword+i))
	}
	return args
}

// buildLibraries compiles those of our own built-in functions that the user's IR needs. It uses
// the clang that will link them, and the IR's target, which a flag may have changed.
func (j *job) buildLibraries(userIR string) (names []string, err error) {
	build := func(name string, source []byte, options ...string) error {
		run := j.command(j.tools[Clang], slices.Concat(j.targetArgs(cmp.Or(statedTriple(userIR), mesaTriple), "2"), noCodeObjectVersion,
			options, []string{"-fno-ident", "-emit-llvm", "-c", "-o", name, "-"})...)
		run.stdin, names = source, append(names, name)
		if _, err := j.execute(string(Clang), run); err != nil {
			return fmt.Errorf("compiling the built-in functions: %w", err)
		}
		return nil
	}
	var options []string
	if strings.Contains(userIR, "async_work_group_") {
		options = append(options, "-DGROUP_COPIES")
	}
	if strings.Contains(userIR, `_code_object_version", i32 400}`) {
		options = append(options, "-DCODE_OBJECT_4")
	}
	if err := build(workItemLibrary, workItemSource, options...); err != nil || !imageCall().MatchString(userIR) {
		return names, err
	}
	if !targetOf(j.Chip).Arch.HasEncoding(isa.MIMG) {
		return nil, fmt.Errorf("it uses images, and %s has no image instructions", j.Chip)
	}
	err = build(imageLibrary, imageSource, "-cl-std=CL2.0") // for read_write
	return names, err
}
