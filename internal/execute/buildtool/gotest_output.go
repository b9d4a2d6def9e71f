package buildtool

import (
	"bytes"
	"encoding/json"
	"io"
	"maps"
	"slices"
	"strings"
)

// goPrinter turns the events of go test back into its plain output: a line for each package, and all that concerns a failure.
type goPrinter struct {
	verbose  bool
	packages map[string]*goOutput
}

// goOutput holds a package's text until its result is known.
type goOutput struct {
	// shown is what is printed if the package fails, and lastLine what is printed otherwise.
	shown    bytes.Buffer
	lastLine string
	// running has the text of each test that has not ended, after that of its failed subtests.
	running map[string][]byte
}

func (p *goPrinter) show(w io.Writer, line []byte) {
	var event struct{ Action, Package, Test, Output string }
	if json.Unmarshal(line, &event) != nil || event.Action == "" {
		_, _ = w.Write(line) // A reader that has gone must not stop the build.
		return
	}
	if p.verbose || event.Package == "" {
		_, _ = io.WriteString(w, event.Output)
		return
	}
	if p.packages == nil {
		p.packages = map[string]*goOutput{}
	}
	if p.packages[event.Package] == nil {
		p.packages[event.Package] = &goOutput{running: map[string][]byte{}}
	}
	switch o := p.packages[event.Package]; {
	case event.Test != "":
		o.testEvent(event.Action, event.Test, event.Output)
	case event.Action == "output":
		o.flushRunning(event.Output)
		o.shown.WriteString(event.Output)
		o.lastLine = event.Output
	case event.Action == "fail":
		_, _ = o.shown.WriteTo(w)
		delete(p.packages, event.Package)
	case event.Action == "pass" || event.Action == "skip":
		_, _ = io.WriteString(w, o.lastLine)
		delete(p.packages, event.Package)
	}
}

func (o *goOutput) testEvent(action, test, output string) {
	switch {
	case action == "output" && strings.HasPrefix(output, "--- FAIL: "):
		// Plain output has the verdict first.
		o.running[test] = append([]byte(output), o.running[test]...)
	case action == "output" && !strings.HasPrefix(output, "=== "):
		o.running[test] = append(o.running[test], output...)
	case action == "fail":
		o.testFailed(test)
		delete(o.running, test)
	case action == "pass" || action == "skip":
		delete(o.running, test)
	}
}

func (o *goOutput) testFailed(test string) {
	top, _, isSubtest := strings.Cut(test, "/")
	if !isSubtest {
		o.shown.Write(o.running[test])
		return
	}
	for line := range bytes.Lines(o.running[test]) {
		o.running[top] = append(append(o.running[top], "    "...), line...)
	}
}

// flushRunning shows the tests that a crash or a timeout cut off, before the package's last line.
func (o *goOutput) flushRunning(line string) {
	if !strings.HasPrefix(line, "FAIL") {
		return
	}
	for _, test := range slices.Sorted(maps.Keys(o.running)) {
		o.shown.Write(o.running[test])
	}
	clear(o.running)
}
