//go:build unix

package process

import (
	"os/exec"
	"syscall"
)

// A family is a process and its descendants.
type family struct {
	pid int

	// hasGroup says that the family is a process group, which also holds its orphans. Only the terminal's own group can prompt.
	hasGroup bool
}

func startFamily(cmd *exec.Cmd, isOnTerminal bool) (family, error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: !isOnTerminal}
	if err := cmd.Start(); err != nil {
		return family{}, err
	}
	return family{pid: cmd.Process.Pid, hasGroup: !isOnTerminal}, nil
}

func (f family) kill() {
	killTree(f.pid)
	f.release()
}

// killTree stops a process first, so that it starts no child after they were listed. A signal fails only if the process is gone.
func killTree(pid int) {
	_ = syscall.Kill(pid, syscall.SIGSTOP)
	for _, child := range childrenOf(pid) {
		killTree(child)
	}
	_ = syscall.Kill(pid, syscall.SIGKILL)
}

// release ends what is left of the group.
func (f family) release() {
	if f.hasGroup {
		_ = syscall.Kill(-f.pid, syscall.SIGKILL)
	}
}

// memory returns the resident bytes of the family. The program on PATH may be a script that starts the real program.
func (f family) memory() int64 {
	total := residentBytes(f.pid)
	for _, child := range childrenOf(f.pid) {
		total += family{pid: child}.memory()
	}
	return total
}
