//go:build !unix

package compile

import "os/exec"

// isolate does nothing here: with no process groups, only the program itself is stopped.
func isolate(*exec.Cmd, func(int) []string) {}
