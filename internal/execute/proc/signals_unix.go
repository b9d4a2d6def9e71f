//go:build unix

package proc

import (
	"os"
	"syscall"
)

const terminate = syscall.SIGTERM

var relayedSignals = []os.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT}

func signalGroup(leader int, s os.Signal) {
	_ = syscall.Kill(-leader, s.(syscall.Signal)) // An error means that the group is gone.
}
