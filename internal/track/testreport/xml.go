package testreport

import (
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

// element is an opening tag.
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

func (r *Report) parseXML(text io.Reader) error {
	decoder := xml.NewDecoder(text)
	// The text is UTF-8 by now, whatever the declaration says.
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	format, err := r.walkXML(decoder)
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

func (r *Report) walkXML(decoder *xml.Decoder) (xmlFormat, error) {
	var format xmlFormat
	var sinks []*excerpt
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return format, nil
		} else if err != nil {
			return format, err
		}
		switch token := token.(type) {
		case xml.StartElement:
			if format == nil {
				if format, err = r.formatOf(token.Name.Local); err != nil {
					return nil, err
				}
			}
			if len(sinks) == maxNesting {
				return nil, fmt.Errorf("elements nest deeper than the limit of %d", maxNesting)
			}
			sinks = append(sinks, format.open(element(token)))
		case xml.EndElement:
			sinks = sinks[:len(sinks)-1]
			format.close(token.Name.Local)
		case xml.CharData:
			if len(sinks) > 0 && sinks[len(sinks)-1] != nil {
				sinks[len(sinks)-1].add(string(token))
			}
		}
	}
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
