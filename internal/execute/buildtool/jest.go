package buildtool

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"neuroflake/internal/core"
	"neuroflake/internal/execute/proc"
	"neuroflake/internal/track/testreport"
)

// jest writes its own JSON, and is told to exit with 0 after failed tests.
type jest struct {
	command
	parsed arguments
}

const (
	jestBail     = "--bail -b"
	jestExitCode = "--testFailureExitCode --test-failure-exit-code"
	jestOutput   = "--outputFile --output-file"
	// jestChoices would make a retry run other tests, or replace the build's own reports.
	jestChoices = "-t --testNamePattern --test-name-pattern --shard --filter --reporters"
)

func newJest(c command) *jest {
	parsed := parseArguments(c.args, among(jestExitCode+" "+jestOutput+" "+jestChoices))
	for i := 1; i < len(parsed); i++ {
		// --bail may have a number, and --reporters takes all that follows.
		if before := parsed[i-1].name; parsed[i].isOperand() && (before == "--reporters" || among(jestBail)(before) && strings.Trim(parsed[i].value, "0123456789") == "") {
			parsed[i].name = before
		}
	}
	return &jest{c, parsed}
}

func (j *jest) Rest() (*Call, error) { return nil, nil }

func (j *jest) Whole() (*Call, error) {
	s, err := j.newScratch(plan{})
	if err != nil {
		return nil, err
	}
	if own, given := j.parsed.last(jestOutput); given && j.parsed.has("--json") {
		return j.call(j.parsed, own, j.KeepGoing), nil
	}
	return j.call(j.parsed.without("--json "+jestOutput), s.path("result.json"), j.KeepGoing, "--json", "--outputFile="+s.path("result.json")), nil
}

func (j *jest) Retry(tests []Test) (*Call, error) {
	only, patterns := titlePatterns(tests), []string{}
	s, err := j.newScratch(plan{Only: only})
	if err != nil {
		return nil, err
	}
	for _, ofFile := range only {
		patterns = append(patterns, ofFile...)
	}
	call := j.call(j.parsed.without("--json "+jestOutput+" "+jestChoices), s.path("result.json"), true, "--json", "--outputFile="+s.path("result.json"),
		"--filter="+s.path("hooks", "jest-filter.cjs"), "--testNamePattern="+strings.Join(sortedSet(patterns), "|"), "--coverage=false", "--reporters=default")
	call.Env = []string{s.variable()}
	return call, nil
}

// titlePatterns returns, by file, a pattern for each test's full title. That of a set-up fits all.
func titlePatterns(tests []Test) map[string][]string {
	patterns := map[string][]string{}
	for _, test := range tests {
		file, title := core.SplitID(test.ID)
		// Between the parts of a title, Vitest's filter has " > " from version 5 on, and a space before.
		pattern := `^\s*` + strings.ReplaceAll(regexp.QuoteMeta(title), " > ", "(?: >)? ") + `\s*$`
		if test.Setup {
			pattern = "^"
		}
		patterns[file] = append(patterns[file], pattern)
	}
	return patterns
}

func (j *jest) call(parsed arguments, report string, keepGoing bool, flags ...string) *Call {
	// A wrapper might start Jest twice, and the second report would replace the first.
	exitsCleanly := keepGoing && !j.wrapped
	if keepGoing {
		parsed, flags = parsed.without(jestBail), append([]string{"--bail=0"}, flags...)
	}
	if exitsCleanly {
		parsed, flags = parsed.without(jestExitCode), append([]string{"--testFailureExitCode=0"}, flags...)
	}
	own, files := cutAt(parsed.words(), "--")
	w := &watcher{places: func() []string { return []string{report} }}
	return &Call{Args: slices.Concat(j.program, own, flags, files), EndsOnStderr: true, Watch: w.start, Read: func(_ context.Context, exit *proc.Exit) *Results {
		var written []string
		if _, err := os.Stat(report); err == nil && w.isFresh(report) {
			written = []string{report}
		}
		return j.readScripts(exit, testreport.Jest, written, exitsCleanly)
	}}
}

// readScripts reads the results of Jest or Vitest, of which exitsCleanly says that failed tests leave the exit code at 0.
func (c command) readScripts(exit *proc.Exit, dialect testreport.Dialect, files []string, exitsCleanly bool) *Results {
	r := &Results{Doubtful: true}
	// Both tools resolve links in the paths that they report.
	root, err := filepath.EvalSymlinks(c.dir)
	if err != nil {
		root = c.dir
	}
	for _, file := range files {
		if report, err := testreport.ReadJestJSON(file, dialect, root); err != nil {
			r.Faults = append(r.Faults, err.Error())
		} else {
			r.Reports = append(r.Reports, report)
		}
	}
	c.adopt(r, string(dialect))
	r.readLog(exit)
	switch {
	case len(files) == 0 && exit.Code == 0:
		r.Faults = append(r.Faults, string(dialect)+" ended without writing its report")
	case exit.Code == 0 || !r.HasFailures():
	case exitsCleanly && len(r.Log.Faults)+len(r.Log.Alarms) == 0:
		r.Faults = append(r.Faults, string(dialect)+" failed for a reason beside its failed tests")
	default:
		r.noteExit(exit)
	}
	return r
}
