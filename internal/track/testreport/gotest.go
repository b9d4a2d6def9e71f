package testreport

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"neuroflake/internal/base/lazy"
	"neuroflake/internal/base/textfile"
	"neuroflake/internal/core"
)

const maxLineBytes = 64 << 20

var (
	// Before Go 1.24 a failed build is a line of plain text among the events.
	plainBuildFailure = lazy.Regexp(`^FAIL\s+(\S+) \[(?:build|setup) failed\]`)
	goCrash           = lazy.Regexp(`^(?:panic: |fatal error: |\*\*\* Test killed|signal: |SIG[A-Z]+: )`)
)

type goEvent struct {
	Time, Action, Package, Test, Output, ImportPath, FailedBuild string
	Elapsed                                                      float64
}

// goPackage is one run of a package's test binary.
type goPackage struct {
	output  excerpt
	running map[string]*excerpt
	ended   []*Test
	// failedSubtests has, for each running test, the failures of its subtests.
	failedSubtests  map[string][]*Failure
	failed, cached  bool
	raced, finished bool
	crash           string
	// afterTests is not nil once the tests have ended, and takes what is printed then.
	afterTests []string
}

type goReader struct {
	collector
	packages    map[string]*goPackage
	buildOutput map[string]*excerpt
	failedBuild map[string]bool
	plain       excerpt
	events      int
}

func (r *Report) parseGoEvents(text io.Reader) error {
	r.Dialect, r.IsStream = GoTest, true
	g := &goReader{collector: newCollector(r), packages: map[string]*goPackage{},
		buildOutput: map[string]*excerpt{}, failedBuild: map[string]bool{}}
	lines := bufio.NewScanner(text)
	lines.Buffer(nil, maxLineBytes)
	number := 1
	for ; lines.Scan(); number++ {
		g.line(number, bytes.TrimSpace(lines.Bytes()))
	}
	if err := lines.Err(); errors.Is(err, bufio.ErrTooLong) {
		return fmt.Errorf("line %d is %w", number, textfile.TooLarge(maxLineBytes))
	} else if err != nil {
		return fmt.Errorf("line %d: %w", number, err)
	}
	if g.events == 0 {
		return ErrNotReport
	}
	for _, name := range slices.Sorted(maps.Keys(g.packages)) {
		g.endPackage(name)
	}
	dropPartialPasses(r)
	return nil
}

func (g *goReader) line(number int, line []byte) {
	var event goEvent
	switch err := json.Unmarshal(line, &event); {
	case err == nil && event.Action != "":
		g.events++
		g.event(event)
	case err != nil && (startsLikeEvent(string(line)) || bytes.Contains(line, []byte(`"Action":`))):
		if g.report.Problem(Truncated) == nil {
			g.report.addProblem(Truncated, "", fmt.Sprintf("the report is truncated or damaged: line %d is not a whole event", number))
		}
	case plainBuildFailure().Match(line):
		g.buildFailed(string(plainBuildFailure().FindSubmatch(line)[1]), cmp.Or(g.plain.String(), string(line)))
		g.plain = excerpt{}
	default:
		g.plain.add(string(line) + "\n")
	}
}

func startsLikeEvent(line string) bool {
	return line != "" && slices.ContainsFunc([]string{`{"Time"`, `{"Action"`, `{"ImportPath"`}, func(start string) bool {
		return strings.HasPrefix(line, start) || strings.HasPrefix(start, line)
	})
}

func (g *goReader) event(e goEvent) {
	switch e.Action {
	case "build-output":
		entry(g.buildOutput, e.ImportPath).add(e.Output)
		return
	case "build-fail":
		scope, _, _ := strings.Cut(e.ImportPath, " ")
		g.buildFailed(scope, entry(g.buildOutput, e.ImportPath).String())
		g.failedBuild[e.ImportPath] = true
		delete(g.buildOutput, e.ImportPath)
		return
	case "start":
		g.endPackage(e.Package)
	}
	if g.report.Started.IsZero() {
		g.report.noteStart(e.Time)
	}
	p := entry(g.packages, e.Package)
	if p.running == nil {
		p.running, p.failedSubtests = map[string]*excerpt{}, map[string][]*Failure{}
	}
	if p.crash == "" && goCrash().MatchString(e.Output) {
		p.crash = strings.TrimSpace(e.Output)
	}
	if e.Test == "" {
		g.packageEvent(p, e)
	} else {
		g.testEvent(p, e)
	}
}

func entry[K comparable, V any](m map[K]*V, key K) *V {
	if m[key] == nil {
		m[key] = new(V)
	}
	return m[key]
}

