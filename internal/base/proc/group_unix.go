//go:build unix

package proc

import (
	"os/exec"
	"syscall"
)

// startGroup starts cmd in a session of its own, and returns how to kill all
// that it started. A session has no terminal, so nothing in it can prompt.
func startGroup(cmd *exec.Cmd) (kill func(), err error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	dieWithParent(cmd.SysProcAttr)
	kill = func() { _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.Cancel = func() error { kill(); return nil }
	return kill, cmd.Start()
}
