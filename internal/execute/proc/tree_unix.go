//go:build unix

package proc

import (
	"os/exec"
	"slices"
	"syscall"
)

// process is a row of the system's process table.
type process struct {
	id, parent int
	marked     bool
}

func ownGroup(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }

func checkArguments([]string) error { return nil }

// killTree ends root's process group, its descendants, and every process whose environment holds mark.
func killTree(root int, mark string) {
	_ = syscall.Kill(-root, syscall.SIGSTOP) // Errors mean that the processes are gone.
	killFamily([]int{root}, mark)
	_ = syscall.Kill(-root, syscall.SIGKILL)
}

func killMarked(mark string) { killFamily(nil, mark) }

// killFamily freezes processes as it finds them, so that none forks or is orphaned out of sight.
func killFamily(family []int, mark string) {
	for found := true; found; {
		found = false
		for _, p := range processes(mark) {
			if !slices.Contains(family, p.id) && (p.marked || slices.Contains(family, p.parent)) {
				_ = syscall.Kill(p.id, syscall.SIGSTOP)
				family, found = append(family, p.id), true
			}
		}
	}
	for _, id := range family {
		_ = syscall.Kill(id, syscall.SIGKILL)
	}
}
