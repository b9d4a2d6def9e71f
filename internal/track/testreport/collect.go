package testreport

import (
	"fmt"
	"hash/maphash"
	"slices"
	"strings"

	"neuroflake/internal/base/lazy"
)

// collector gathers attempts under distinct tests.
type collector struct {
	report *Report
	seed   maphash.Seed
	// Keys are hashes, to keep a report of a million tests small in memory.
	byHash map[uint64]*Test
}

func newCollector(report *Report) collector {
	return collector{report, maphash.MakeSeed(), map[uint64]*Test{}}
}

// test returns the test with the identity of like, adding it if it is new.
func (c *collector) test(like Test) *Test {
	hash := maphash.Comparable(c.seed, [4]string{like.ID, like.Case, like.Variant, like.File})
	for ; c.byHash[hash] != nil; hash++ {
		if t := c.byHash[hash]; t.ID == like.ID && t.Case == like.Case && t.Variant == like.Variant && t.File == like.File {
			return t
		}
	}
	test := new(like)
	c.byHash[hash] = test
	c.report.Tests = append(c.report.Tests, test)
	return test
}

// parts hands out the tests of a large report while it is being read.
type parts struct {
	size int
	take func(*Report)
}

// hasPart reports whether the tests so far fill some number of parts.
func (c *collector) hasPart(times int) bool {
	return c.report.parts != nil && len(c.report.Tests) >= times*c.report.parts.size
}

func (c *collector) handOutPart() {
	r := c.report
	r.parts.take(&Report{Path: r.Path, Dialect: r.Dialect, Tests: r.Tests, Partial: true})
	r.Tests = nil
	clear(c.byHash)
}

// separateNamesakes splits each test marked Namesake, so that one test's
// failure and another's pass do not add up to a flake. Failures in a row stay
// together: they look like retries, and cannot make a flake.
func (c *collector) separateNamesakes() {
	for _, test := range slices.Clip(c.report.Tests) {
		if !test.Namesake {
			continue
		}
		var groups [][]Attempt
		for i, attempt := range test.Attempts {
			if i == 0 || !attempt.Outcome.Unsuccessful() || !test.Attempts[i-1].Outcome.Unsuccessful() {
				groups = append(groups, nil)
			}
			groups[len(groups)-1] = append(groups[len(groups)-1], attempt)
		}
		c.split(test, groups)
	}
}

// split makes a test of each group of attempts. The first keeps the name.
func (c *collector) split(test *Test, groups [][]Attempt) {
	test.Attempts, test.Namesake = groups[0], len(groups) > 1
	for i, attempts := range groups[1:] {
		namesake := new(*test)
		namesake.Case, namesake.Attempts = fmt.Sprintf("%s (%d)", test.Case, i+2), attempts
		c.report.Tests = append(c.report.Tests, namesake)
	}
}

func (r *Report) addProblem(kind ProblemKind, scope, message string) {
	r.Problems = append(r.Problems, Problem{kind, scope, Failure{Message: message, Text: message}})
}

// excerptHalf is a judgement: the start holds the error, and the end its root cause.
const excerptHalf = 32 << 10

// excerpt keeps the start and the end of a text of any length.
type excerpt struct {
	head, tail []byte
	cut        bool
}

func (e *excerpt) add(text string) {
	room := min(excerptHalf-len(e.head), len(text))
	e.head = append(e.head, text[:room]...)
	e.tail = append(e.tail, text[room:]...)
	if len(e.tail) > 2*excerptHalf {
		e.tail, e.cut = slices.Clone(e.tail[len(e.tail)-excerptHalf:]), true
	}
}

var colourCode = lazy.Regexp(`(?:\x1b|` + escapeStandIn + `|#x1B)\[[0-9;]*[A-Za-z]`)

// String returns the text without colour codes and surrounding space.
func (e *excerpt) String() string {
	gap := ""
	if e.cut {
		gap = "\n[…]\n"
	}
	return StripColours(strings.ToValidUTF8(string(e.head)+gap+string(e.tail), ""))
}

// StripColours removes a terminal's colour codes, and surrounding space.
func StripColours(text string) string {
	if strings.Contains(text, "\x1b") || strings.Contains(text, escapeStandIn) || strings.Contains(text, "#x1B") {
		text = colourCode().ReplaceAllString(text, "")
	}
	return strings.TrimSpace(text)
}
