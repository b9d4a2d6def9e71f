//go:build unix && !linux

package proc

import (
	"fmt"
	"os/exec"
	"strings"
)

// processes cannot see environments here, so it marks nothing.
func processes(string) []process {
	listing, _ := exec.Command("ps", "-A", "-o", "pid=", "-o", "ppid=").Output() // Without it, only the process group is ended.
	var table []process
	for line := range strings.Lines(string(listing)) {
		var p process
		if _, err := fmt.Sscan(line, &p.id, &p.parent); err == nil {
			table = append(table, p)
		}
	}
	return table
}
