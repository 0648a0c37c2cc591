//go:build unix

package compile

import (
	"os"
	"os/exec"
	"syscall"
)

// isolate gives a command a process group of its own, so that stopping it also
// stops its children, and removes the files that strays finds.
func isolate(cmd *exec.Cmd, strays func(pid int) []string) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error {
		pid := cmd.Process.Pid
		if strays != nil && syscall.Kill(-pid, syscall.SIGSTOP) == nil {
			for _, path := range strays(pid) {
				_ = os.Remove(path) // it may be gone already
			}
		}
		return syscall.Kill(-pid, syscall.SIGKILL)
	}
}
