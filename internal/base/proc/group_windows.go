package proc

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"unsafe"

	"golang.org/x/sys/windows"
)

// startGroup starts cmd in a job that dies with its last handle, which only
// this process holds, and returns how to kill the job.
func startGroup(cmd *exec.Cmd) (kill func(), err error) {
	if err := checkBatch(cmd); err != nil {
		return nil, err
	}
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	kill = func() { _ = windows.CloseHandle(job) }
	var info windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	info.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&info)), uint32(unsafe.Sizeof(info)))
	if err == nil {
		cmd.Cancel = func() error { _ = windows.TerminateJobObject(job, 1); return cmd.Process.Kill() }
		err = cmd.Start()
	}
	if err != nil {
		kill()
		return nil, err
	}
	// Joining fails only for a child that has already ended.
	_ = cmd.Process.WithHandle(func(child uintptr) { _ = windows.AssignProcessToJobObject(job, windows.Handle(child)) })
	return kill, nil
}

// checkBatch refuses arguments that cmd.exe would interpret: Windows runs a
// batch file, such as npm.cmd, through it whether asked to or not.
func checkBatch(cmd *exec.Cmd) error {
	if ext := strings.ToLower(filepath.Ext(cmd.Path)); ext != ".cmd" && ext != ".bat" {
		return nil
	}
	for _, arg := range cmd.Args[1:] {
		if strings.ContainsAny(arg, "\"%!^&|<>\r\n") {
			return fmt.Errorf("the argument %q is not safe for a batch file", arg)
		}
	}
	return nil
}
