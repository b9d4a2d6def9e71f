//go:build unix

package postgrestest

import (
	"os"
	"os/exec"
	"syscall"
)

// leaveRoot gives a command and its folder to nobody, since PostgreSQL refuses to run as root.
func leaveRoot(cmd *exec.Cmd) error {
	const nobody = 65534
	if os.Geteuid() != 0 {
		return nil
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	return os.Chown(cmd.Dir, nobody, nobody)
}
