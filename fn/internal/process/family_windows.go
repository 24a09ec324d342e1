package process

import (
	"errors"
	"os/exec"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

const measuringInterval = 20 * time.Millisecond

// A family is a process and its descendants, as a job object.
type family struct {
	job          windows.Handle
	isOnTerminal bool
}

func startFamily(cmd *exec.Cmd, isOnTerminal bool) (family, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return family{}, err
	}
	if err := cmd.Start(); err != nil {
		return family{}, errors.Join(err, windows.CloseHandle(job))
	}
	var assignErr error
	err = cmd.Process.WithHandle(func(handle uintptr) { assignErr = windows.AssignProcessToJobObject(job, windows.Handle(handle)) })
	if err := errors.Join(err, assignErr); err != nil {
		return family{}, errors.Join(err, cmd.Process.Kill(), windows.CloseHandle(job))
	}
	return family{job, isOnTerminal}, nil
}

func (f family) kill() {
	_ = windows.TerminateJobObject(f.job, 1) // it fails only if the job is gone
}

// release ends what is left of the job, unless that may be a browser.
func (f family) release() {
	if !f.isOnTerminal {
		f.kill()
	}
	_ = windows.CloseHandle(f.job)
}

// memory returns the most bytes that the family has held.
func (f family) memory() int64 {
	var info windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	_ = windows.QueryInformationJobObject(f.job, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&info)), uint32(unsafe.Sizeof(info)), nil)
	return int64(info.PeakJobMemoryUsed)
}
