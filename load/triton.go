package load

// Triton keeps each kernel in a cache folder, as NAME.amdgcn, NAME.hsaco and its
// intermediate forms. The code declares no LDS: the launcher asks for it, by NAME.json.

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gcnca/gcnca/internal/diag"
	"github.com/gcnca/gcnca/internal/textfile"
	"github.com/gcnca/gcnca/isa"
	"github.com/gcnca/gcnca/kernel"
)

// tritonCode are the endings of Triton's code, the most telling first.
var tritonCode = []string{".amdgcn", ".hsaco"}

// tritonLaunch is what the JSON says of a launch.
type tritonLaunch struct {
	Name   string `json:"name"`
	Shared *int   `json:"shared"`
	Warps  int    `json:"num_warps"`
}

func stem(path string) string { return strings.TrimSuffix(path, filepath.Ext(path)) }

func isPlainFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// readTritonLaunch reads the JSON at path. Shared is nil if it is not Triton's.
func readTritonLaunch(path string) (l tritonLaunch, err error) {
	const maxBytes, maxWarps, maxShared = 1 << 20, 1 << 10, 1 << 30
	if !isPlainFile(path) {
		return l, nil
	}
	data, err := textfile.ReadFile(path, maxBytes)
	if err == nil {
		err = json.Unmarshal(textfile.Clean(data), &l)
	}
	if err == nil && l.Shared != nil && (*l.Shared < 0 || *l.Shared > maxShared || l.Warps < 1 || l.Warps > maxWarps) {
		err = fmt.Errorf("shared is %d and num_warps is %d", *l.Shared, l.Warps)
	}
	return l, err
}

// applyTritonLaunch gives a module's kernel the LDS and the group size of the JSON beside its file.
func applyTritonLaunch(m *kernel.Module) {
	if !slices.ContainsFunc(m.Kernels, func(k *kernel.Kernel) bool { return k.ABI.Convention == kernel.AMDHSA }) {
		return
	}
	path := stem(m.File) + ".json"
	l, err := readTritonLaunch(path)
	if err != nil && slices.Contains(tritonCode, filepath.Ext(m.File)) {
		m.Diagnostics = append(m.Diagnostics, kernel.Diagnostic{Severity: kernel.SeverityWarning, Code: diag.BadMetadata.String(),
			Message: fmt.Sprintf("%s was not used, so give --lds and --group-size: %v", filepath.Base(path), err)})
	}
	if err != nil || l.Shared == nil {
		return
	}
	for _, k := range m.Kernels {
		if k.Stage == kernel.Compute && k.Name == cmp.Or(l.Name, k.Name) {
			k.Declared.LDSBytes += *l.Shared
			k.Declared.GroupShape = [3]int{l.Warps * isa.Lanes, 1, 1}
			k.Diagnostics = append(k.Diagnostics, kernel.Diagnostic{Severity: kernel.SeverityNote, Code: diag.TritonLaunch.String(),
				Message: fmt.Sprintf("%s gives %d bytes of LDS and groups of %d", filepath.Base(path), *l.Shared, l.Warps*isa.Lanes)})
		}
	}
}

// Redundant reports whether a file that was found in a folder only repeats
// or serves a Triton kernel that another file there holds.
func Redundant(path string) bool {
	base := filepath.Base(path)
	if strings.HasPrefix(base, "__grp__") || strings.HasPrefix(base, "__triton_launcher.") || strings.HasPrefix(base, "hip_utils.") {
		return true
	}
	best := slices.IndexFunc(tritonCode, func(ending string) bool { return isPlainFile(stem(path) + ending) })
	if best < 0 || filepath.Ext(path) == tritonCode[best] {
		return false
	}
	l, _ := readTritonLaunch(stem(path) + ".json") // A fault is reported with the code.
	return l.Shared != nil
}
