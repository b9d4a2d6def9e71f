package gitlabels

import (
	"regexp"
	"strings"
)

// A marker mutes a test, retries it or calls it flaky. Only flaky tests have one, so it would give the label away.
var (
	// markerStart matches an annotation, a decorator or a statement, up to its arguments.
	markerStart = regexp.MustCompile(`^[ \t]*(?:@(?:\w+\.)*(?i:flak|ignore\b|disabled|skip|quarantin|xfail|retry|retries)\w*|` +
		`(?:(?:\w+|\w+\.T\(\))\.Skip(?:f|Now)?|(?:self\.skipTest|pytest\.(?:skip|xfail))|this\.(?:skip|retries)|jest\.retryTimes|test\.(?:skip|fixme|slow))\()`)
	// mutedBlock matches the start of a script's test or group that is switched off, up to its title.
	mutedBlock = regexp.MustCompile(`^([ \t]*)(?:x(it|test|describe)|(it|test|describe|test\.describe)\.(?:skip|fixme))(\(['"\x60]|\.each\b)`)
	// markerEnd matches what may follow a marker that has its lines to itself.
	markerEnd = regexp.MustCompile(`^;?[ \t]*(?:(?://|#).*)?\n`)
)

// Unmarked returns a source without its markers. It is applied to every row alike, flaky or not.
func Unmarked(text string) string {
	var kept strings.Builder
	for text != "" {
		line, _, _ := strings.Cut(text, "\n")
		length, replacement := 0, ""
		if mutedBlock.MatchString(line) {
			length, replacement = len(line), mutedBlock.ReplaceAllString(line, "$1$2$3$4")
		} else if start := markerStart.FindString(line); start != "" {
			length = markerLength(text, len(strings.TrimSuffix(start, "(")))
			// A block in Python cannot be empty.
			if code := strings.TrimLeft(start, " \t"); strings.HasPrefix(code, "self.") || strings.HasPrefix(code, "pytest.") {
				replacement = strings.TrimSuffix(start, code) + "pass\n"
			}
		}
		if length == 0 {
			length = min(len(line)+1, len(text))
			replacement = text[:length]
		}
		kept.WriteString(replacement)
		text = text[length:]
	}
	return kept.String()
}

// maxMarkerBytes keeps the search for a closing bracket short in a broken file.
const maxMarkerBytes = 4000

// markerLength measures a marker whose name ends at some place, up to the start of the next line. It is 0 if other code follows on its line.
func markerLength(text string, at int) int {
	text = text[:min(len(text), maxMarkerBytes)]
	var quote byte
	for depth := 0; at < len(text) && (depth > 0 || text[at] == '('); at++ {
		switch c := text[at]; {
		case c == '\\':
			at++
		case quote != 0 && c == quote:
			quote = 0
		case quote != 0:
		case c == '"' || c == '\'' || c == '`':
			quote = c
		case c == '(':
			depth++
		case c == ')':
			depth--
		}
	}
	if end := markerEnd.FindString(text[min(at, len(text)):]); end != "" {
		return at + len(end)
	}
	return 0
}
