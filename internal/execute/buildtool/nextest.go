package buildtool

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"neuroflake/internal/core"
	"neuroflake/internal/execute/proc"
	"neuroflake/internal/execute/runner"
)

// nextest has an exit code of its own for failed tests.
type nextest struct{ command }

const (
	nextestStops   = "--fail-fast --ff --no-fail-fast --nff --max-fail"
	nextestChoices = "-E --filterset --filter-expr --partition"
)

func (n nextest) parse() (parsed arguments, filters []string) {
	own, filters := cutAt(n.args, "--")
	return parseArguments(own, among("--max-fail "+nextestChoices)), filters
}

func (n nextest) Rest() (*Call, error) { return nil, nil }

func (n nextest) Whole() (*Call, error) {
	parsed, _ := n.parse()
	return n.call(parsed, n.KeepGoing)
}

var filtersetEscapes = strings.NewReplacer(`\`, `\\`, ")", `\)`, ",", `\,`, "/", `\/`)

func (n nextest) Retry(tests []Test) (*Call, error) {
	var flags []string
	for _, test := range tests {
		binary, name := core.SplitID(test.FullID())
		flags = append(flags, "-E", fmt.Sprintf("binary_id(=%s) & test(=%s)", filtersetEscapes.Replace(binary), filtersetEscapes.Replace(name)))
	}
	parsed, _ := n.parse()
	call, err := n.call(parsed.without(nextestChoices), true, flags...)
	if err == nil {
		call.Aside = n.usersReports()
	}
	return call, err
}

// usersReports finds those of a project whose own settings, which outrank ours, ask for one.
func (n nextest) usersReports() []string {
	workspace := cmp.Or(runner.Above(n.dir, "Cargo.lock"), n.dir)
	reports, _ := filepath.Glob(filepath.Join(filepath.FromSlash(runner.Relative(workspace)), "target", "nextest", "*", "*.xml")) // It fails only for a malformed pattern.
	return sortedSet(append(reports, expand(n.Reports)...))
}

func (n nextest) call(parsed arguments, keepGoing bool, flags ...string) (*Call, error) {
	settings, report := n.Host.Path("nextest.toml"), n.Host.Path("nextest.xml")
	if err := os.WriteFile(settings, fmt.Appendf(nil, "[profile.default.junit]\npath = %q\n", report), 0o600); err != nil {
		return nil, err
	}
	if flags = append(flags, "--tool-config-file=neuroflake:"+settings); keepGoing {
		parsed, flags = parsed.without(nextestStops), append(flags, "--no-fail-fast")
	}
	_, filters := n.parse()
	w := &watcher{places: func() []string { return append(n.usersReports(), expand([]string{report})...) }}
	return &Call{Args: slices.Concat(n.program, parsed.words(), flags, filters), EndsOnStderr: true, Watch: w.start, Read: func(_ context.Context, exit *proc.Exit) *Results {
		r := &Results{}
		if w.collect(r); len(r.Reports) == 0 && exit.Code == 0 {
			r.Faults = append(r.Faults, "nextest wrote no report that could be found; name it with --report")
		}
		if r.readLog(exit); n.wrapped {
			r.noteExit(exit)
		}
		return r
	}}, nil
}
