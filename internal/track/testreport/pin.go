package testreport

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"

	"neuroflake/internal/base/lazy"
	"neuroflake/internal/project/checkout"
)

// pinnedSource is what a failure's source adds to its signature.
type pinnedSource struct {
	// statement is the assertion that failed, where the message does not tell it from others.
	statement string
	// errors is the output of a Go test without what it merely logged.
	errors string
}

// Pin reads the failure's source, so that its signature survives edits elsewhere in the file.
// testFile, named from the project's top, chooses among files of one name. Without the source nothing changes.
func (f *Failure) Pin(ctx context.Context, project *checkout.Checkout, testFile string) {
	f.pin(func(file string) []string { return readLines(project, project.Nearest(ctx, file, testFile)) })
}

func readLines(project *checkout.Checkout, file string) []string {
	return strings.Split(project.Read(file), "\n")
}

func (f *Failure) pin(linesOf func(file string) []string) {
	f.source = pinnedSource{}
	message := f.Message
	if strings.Contains(message, ".go:") {
		f.source.errors = f.goErrors(linesOf)
		message = steady(cmp.Or(f.source.errors, message))
	}
	if !bareMessage().MatchString(message) {
		return
	}
	// In Go the first place that the output names may be a line that only logs.
	failure := Failure{Text: cmp.Or(f.source.errors, f.Text)}
	if frame, found := failure.innermostOwnFrame(); found {
		f.source.statement = statementAt(linesOf(frame.File), frame.Line)
	}
}

var (
	goLogEntry = lazy.Regexp(`^ {4,}(\S+\.go):(\d+):`)
	goLogCall  = lazy.Regexp(`^\s*[\w.()]+\.Logf?\(`)
	goFailCall = lazy.Regexp(`\.(?:Errorf?|Fatalf?)\(|\b(?:assert|require)\.`)
)

// goErrors returns the entries of a Go test's log whose source is no call of Log, or "" if
// none is known to be an error. The output alone does not tell errors from the rest.
func (f *Failure) goErrors(linesOf func(file string) []string) string {
	if f.IsDataRace() {
		return ""
	}
	var kept []string
	var keeping, hasError bool
	for line := range strings.Lines(f.Text) {
		if goCrash().MatchString(line) {
			return ""
		}
		if match := goLogEntry().FindStringSubmatch(line); match != nil {
			number, _ := strconv.Atoi(match[2])
			lines := linesOf(match[1])
			call := lineAt(lines, number)
			// Log and then Fail is how Error is written.
			keeping = !goLogCall().MatchString(call) || strings.Contains(call+lineAt(lines, number+1), ".Fail")
			hasError = hasError || goFailCall().MatchString(call)
		} else if !strings.HasPrefix(line, "        ") {
			keeping = false
		}
		if keeping {
			kept = append(kept, strings.TrimSpace(line))
		}
	}
	if !hasError {
		return ""
	}
	return shorten(strings.Join(kept, "\n"), maxMessageBytes)
}

func lineAt(lines []string, number int) string {
	if number < 1 || number > len(lines) {
		return ""
	}
	return strings.TrimSpace(lines[number-1])
}

var trailingComment = lazy.Regexp(`\s+(?://|#) .*$`)

// statementAt returns the call that starts on a line, with the condition that guards it, and its
// number among equal ones in its function. It returns "" for a line that can be no assertion.
func statementAt(lines []string, number int) string {
	statement := callAt(lines, number)
	if !strings.Contains(statement, "(") && !strings.HasPrefix(statement, "assert") {
		return ""
	}
	equal := 1
	for earlier := number; earlier > 1 && !checkout.StartsFunction(lineAt(lines, earlier)); {
		earlier--
		if callAt(lines, earlier) == statement {
			equal++
		}
	}
	if equal > 1 {
		return fmt.Sprintf("%s (%d)", statement, equal)
	}
	return statement
}

func callAt(lines []string, number int) string {
	const maxLines = 12 // A judgement: enough to tell two calls apart.
	code := func(n int) string { return trailingComment().ReplaceAllString(lineAt(lines, n), "") }
	call := code(number)
	for next := number + 1; next < number+maxLines && strings.Count(call, "(") > strings.Count(call, ")"); next++ {
		call += " " + code(next)
	}
	if guard := code(number - 1); strings.HasPrefix(guard, "if ") && !strings.HasSuffix(guard, ";") && !strings.HasSuffix(guard, "}") {
		call = guard + " " + call
	}
	return strings.NewReplacer("( ", "(", " )", ")").Replace(strings.Join(strings.Fields(call), " "))
}
