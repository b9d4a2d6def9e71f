package testreport

import (
	"bufio"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"time"
)

// maxNesting is a judgement: real reports nest under ten deep.
const maxNesting = 200

// element is an opening tag. Its attributes last only until the next one.
type element xml.StartElement

func (e element) attr(name string) string {
	for _, attribute := range e.Attr {
		if attribute.Name.Local == name {
			return attribute.Value
		}
	}
	return ""
}

// xmlFormat receives a document's elements in order.
type xmlFormat interface {
	// open returns where the element's text should go, or nil to drop it.
	open(e element) *excerpt
	close(name string)
	finish()
}

func (r *Report) parseXML(text *bufio.Reader) error {
	walk := &xmlWalk{report: r}
	err := walk.read(text)
	format := walk.format
	var syntax *xml.SyntaxError
	switch isSyntax := errors.As(err, &syntax); {
	case isSyntax && strings.HasPrefix(syntax.Msg, "unexpected EOF"):
		r.addProblem(Truncated, "", fmt.Sprintf("the report is truncated: it ends inside an element, at line %d", syntax.Line))
	case err != nil:
		return err
	case format == nil:
		r.addProblem(Truncated, "", "the report is truncated: it ends before its first element")
	}
	if format != nil {
		format.finish()
	}
	return nil
}

// xmlWalk hands a document to the format that its root names. It takes nothing after its first error.
type xmlWalk struct {
	report *Report
	format xmlFormat
	// names and sinks are those of the open elements.
	names []string
	sinks []*excerpt
	err   error
}

func (w *xmlWalk) open(e element) {
	if w.format == nil {
		w.format, w.err = w.report.formatOf(e.Name.Local)
	}
	if len(w.sinks) == maxNesting {
		w.err = fmt.Errorf("elements nest deeper than the limit of %d", maxNesting)
	}
	if w.err == nil {
		w.names, w.sinks = append(w.names, e.Name.Local), append(w.sinks, w.format.open(e))
	}
}

func (w *xmlWalk) innermost() string {
	if len(w.names) == 0 {
		return ""
	}
	return w.names[len(w.names)-1]
}

func (w *xmlWalk) close() {
	w.format.close(w.innermost())
	w.names, w.sinks = w.names[:len(w.names)-1], w.sinks[:len(w.sinks)-1]
}

func (w *xmlWalk) text(text []byte) {
	if len(w.sinks) > 0 && w.sinks[len(w.sinks)-1] != nil {
		w.sinks[len(w.sinks)-1].add(string(text))
	}
}

func (w *xmlWalk) read(text *bufio.Reader) error {
	plain := plainXML{walk: w}
	plain.read(text)
	return w.readRest(text, plain.lines)
}

// readRest goes on with encoding/xml after so many lines, and first shows it the elements that are open.
func (w *xmlWalk) readRest(text io.Reader, lines int) error {
	shown := len(w.names)
	if shown > 0 {
		text = io.MultiReader(strings.NewReader("<"+strings.Join(w.names, "><")+">"), text)
	}
	decoder := xml.NewDecoder(text)
	// The text is UTF-8 by now, whatever the declaration says.
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	for w.err == nil {
		var token xml.Token
		token, w.err = decoder.Token()
		switch token := token.(type) {
		case xml.StartElement:
			if shown--; shown < 0 {
				w.open(element(token))
			}
		case xml.EndElement:
			w.close()
		case xml.CharData:
			w.text(token)
		}
	}
	if syntax, isSyntax := errors.AsType[*xml.SyntaxError](w.err); isSyntax {
		syntax.Line += lines
	} else if errors.Is(w.err, io.EOF) {
		return nil
	}
	return w.err
}

func (r *Report) formatOf(root string) (xmlFormat, error) {
	switch root {
	case "testsuites", "testsuite":
		r.Dialect = JUnit
		return &junitReader{collector: newCollector(r)}, nil
	case "testng-results":
		r.Dialect = TestNG
		return &testNGReader{collector: newCollector(r), executions: map[*Test][]*testNGExecution{}}, nil
	}
	return nil, fmt.Errorf("%w: its root element is <%s>", errOtherFormat, root)
}

// parseSeconds reads "1.5", and also "1,234.5" and "1,5" as some locales write
// them. What is no plausible duration counts as zero.
func parseSeconds(text string) time.Duration {
	if comma := strings.LastIndexByte(text, ','); comma > strings.LastIndexByte(text, '.') {
		text = strings.ReplaceAll(text[:comma], ".", "") + "." + text[comma+1:]
	}
	seconds, _ := strconv.ParseFloat(strings.ReplaceAll(strings.TrimSpace(text), ",", ""), 64)
	return fromSeconds(seconds)
}

func fromSeconds(seconds float64) time.Duration {
	const year = 365 * 24 * 3600
	if seconds > 0 && seconds < year {
		return time.Duration(math.Round(seconds * float64(time.Second)))
	}
	return 0
}

// noteStart keeps the earliest real timestamp. One without a zone is taken as UTC.
func (r *Report) noteStart(stamp string) {
	if stamp == "" {
		return
	}
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04:05 MST"} {
		if started, err := time.Parse(layout, stamp); err == nil {
			if started.Year() > 1970 && (r.Started.IsZero() || started.Before(r.Started)) {
				r.Started = started.UTC()
			}
			return
		}
	}
}
