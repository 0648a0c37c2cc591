package compile

import (
	"cmp"
	_ "embed"
	"fmt"
	"slices"
	"strings"
)

//go:embed workitem.cl
var workItemSource []byte

// workItemLibrary is the name of the compiled workitem.cl in the job's folder.
const workItemLibrary = "gcnca-workitem.bc"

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
	if err := j.buildWorkItemLibrary(ir.stdout); err != nil {
		return err
	}
	j.out.Arguments = kernelArguments(ir.stdout)
	code, err := j.run(Clang, slices.Concat(linkArgs(workItemLibrary, tools.libclc), lineTables, []string{"-Wno-linker-warnings"}, common)...) // libclc spells its triple otherwise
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

// buildWorkItemLibrary compiles workitem.cl with the clang that will link it, and
// for the target of the user's IR, which a flag may have changed.
func (j *job) buildWorkItemLibrary(userIR string) error {
	args := slices.Concat(j.targetArgs(cmp.Or(statedTriple(userIR), mesaTriple), "2"), noCodeObjectVersion,
		[]string{"-fno-ident", "-emit-llvm", "-c", "-o", workItemLibrary, "-"})
	if strings.Contains(userIR, "async_work_group_") {
		args = append(args, "-DGROUP_COPIES")
	}
	if strings.Contains(userIR, `_code_object_version", i32 400}`) {
		args = append(args, "-DCODE_OBJECT_4")
	}
	build := j.command(j.tools[Clang], args...)
	build.stdin = workItemSource
	if _, err := j.execute(string(Clang), build); err != nil {
		return fmt.Errorf("compiling the work-item functions: %w", err)
	}
	return nil
}
