package buildtool

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"neuroflake/internal/core"
	"neuroflake/internal/execute/proc"
	"neuroflake/internal/track/testreport"
)

// cargoTest has no report, so its output is read. Cargo's own messages tell which package each test binary is of.
type cargoTest struct {
	command
	// own are Cargo's arguments, and harness those after "--".
	own, harness arguments
}

// newCargo returns nil for a command that runs no tests.
func newCargo(c command) Tool {
	at := slices.IndexFunc(c.args, func(word string) bool { return !strings.HasPrefix(word, "+") && !strings.HasPrefix(word, "-") })
	switch {
	case at >= 0 && among("test t")(c.args[at]):
		c.program, c.args = slices.Concat(c.program, slices.DeleteFunc(slices.Clone(c.args[:at+1]), among("-q --quiet"))), c.args[at+1:]
	case at >= 0 && at+1 < len(c.args) && c.args[at] == "nextest" && among("run r")(c.args[at+1]):
		c.program, c.args = slices.Concat(c.program, c.args[:at+2]), c.args[at+2:]
		return nextest{c}
	case !c.wrapped:
		return nil
	}
	own, harness := cutAt(c.args, "--")
	// Quiet output does not name the tests.
	return &cargoTest{c, parseArguments(own, among("--message-format")).without("-q --quiet --message-format"),
		parseArguments(harness, among("--format --skip")).without("-- -q --quiet --format")}
}

func (c *cargoTest) Rest() (*Call, error)  { return nil, nil }
func (c *cargoTest) Whole() (*Call, error) { return c.call(c.KeepGoing, c.harness.words()), nil }

// Retry leaves the user's filters in place: beside --exact they name nothing.
func (c *cargoTest) Retry(tests []Test) (*Call, error) {
	var names []string
	for _, test := range tests {
		names = append(names, core.NameOf(test.ID))
	}
	return c.call(true, slices.Concat(c.harness.without("--exact").words(), []string{"--exact"}, sortedSet(names))), nil
}

var cargoMessage = []byte(`{"reason":"`)

func (c *cargoTest) call(keepGoing bool, harness []string) *Call {
	flags := []string{"--message-format=json-render-diagnostics"}
	if keepGoing && !c.own.has("--no-fail-fast") {
		flags = append(flags, "--no-fail-fast")
	}
	if keepGoing {
		harness = slices.DeleteFunc(harness, among("--fail-fast"))
	}
	return &Call{Args: slices.Concat(c.program, c.own.words(), flags, []string{"--"}, harness), Env: []string{"CARGO_TERM_QUIET=false"}, OneStream: true,
		Show: func(w io.Writer, line []byte) {
			if !bytes.HasPrefix(line, cargoMessage) {
				_, _ = w.Write(line) // A reader that has gone must not stop the build.
			}
		},
		Read: func(_ context.Context, exit *proc.Exit) *Results {
			r, log := &Results{}, logOf(exit)
			if report := testreport.ReadLibtest(log, cargoBinaries(log)); len(report.Tests)+len(report.Problems) > 0 {
				r.Reports = append(r.Reports, report)
			}
			if r.readLog(exit); c.wrapped || !keepGoing && !c.own.has("--no-fail-fast") {
				r.noteExit(exit)
			}
			return r
		}}
}

// cargoBinaries maps the files of test binaries to the ids that nextest gives them.
func cargoBinaries(log string) map[string]string {
	ids := map[string]string{}
	for line := range strings.Lines(log) {
		var artifact struct {
			Package    string `json:"package_id"`
			Executable string
			Target     struct {
				Name string
				Kind []string
			}
		}
		if !strings.HasPrefix(line, string(cargoMessage)) || json.Unmarshal([]byte(line), &artifact) != nil || artifact.Executable == "" {
			continue
		}
		id := cargoPackage(artifact.Package)
		switch kind := strings.Join(artifact.Target.Kind, ""); kind {
		case "test":
			id += "::" + artifact.Target.Name
		case "bin", "example", "bench":
			id += "::" + kind + "/" + artifact.Target.Name
		}
		ids[filepath.Base(artifact.Executable)] = id
	}
	return ids
}

// cargoPackage reads "URL#name@1.0", "URL/name#1.0", and "name 1.0 (URL)" from before Cargo 1.77.
func cargoPackage(id string) string {
	if name, _, isOld := strings.Cut(id, " "); isOld {
		return name
	}
	source, fragment, _ := strings.Cut(id, "#")
	if name, _, isNamed := strings.Cut(fragment, "@"); isNamed {
		return name
	}
	return path.Base(source)
}
