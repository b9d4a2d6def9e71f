package gotest

import (
	"slices"
	"strings"
)

// arguments are the user's flags for go test, sorted by where they act.
type arguments struct {
	build, binary []string
	// run and skip are the user's patterns, which ours are joined with.
	run, skip string
}

var (
	binarySwitches = []string{"short", "fullpath"}
	binaryValues   = []string{"cpu", "parallel", "timeout"}
	// These would take over the order, the count or the report, or write files into the project.
	droppedSwitches = []string{"v", "json", "failfast"}
	droppedValues   = []string{"count", "shuffle", "coverprofile"}
)

func sortArguments(args []string) (sorted arguments) {
	for i := 0; i < len(args); i++ {
		name, value, hasValue := strings.Cut(strings.TrimPrefix(strings.TrimLeft(args[i], "-"), "test."), "=")
		if !strings.HasPrefix(args[i], "-") {
			name = ""
		}
		takesValue := name == "run" || name == "skip" || slices.Contains(binaryValues, name) || slices.Contains(droppedValues, name)
		if takesValue && !hasValue && i+1 < len(args) {
			i++
			value, hasValue = args[i], true
		}
		switch {
		case name == "args":
			sorted.binary = append(sorted.binary, args[i+1:]...)
			return sorted
		case name == "run":
			sorted.run = value
		case name == "skip":
			sorted.skip = value
		case slices.Contains(droppedSwitches, name) || slices.Contains(droppedValues, name):
		case !slices.Contains(binarySwitches, name) && !takesValue:
			sorted.build = append(sorted.build, args[i])
		case hasValue:
			sorted.binary = append(sorted.binary, "-test."+name+"="+value)
		default:
			sorted.binary = append(sorted.binary, "-test."+name)
		}
	}
	return sorted
}
