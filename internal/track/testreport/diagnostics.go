package testreport

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"neuroflake/internal/base/lazy"
)

const maxDiagnostics = 500

// Diagnostic is one error of a compiler.
type Diagnostic struct {
	Frame
	// Message includes the lines that explain the error.
	Message string
}

// diagnosticForms capture a file, a line and a message.
var diagnosticForms = sync.OnceValue(func() []*regexp.Regexp {
	return []*regexp.Regexp{
		regexp.MustCompile(`^(?:\[ERROR\] )?(\S.*\.java):\[(\d+)(?:,\d+)?\] (?:error: )?(.+)`), // Maven
		regexp.MustCompile(`^(\S.*\.\w{1,5}):(\d+)(?::\d+)?: (?:fatal )?error: (.+)`),          // javac, gcc, clang
		regexp.MustCompile(`^(?:vet: )?(\S+\.go):(\d+):\d+: (.+)`),
		regexp.MustCompile(`^(\S.*\.[cm]?[jt]sx?)[(:](\d+)[,:]\d+(?:\):| -) error (TS\d+: .+)`),
		regexp.MustCompile(`^e: (?:file://)?(\S+\.kts?):(\d+):\d+ (.+)`),
	}
})

var (
	rustError    = lazy.Regexp(`^error(?:\[E\d+\])?: (.+)`)
	rustLocation = lazy.Regexp(`^--> (\S+):(\d+):\d+`)
	explanation  = lazy.Regexp(`^(?:\[ERROR\]\s+)?((?:symbol|location|required|found|reason)\s*:.*|(?:have|want) \(.*)`)
)

// Diagnostics finds the errors of javac, Maven, Go, rustc, TypeScript, Kotlin, gcc and clang in a log.
func Diagnostics(log string) []Diagnostic {
	var found []Diagnostic
	previous := ""
	for line := range strings.Lines(StripColours(log)) {
		line = strings.TrimSpace(line)
		if match := explanation().FindStringSubmatch(line); match != nil && len(found) > 0 && len(found[len(found)-1].Message) < maxMessageBytes {
			found[len(found)-1].Message += "\n" + strings.Join(strings.Fields(match[1]), " ")
		} else if diagnostic, ok := parseDiagnostic(previous, line); ok {
			if len(found) == maxDiagnostics {
				break
			}
			found = append(found, diagnostic)
		}
		previous = line
	}
	// Maven prints every error twice.
	seen := map[Frame]bool{}
	return slices.DeleteFunc(found, func(d Diagnostic) bool {
		key := d.Frame
		key.Function, _, _ = strings.Cut(d.Message, "\nlocation")
		repeated := seen[key]
		seen[key] = true
		return repeated
	})
}

func parseDiagnostic(previous, line string) (Diagnostic, bool) {
	var match []string
	if location := rustLocation().FindStringSubmatch(line); location != nil {
		if message := rustError().FindStringSubmatch(previous); message != nil {
			match = append(location, message[1])
		}
	}
	for _, form := range diagnosticForms() {
		if match == nil && strings.Contains(line, ":") && !strings.HasPrefix(line, "[WARNING]") && !strings.HasPrefix(line, "[INFO]") {
			match = form.FindStringSubmatch(line)
		}
	}
	if match == nil {
		return Diagnostic{}, false
	}
	number, _ := strconv.Atoi(match[2])
	return Diagnostic{Frame{File: strings.ReplaceAll(match[1], `\`, "/"), Line: number}, match[3]}, true
}
