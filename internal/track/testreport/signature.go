package testreport

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"neuroflake/internal/base/lazy"
)

type mask struct {
	pattern     *regexp.Regexp
	replacement string
}

// masks hide what differs between two occurrences of one failure. Other numbers
// stay: an expected value is often all that tells two assertions apart.
// Stored signatures depend on them: a new mask belongs in loosen, which applies to those too.
var masks = sync.OnceValue(func() []mask {
	var list []mask
	for _, pair := range [][2]string{
		{`\b[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}\b`, "<id>"},
		{`\b\d{4}[-/]\d\d[-/]\d\d[T ]\d\d:\d\d(?::\d\d(?:[.,]\d+)?)?(?:Z|[+-]\d\d:?\d\d)?|\b\d\d:\d\d:\d\d(?:\.\d+)?`, "<time>"},
		{`(?:/private)?(?:/tmp|/var/folders|\b[A-Z]:\\\S*\\Temp)[/\\][^\s'":,)\]>]+`, "<temp>"},
		{`(?:[\w.@~-]*[/\\])*([\w$.-]+\.(?:go|rs|py|java|kt|[cm]?[jt]sx?))(?::\d+){1,2}`, "$1"},
		{`\b0x[0-9a-fA-F]{5,}\b`, "<address>"},
		{`([\w;\]])@[0-9a-f]{5,8}\b`, "$1@<hash>"},
		{`(localhost|\d+\.\d+\.\d+\.\d+|::1\]?|::\]?|tcp ):\d+`, "$1:<port>"},
		{`(?i)\b(port|pid|goroutine|thread|worker|pool|seed)([ :=#-]+)\d+`, "$1$2<n>"},
		{`(thread '[^']*') \(\d+\)`, "$1"},
		{`(?i)\b(?:\d+h)?(?:\d+m)?\d+(?:[.,]\d+)? ?(?:ns|[uµ]s|ms|s|secs?|millis|(?:nano|micro|milli)?seconds?)\b`, "<duration>"},
		{`\b\d{9,}\b`, "<n>"},
	} {
		list = append(list, mask{regexp.MustCompile(pair[0]), pair[1]})
	}
	return list
})

var (
	causedBy = lazy.Regexp(`(?m)^\s*Caused by: (.*)$`)
	// bareMessage says nothing about which assertion failed.
	bareMessage = lazy.Regexp(`(?i)^(?:[\W_]|\S+\.go:?|Test: \S+|error|trace|should|nil|fail(?:ed)?|expect(?:ed|ing)?|received|but|was|found|not|null|true|false|value|to|be|assert|tobe\w*|object|is|equality)*$`)
)

var (
	actualValue = lazy.Regexp(`(?i)\b(?:but was|but found|got|received|actual|left)[:= ]*[<\[]?(\d+(?:\.\d+)?)|\b(?:assert|expected) (\d+(?:\.\d+)?) (?:==|<=?|>=?|to) `)
	anyNumber   = lazy.Regexp(`\b\d+(?:\.\d+)?`)
)

// maskNearMisses hides an actual value that is of the size of a large expected
// one, such as the count after a race. Small values and status codes are kinds of their own.
func maskNearMisses(message string) string {
	// Both numbers are judgements. Stored signatures depend on them.
	const minExpected, maxRatio = 20, 4
	at := actualValue().FindStringSubmatchIndex(message)
	if at == nil {
		return message
	}
	start, end := max(at[2], at[4]), max(at[3], at[5])
	actual, _ := strconv.ParseFloat(message[start:end], 64)
	masked := message[:start] + "<n>" + message[end:]
	for _, digits := range anyNumber().FindAllString(masked, -1) {
		expected, _ := strconv.ParseFloat(digits, 64)
		isStatus := slices.Contains([]float64{200, 201, 202, 204, 301, 302, 400, 401, 403, 404}, expected)
		if expected >= minExpected && actual*maxRatio >= expected && actual <= expected*maxRatio && !isStatus {
			// pytest repeats the value where it explains the expression.
			return strings.ReplaceAll(masked, "where "+message[start:end]+" =", "where <n> =")
		}
	}
	return message
}

// Signature names the kind of a failure, and is equal for its repetitions. It holds the
// exception's type, the message without its passing details, the root cause and the function that
// failed. When the message would fit any assertion it also holds the statement, if the failure was
// pinned to its source, or else the line.
func (f *Failure) Signature() string { return f.signatureAt(f.source) }

func (f *Failure) signatureAt(source pinnedSource) string {
	message := steady(withoutOrderDetails(cmp.Or(source.errors, f.Message)))
	return f.compose(loosen(message), source.statement)
}

// Matches reports whether one of some stored signatures stands for the failure. Histories and
// quarantine files also hold signatures that were made without the source, or by release 1.0.0.
func (f *Failure) Matches(stored []string) bool {
	for _, form := range []string{f.Signature(), f.signatureAt(pinnedSource{}), f.compose(steady(f.Message), "")} {
		if slices.ContainsFunc(stored, func(signature string) bool { return SameSignature(signature, form) }) {
			return true
		}
	}
	return false
}

// SameSignature reports whether two stored signatures stand for one kind of failure.
func SameSignature(a, b string) bool { return a == b || loosen(a) == loosen(b) }

// compose must keep its form without a statement, for that is what release 1.0.0 stored.
func (f *Failure) compose(message, statement string) string {
	if f.Inherited {
		return "a subtest failed"
	}
	signature := strings.TrimSuffix(strings.TrimPrefix(f.Type+": "+message, ": "), ": ")
	if causes := causedBy().FindAllStringSubmatch(f.Text, -1); causes != nil {
		signature += " caused by " + steady(causes[len(causes)-1][1])
	}
	frame, found := f.innermostOwnFrame()
	switch isBare := found && bareMessage().MatchString(message); {
	case isBare && statement != "":
		signature += " in " + cmp.Or(frame.steadyFunction(), path.Base(frame.File)) + " at " + statement
	case isBare:
		signature += " at " + frame.place()
	case frame.Function != "":
		signature += " in " + frame.steadyFunction()
	}
	return shorten(cmp.Or(strings.TrimSpace(signature), "no message"), maxHeadlineBytes)
}

func (f *Failure) innermostOwnFrame() (Frame, bool) {
	for _, frame := range f.framesUntil(func(frame Frame) bool { return !frame.Library }) {
		if !frame.Library {
			return frame, true
		}
	}
	return Frame{}, false
}

// steady masks a message, and drops the lines that then repeat.
func steady(message string) string {
	for _, m := range masks() {
		message = m.pattern.ReplaceAllString(message, m.replacement)
	}
	message = maskNearMisses(message)
	var lines []string
	seen := map[string]bool{"": true}
	for line := range strings.Lines(message) {
		if line = strings.Join(strings.Fields(line), " "); !seen[line] {
			seen[line] = true
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, " ")
}
