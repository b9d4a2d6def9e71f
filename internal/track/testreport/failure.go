package testreport

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"strings"

	"neuroflake/internal/base/lazy"
)

// maxMessageBytes is a judgement: enough for a diff, small enough to store with each failure.
const maxMessageBytes = 8 << 10

// maxHeadlineBytes is a judgement of what a person reads. Stored signatures depend on it.
const maxHeadlineBytes = 300

var (
	typePrefix  = lazy.Regexp(`^((?:[\w$]+\.)*[\w$]*(?:Error|Exception|Failure|Failed|Throwable|Exit))(?: \[\w+\])?(?::\s*|$)`)
	firstFrame  = lazy.Regexp(`(?m)^\s*(?:at \S.*(?:\)|:\d+)|❯ .*:\d+|stack backtrace:|note: run with .*)\s*$`)
	pytestError = lazy.Regexp(`(?m)^\s*E {3}(.*)$`)
	goFraming   = lazy.Regexp(`^(?:=== [A-Z]+ |--- (?:FAIL|PASS|SKIP): |# |FAIL\s|FAIL$|PASS$|exit status \d+$)`)
)

// NewFailure completes what a runner gave: a missing type or message is taken from the text.
func NewFailure(kind, message, text string) *Failure {
	message, text = StripColours(message), StripColours(text)
	switch {
	case strings.HasPrefix(text, "=== RUN "):
		return goFailure(text)
	case message == "collection failure":
		if lines := pytestError().FindAllStringSubmatch(text, -1); lines != nil {
			message = strings.TrimSpace(lines[len(lines)-1][1])
		}
	case message == "" || strings.HasPrefix(text, "thread '"):
		message = text
	}
	if at := firstFrame().FindStringIndex(message); at != nil {
		message = strings.TrimSpace(message[:at[0]])
	}
	if match := typePrefix().FindStringSubmatch(message); match != nil && (kind == "" || kind == match[1]) {
		kind, message = match[1], message[len(match[0]):]
	} else if kind != "" && (message == kind || strings.HasPrefix(message, kind+": ")) {
		message = strings.TrimPrefix(message[len(kind):], ": ")
	}
	return &Failure{Type: kind, Message: shorten(message, maxMessageBytes), Text: cmp.Or(text, message)}
}

// goFailure takes as the message all that a test printed, without the runner's
// framing and without stack traces. Go does not mark which lines were errors.
func goFailure(output string) *Failure {
	var kept []string
	inRace := false
	for line := range strings.Lines(output) {
		line = strings.TrimSpace(line)
		if line == "runtime stack:" || strings.HasPrefix(line, "goroutine ") && strings.HasSuffix(line, ":") && !inRace {
			break
		}
		if line == "==================" {
			inRace = !inRace
		} else if line != "" && !goFraming().MatchString(line) && (!inRace || line == "WARNING: DATA RACE") {
			kept = append(kept, line)
		}
	}
	return &Failure{Message: shorten(strings.Join(kept, "\n"), maxMessageBytes), Text: output}
}

// Headline returns the type and the message on one line of at most 300 bytes.
func (f *Failure) Headline() string {
	line := strings.Join(strings.Fields(f.Message), " ")
	if f.Type != "" && line != "" {
		line = f.Type + ": " + line
	}
	return shorten(cmp.Or(line, f.Type, "no message"), maxHeadlineBytes)
}

// shorten ends an overlong text with a hash, so that different texts stay different.
func shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	hash := sha256.Sum256([]byte(text))
	return fmt.Sprintf("%s… #%x", strings.ToValidUTF8(text[:limit-17], ""), hash[:6])
}

var raceReport = lazy.Regexp(`WARNING: DATA RACE|race detected during execution of test|WARNING: ThreadSanitizer: data race|fatal error: concurrent map `)

// IsDataRace reports whether a race detector found a race. That is a fault of the code, however seldom it shows.
func (f *Failure) IsDataRace() bool { return raceReport().MatchString(f.Text) }
