package proc

import (
	"bytes"
	"os"
	"strconv"
)

func processes(mark string) []process {
	entries, _ := os.ReadDir("/proc") // Without it, only the process group is ended.
	var table []process
	for _, entry := range entries {
		id, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		// A process may end, or belong to another user.
		stat, _ := os.ReadFile("/proc/" + entry.Name() + "/stat")
		environment, _ := os.ReadFile("/proc/" + entry.Name() + "/environ")
		if fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:]); len(fields) > 1 {
			parent, _ := strconv.Atoi(string(fields[1]))
			table = append(table, process{id, parent, bytes.Contains(environment, []byte(mark))})
		}
	}
	return table
}
