package proc

import "os"

var (
	terminate      = os.Kill
	relayedSignals = []os.Signal{os.Interrupt}
)

// signalGroup ends the tree, since Windows cannot send Ctrl-C to another group.
func signalGroup(leader int, _ os.Signal) { killTree(leader, "") }
