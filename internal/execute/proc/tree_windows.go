package proc

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
)

func ownGroup(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

// checkArguments refuses what cmd.exe would interpret, since Windows runs every batch file through it.
func checkArguments(args []string) error {
	path, _ := exec.LookPath(args[0]) // Starting a missing program gives the better message.
	if extension := strings.ToLower(filepath.Ext(path)); extension != ".cmd" && extension != ".bat" {
		return nil
	}
	for _, arg := range args[1:] {
		if strings.ContainsAny(arg, "&|<>^%\"\r\n") {
			return fmt.Errorf("cannot pass %q safely to the batch file %s", arg, path)
		}
	}
	return nil
}

func killTree(root int, _ string) {
	if exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(root)).Run() == nil {
		return
	}
	if process, err := os.FindProcess(root); err == nil {
		_ = process.Kill() // An error means that it is gone.
	}
}

func killMarked(string) {}
