package triage

import (
	"strings"

	"neuroflake/internal/base/lazy"
	"neuroflake/internal/track/testreport"
)

// Category is the kind of failure that the runner reported.
type Category string

// The categories.
const (
	Assertion Category = "assertion"
	Exception Category = "exception"
	Timeout   Category = "timeout"
	// Compile includes a script that does not parse.
	Compile Category = "compile"
	// Run is a failure of set-up, of the build tool or of the process.
	Run Category = "run"
)

var (
	syntaxError = lazy.Regexp(`(?m)^\s*(?:\w+: )?(?:Indentation|Tab|Syntax)Error\b|Transform failed|Parse failure|Failed to parse source|Jest encountered an unexpected token`)
	timedOut    = lazy.Regexp(`(?i)timed? ?out|timeout|deadline exceeded|all goroutines are asleep`)
	assertion   = lazy.Regexp(`(?im)` + anyOf(`ComparisonFailure`, `MultipleFailures`, `assert`, `^(?:Error: )?expect(?:ed)?\b`, `^Failed: DID NOT`))
	crashed     = lazy.Regexp(`(?m)^(?:panic|fatal error): |panicked at |WARNING: DATA RACE`)
	logError    = lazy.Regexp(`(?m)^(?:\[ERROR\] |FAILURE: |\* What went wrong|npm (?:ERR!|error) |go: .*(?:rror|cannot|failed|not|disabled)|error(?:\[\w+\])?: |ERROR: |Traceback \(|[\w.]*Error: |.*: (?:command )?not found$|.*: No module named |Killed$)`)
)

// CategoryOf returns the kind of one of a test's failures.
func CategoryOf(test *testreport.Test, failure *testreport.Failure) Category {
	s := &subject{failure: failure}
	if test.Setup {
		s.problem = testreport.SetupFailed
	}
	return categoryOf(s)
}

func categoryOf(s *subject) Category {
	f := s.failure
	headline := f.Type + ": " + f.Message
	switch {
	case s.diagnostic != nil, s.problem != "" && syntaxError().MatchString(headline+"\n"+f.Message):
		return Compile
	case s.problem != "" && f.Type == "":
		return Run
	case assertion().MatchString(f.Type), (f.Type == "" || f.Type == "Error" || f.Type == "test failure") && assertion().MatchString(f.Message):
		return Assertion
	case timedOut().MatchString(headline):
		return Timeout
	case f.Type == "" && !crashed().MatchString(f.Message):
		return Assertion
	}
	return Exception
}

// logFailure returns the part of a log from its first error on, or nil.
func logFailure(log string) *testreport.Failure {
	const maxText, maxMessage = 32 << 10, 1000
	log = testreport.StripColours(log)
	at := logError().FindStringIndex(log)
	if at == nil {
		return nil
	}
	text := strings.ToValidUTF8(log[at[0]:min(len(log), at[0]+maxText)], "")
	return &testreport.Failure{Message: strings.ToValidUTF8(text[:min(len(text), maxMessage)], ""), Text: text}
}

// messageAndCauses returns what a failure says, without the source that runners quote:
// the type, the message, and the causes that it wraps.
func messageAndCauses(f *testreport.Failure) string {
	var text strings.Builder
	text.WriteString(f.Type + ": " + f.Message + "\n")
	for line := range strings.Lines(f.Text) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "Caused by: ") || strings.HasPrefix(line, "E   ") || strings.HasPrefix(line, "[cause]") {
			text.WriteString(line + "\n")
		}
	}
	return text.String()
}
