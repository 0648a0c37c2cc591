//go:build unix

package compile

import (
	"os/exec"
	"syscall"
)

// isolate gives a command a process group of its own, so that stopping it also
// stops its children.
func isolate(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
