// Package link joins the kernels of a module: it finds whom each call reaches.
package link

import "github.com/gcnca/gcnca/kernel"

// ResolveCalls fills each kernel's Calls. Addresses, offsets, branch targets,
// literals and m.Data must be final. Externals names the addresses that were
// made up for symbols which the module does not define.
func ResolveCalls(m *kernel.Module, externals map[uint64]string) {
}
