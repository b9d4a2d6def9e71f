package testreport

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"neuroflake/internal/core"
)

var objectHash = lazyPattern(`@[0-9a-f]+$`)

// testNGReader reads testng-results.xml.
type testNGReader struct {
	collector
	variant, class string
	current        *testNGMethod
}

type testNGMethod struct {
	name, status, exception string
	isConfig, retried       bool
	duration                time.Duration
	parameters              []*excerpt
	message, trace          excerpt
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
		n.current = &testNGMethod{name: e.attr("name"), status: e.attr("status"), isConfig: e.attr("is-config") == "true",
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
	id, attempt := core.JoinID(n.class, m.name), m.attempt()
	if m.isConfig {
		if attempt.Outcome.Unsuccessful() {
			n.report.Problems = append(n.report.Problems, Problem{SetupFailed, id, *attempt.Failure})
		}
		return
	}
	parameters, opaque := m.parameterCase()
	test := n.test(Test{ID: id, Case: parameters, Variant: n.variant})
	test.Attempts = append(test.Attempts, attempt)
	// Rows that print only as Type@hash look alike; a final failure is no retry of another.
	test.Namesake = test.Namesake || opaque && attempt.Outcome == core.Failed && !m.retried
}

func (n *testNGReader) finish() { n.separateNamesakes() }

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

func (m *testNGMethod) parameterCase() (text string, opaque bool) {
	if len(m.parameters) == 0 {
		return "", false
	}
	values := make([]string, len(m.parameters))
	for i, parameter := range m.parameters {
		value := parameter.String()
		values[i] = objectHash().ReplaceAllString(value, "")
		opaque = opaque || values[i] != value
	}
	return "[" + strings.Join(values, ", ") + "]", opaque
}