func (g *goReader) buildFailed(scope, output string) {
	g.report.Problems = append(g.report.Problems, Problem{BuildFailed, scope, *goFailure(cmp.Or(output, "the build failed"))})
}

func (g *goReader) testEvent(p *goPackage, e goEvent) {
	switch e.Action {
	case "run":
		entry(p.running, e.Test)
	case "output":
		cmp.Or(p.running[e.Test], &p.output).add(e.Output)
	case "pass", "bench":
		g.endTest(p, e, core.Passed)
	case "fail":
		g.endTest(p, e, core.Failed)
	case "skip":
		g.endTest(p, e, core.Skipped)
	}
}

func (g *goReader) endTest(p *goPackage, e goEvent, outcome core.Outcome) {
	attempt := Attempt{Outcome: outcome, Duration: fromSeconds(e.Elapsed)}
	if outcome != core.Passed {
		attempt.Failure = goFailure(entry(p.running, e.Test).String())
	}
	delete(p.running, e.Test)
	p.passUp(e.Test, attempt)
	name, subtest := cutBefore(e.Test, "/")
	test := g.test(Test{ID: core.JoinID(e.Package, name), Case: subtest})
	test.Attempts = append(test.Attempts, attempt)
	p.ended = append(p.ended, test)
	if outcome == core.Failed {
		p.failed = true
		g.report.FailureEntries++
	}
}

func (g *goReader) packageEvent(p *goPackage, e goEvent) {
	switch e.Action {
	case "output":
		p.output.add(e.Output)
		p.noteTeardown(strings.TrimSpace(e.Output))
		p.cached = p.cached || strings.HasPrefix(e.Output, "ok ") && strings.Contains(e.Output, "\t(cached)")
		p.raced = p.raced || strings.HasPrefix(e.Output, "WARNING: DATA RACE")
	case "pass", "skip":
		// Benchmarks have no closing event, and text can swallow a test's own.
		for _, name := range slices.Sorted(maps.Keys(p.running)) {
			if strings.HasPrefix(name, "Benchmark") {
				g.endTest(p, goEvent{Package: e.Package, Test: name}, core.Passed)
			}
		}
		p.finished, p.crash = true, ""
		g.endPackage(e.Package)
	case "fail":
		g.packageFailed(p, e)
		p.finished = true
		g.endPackage(e.Package)
	}
}

func (g *goReader) packageFailed(p *goPackage, e goEvent) {
	output := p.output.String()
	switch {
	case g.failedBuild[e.FailedBuild]:
	case e.FailedBuild != "" || strings.Contains(output, " [build failed]") || strings.Contains(output, " [setup failed]"):
		g.buildFailed(e.Package, strings.TrimSpace(g.plain.String()+"\n"+output))
	case len(p.running) > 0:
	case !p.failed || p.raced:
		g.report.Problems = append(g.report.Problems, Problem{SetupFailed, e.Package, *goFailure(output)})
		p.crash = ""
	default:
		g.report.Teardowns = append(g.report.Teardowns, Teardown{e.Package, p.afterTests})
	}
}

var goClosingLine = lazy.Regexp(`^(?:FAIL\s|coverage: |exit status 1$|$)`)

func (p *goPackage) noteTeardown(line string) {
	const maxLines = 1000 // A judgement.
	switch {
	case line == "FAIL" && p.afterTests == nil:
		p.afterTests = []string{}
	case p.afterTests != nil && len(p.afterTests) < maxLines && !goClosingLine().MatchString(line):
		p.afterTests = append(p.afterTests, line)
	}
}

// endPackage settles what a package's run left open.
func (g *goReader) endPackage(name string) {
	p := g.packages[name]
	if p == nil {
		return
	}
	delete(g.packages, name)
	unfinished := slices.Sorted(maps.Keys(p.running))
	for _, test := range unfinished {
		if output := p.running[test]; goFailure(output.String()).Message == "" {
			output.add(cmp.Or(p.crash, "the test started and never ended") + "\n")
		}
		g.endTest(p, goEvent{Package: name, Test: test}, core.Failed)
		attempts := p.ended[len(p.ended)-1].Attempts
		attempts[len(attempts)-1].Failure.Cut = !p.finished
	}
	switch {
	case !p.finished:
		g.report.addProblem(Truncated, name, "the report is truncated: the package has no result")
	case p.crash != "" || len(unfinished) > 0:
		g.report.addProblem(Aborted, name, "the tests stopped early: "+cmp.Or(p.crash, "the process ended inside a test"))
	}
	for _, test := range p.ended {
		test.Cached = p.cached && (test.Cached || len(test.Attempts) == 1)
	}
	if len(g.packages) == 0 && g.hasPart(1) {
		dropPartialPasses(g.report)
		g.handOutPart()
	}
}
