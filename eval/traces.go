package eval

import (
	"bytes"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"neuroflake/features"
	"neuroflake/internal/lang"
	"neuroflake/internal/lang/languages"
)

// The kinds of trace.
const (
	layoutTrace   = "layout"
	metadataTrace = "metadata"
	parseTrace    = "parse-failures"
)

// idBins is a judgement: fine enough to show labels that come in blocks of ids.
const idBins = 32

// trace is a mark of how a row was collected, which says nothing about what its test does.
type trace struct {
	kind, name string
	value      func(*appearance) string
}

// appearance is what a row looks like.
type appearance struct {
	*Sample
	text        string // The method as written.
	header      lang.Header
	comments    bool
	syntaxError bool
	idGroup     string
}

func traces() []trace {
	flag := func(kind, name string, holds func(*appearance) bool) trace {
		return trace{kind, name, func(a *appearance) string { return strconv.FormatBool(holds(a)) }}
	}
	pattern := func(name, expression string) trace {
		compiled := regexp.MustCompile(expression)
		return flag(layoutTrace, name, func(a *appearance) bool { return compiled.MatchString(a.text) })
	}
	hash := regexp.MustCompile(`^[0-9a-f]{7,}\b`)
	return []trace{
		flag(layoutTrace, "final line break", func(a *appearance) bool { return bytes.HasSuffix(a.Source, []byte("\n")) }),
		flag(layoutTrace, "carriage returns", func(a *appearance) bool { return a.CarriageReturns }),
		flag(layoutTrace, "comments", func(a *appearance) bool { return a.comments }),
		flag(layoutTrace, "tabs", func(a *appearance) bool { return strings.Contains(a.text, "\t") }),
		flag(layoutTrace, "all on one line", func(a *appearance) bool { return strings.Count(strings.TrimSpace(a.text), "\n") < 2 }),
		pattern("leading space", `^\s`),
		pattern("trailing spaces", ` (\n|$)`),
		pattern("blank lines", `\n[ \t]*\n`),
		pattern("indented last line", `\n[ \t]+\}\s*$`),

		{metadataTrace, "id", func(a *appearance) string { return a.idGroup }},
		flag(metadataTrace, "commit hash in the name", func(a *appearance) bool { return hash.MatchString(a.Name) }),
		flag(metadataTrace, "class in the name", func(a *appearance) bool { return strings.ContainsAny(a.Name, ".#") }),
		flag(metadataTrace, "class context", func(a *appearance) bool { return a.Test.Context != features.MethodContext }),
		{metadataTrace, "annotations", func(a *appearance) string { return strconv.Itoa(min(2, a.header.Annotations)) }},
		flag(metadataTrace, "public modifier", func(a *appearance) bool { return a.header.Public }),

		flag(parseTrace, "syntax error", func(a *appearance) bool { return a.syntaxError || a.failure != nil }),
	}
}

func lookAt(s *Sample, ids []float64) *appearance {
	a := &appearance{Sample: s, text: methodText(s)}
	a.header = languages.For(s.Path).Header(a.text)
	if id, err := strconv.ParseFloat(s.ID, 64); err == nil {
		rank, _ := slices.BinarySearch(ids, id)
		// Each bin needs enough rows to be learned from.
		a.idGroup = strconv.Itoa(rank * min(idBins, 2+len(ids)/20) / len(ids))
	} else {
		a.idGroup = strings.TrimRightFunc(s.ID, unicode.IsDigit)
	}
	a.comments, a.syntaxError = parseTraces(s.Path, []byte(a.text))
	if a.syntaxError && len(a.text) < len(s.Source) {
		// The method may share a line with its neighbours, and be sound in its file.
		_, a.syntaxError = parseTraces(s.Path, s.Source)
	}
	return a
}

func parseTraces(path string, source []byte) (comments, syntaxError bool) {
	file, err := languages.For(path).Parse(path, source)
	if err != nil {
		return false, true
	}
	defer file.Release()
	return len(file.Comments) > 0, file.ErrorLine > 0
}

// methodText returns a bare method whole, and otherwise the lines of the method within its file.
func methodText(s *Sample) string {
	body := s.Test.Body
	if s.Test.Context == features.MethodContext {
		return string(s.Source)
	}
	if body.File != s.Path {
		return ""
	}
	var text strings.Builder
	number := 0
	for line := range bytes.Lines(s.Source) {
		number++
		if number > body.EndLine {
			break
		}
		if number >= body.Line {
			text.Write(line)
		}
	}
	return text.String()
}

func sortedIDs(samples []*Sample) []float64 {
	var ids []float64
	for _, s := range samples {
		if id, err := strconv.ParseFloat(s.ID, 64); err == nil {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return ids
}
