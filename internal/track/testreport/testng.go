package testreport

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"neuroflake/internal/base/lazy"
	"neuroflake/internal/core"
)

var (
	objectHash     = lazy.Regexp(`@[0-9a-f]+$`)
	hashedInstance = lazy.Regexp(`instance:([\w.$]+@[0-9a-f]+)`)
)

// testNGReader reads testng-results.xml.
type testNGReader struct {
	collector
	variant, class string
	current        *testNGMethod
	// executions has the results so far of each test, which may be those of several.
	executions map[*Test][]*testNGExecution
}

// testNGExecution is one call of a method on an instance, with its retries.
type testNGExecution struct {
	attempts []Attempt
	// instance is empty unless it is known to be one object, called without parameters.
	instance    string
	awaitsRetry bool
}

type testNGMethod struct {
	name, signature, status, exception string
	isConfig, retried                  bool
	duration                           time.Duration
	parameters                         []*excerpt
	message, trace                     excerpt
}

func (n *testNGReader) open(e element) *excerpt {
	switch e.Name.Local {
	case "suite":
		n.report.noteStart(e.attr("started-at"))
	case "test":
		// These are the names that tools give a run without a suite file.
		n.variant = e.attr("name")
		if slices.Contains([]string{"Surefire test", "Command line test", "Gradle test", "Default test"}, n.variant) {
			n.variant = ""
		}
	case "class":
		n.class = e.attr("name")
		if n.hasPart(1) {
			n.finish()
			n.handOutPart()
		}
	case "test-method":
		n.current = &testNGMethod{name: e.attr("name"), signature: e.attr("signature"), status: e.attr("status"), isConfig: e.attr("is-config") == "true",
			retried: e.attr("retried") == "true", duration: parseSeconds(e.attr("duration-ms")) / 1000}
	default:
		if n.current != nil {
			return n.current.open(e)
		}
	}
	return nil
}

func (m *testNGMethod) open(e element) *excerpt {
	switch e.Name.Local {
	case "exception":
		m.exception = e.attr("class")
	case "value":
		m.parameters = append(m.parameters, &excerpt{})
		return m.parameters[len(m.parameters)-1]
	case "message":
		return &m.message
	case "full-stacktrace", "short-stacktrace":
		return &m.trace
	}
	return nil
}

func (n *testNGReader) close(name string) {
	m := n.current
	if name != "test-method" || m == nil {
		return
	}
	n.current = nil
	attempt := m.attempt()
	if attempt.Outcome.Unsuccessful() && !m.retried {
		n.report.FailureEntries++
	}
	if !m.isConfig {
		n.add(n.test(Test{ID: core.JoinID(n.class, m.name), Case: m.parameterCase(), Variant: n.variant}), m, attempt)
	} else if attempt.Outcome.Unsuccessful() {
		setup := n.test(Test{ID: core.SetupID(n.class), Variant: n.variant, Setup: true})
		setup.Attempts = append(setup.Attempts, attempt)
	}
}

func (n *testNGReader) add(test *Test, m *testNGMethod, attempt Attempt) {
	executions := n.executions[test]
	if len(executions) == 0 || !executions[len(executions)-1].awaitsRetry {
		executions = append(executions, &testNGExecution{})
		n.executions[test] = executions
	}
	last := executions[len(executions)-1]
	last.attempts, last.awaitsRetry = append(last.attempts, attempt), m.retried
	if match := hashedInstance().FindStringSubmatch(m.signature); match != nil && len(m.parameters) == 0 {
		last.instance = match[1]
	}
	test.Attempts = append(test.Attempts, attempt)
}

// finish separates the instances of a factory, and rows that print alike, where one of them
// failed for good. The calls that invocationCount makes on one object stay one test.
func (n *testNGReader) finish() {
	for _, test := range slices.Clip(n.report.Tests) {
		executions := n.executions[test]
		var failed, others [][]Attempt
		oneObject := true
		for _, e := range executions {
			oneObject = oneObject && e.instance != "" && e.instance == executions[0].instance
			if e.attempts[len(e.attempts)-1].Outcome.Unsuccessful() {
				failed = append(failed, e.attempts)
			} else {
				others = append(others, e.attempts)
			}
		}
		if !oneObject && len(failed) > 0 && len(others) > 0 {
			// Instances run in no fixed order. With the failures first, each keeps its number from run to run.
			n.split(test, append(failed, others...))
		}
	}
	clear(n.executions)
}

func (m *testNGMethod) attempt() Attempt {
	attempt := Attempt{Outcome: core.Passed, Duration: m.duration}
	switch {
	case m.status == "SKIP" && !m.retried:
		attempt.Outcome = core.Skipped
		if reason := cmp.Or(m.message.String(), m.exception); reason != "" {
			attempt.Failure = &Failure{Message: reason}
		}
	case m.status != "PASS" || m.retried:
		attempt.Outcome, attempt.Failure = core.Failed, NewFailure(m.exception, m.message.String(), m.trace.String())
	}
	return attempt
}

// parameterCase leaves out the hashes of objects, which differ from run to run.
func (m *testNGMethod) parameterCase() string {
	if len(m.parameters) == 0 {
		return ""
	}
	values := make([]string, len(m.parameters))
	for i, parameter := range m.parameters {
		values[i] = objectHash().ReplaceAllString(parameter.String(), "")
	}
	return "[" + strings.Join(values, ", ") + "]"
}
