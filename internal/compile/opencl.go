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

// openCL compiles OpenCL C, with further options for clang.
func (j *job) openCL(src Source, options ...string) error {
	tools, err := j.chooseOpenCLTools()
	if err != nil {
		return err
	}
	files, err := j.stageWithIncludes(src.Path, decode(src.Data))
	if err != nil {
		return err
	}
	macros, err := j.preprocessorArgs(src.Path)
	if err != nil {
		return err
	}
	common := slices.Concat(j.targetArgs(cmp.Or(j.Optimize, "2")), groupSizeMacros(), options, macros, j.Flags,
		[]string{"-S", "-o", "-", files[0].name})
	// The IR shows which built-in functions are called, and reqd_work_group_size,
	// which this target's assembly does not state.
	ir, err := j.execute(string(Clang), j.command(tools.clang, append([]string{"-emit-llvm", "-Xclang", "-disable-llvm-passes"}, common...)...))
	if err != nil {
		return err
	}
	if err := j.buildWorkItemLibrary(strings.Contains(ir.stdout, "async_work_group_")); err != nil {
		return err
	}
	// Line tables give .loc lines. Unlike full debug information, they do not change the code.
	lineTables := []string{"-gdwarf-4", "-gline-tables-only", "-fdebug-compilation-dir=."}
	code, err := j.run(Clang, slices.Concat(tools.linkArgs(workItemLibrary), lineTables, common)...)
	if err != nil {
		return err
	}
	return j.takeAssembly(Clang, code, groupShapes(ir.stdout))
}

// targetArgs makes clang compile OpenCL C for the job's chip, at a level of optimization.
func (j *job) targetArgs(level string) []string {
	return []string{
		"-x", "cl", "-cl-std=CL1.2", "-O" + level, "-target", mesaTriple, "-mcpu=" + j.Chip,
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

// buildWorkItemLibrary compiles workitem.cl with the clang that will link it,
// so that the bitcode is always of a version that it reads.
func (j *job) buildWorkItemLibrary(withGroupCopies bool) error {
	args := slices.Concat(j.targetArgs("2"), noCodeObjectVersion, []string{"-fno-ident", "-emit-llvm", "-c", "-o", workItemLibrary, "-"})
	if withGroupCopies {
		args = append(args, "-DGROUP_COPIES")
	}
	build := j.command(j.tools[Clang], args...)
	build.stdin = workItemSource
	if _, err := j.execute(string(Clang), build); err != nil {
		return fmt.Errorf("compiling the work-item functions: %w", err)
	}
	return nil
}
