package gotest

import (
	"strings"
	"testing"
)

func TestSplitArgs(t *testing.T) {
	build, binary := splitArgs(strings.Fields("-race -short -tags slow -cpu 4 --timeout=1m -args -update"))
	if got := strings.Join(build, " ") + " | " + strings.Join(binary, " "); got != "-race -tags slow | -test.short -test.cpu=4 -test.timeout=1m -update" {
		t.Error(got)
	}
}
