//go:build unix && !linux

package proc

import "syscall"

// dieWithParent does nothing: macOS has no signal for a parent's death.
func dieWithParent(*syscall.SysProcAttr) {}
