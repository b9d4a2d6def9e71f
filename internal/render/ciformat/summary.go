package ciformat

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"path"
	"strings"

	"neuroflake/internal/base/plaintext"
	"neuroflake/internal/core"
)

// Summary is a result that is made of tests, in groups such as failed and excused.
type Summary struct {
	Title, Headline string
	// ReasonTitle heads the column of reasons, unless "Why" does.
	ReasonTitle string
	Groups      []Group
	Notes       []string
}

// Group is some items with one meaning.
type Group struct {
	Title string
	Items []Item
}

// Item is a test, or a failure outside any test.
type Item struct {
	// ID is empty, or no test's id, for a failure outside the tests. Name is the ID with all that tells it from others.
	ID, Name string
	// Place has the failure's own message.
	Place
	// Raw is the runner's own text, if it is wanted.
	Raw string
	// Blocks marks a failure, and Passes a test with nothing to remark. Any other item is a warning.
	Blocks, Passes bool
	// Reason says why it is in its group.
	Reason string
}

// Where returns the place as file:line.
func (p Place) Where() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d", p.File, p.Line)
}

// Sentence returns the message after its place. Go's messages begin with the place already.
func (p Place) Sentence() string {
	if p.Line == 0 {
		return joined(": ", p.File, p.Message)
	}
	return p.Where() + ": " + strings.TrimPrefix(p.Message, path.Base(p.Where())+": ")
}

// SummaryFormats lists the formats of Summary.Write.
func SummaryFormats() []string { return []string{"markdown", "github", "junit"} }

// Write writes one of SummaryFormats.
func (s *Summary) Write(w io.Writer, format string) error {
	switch format {
	case "github":
		return s.annotations().WriteAnnotations(w)
	case "junit":
		return WriteJUnit(w, s.Title, s.Cases())
	}
	return s.writeMarkdown(w)
}

const (
	// maxCommentBytes leaves room under the 65,536 characters of a comment on a pull request.
	maxCommentBytes = 55_000
	// These are judgements, so that one long group does not crowd out the others.
	maxRows, maxNotes = 50, 10
)

func (s *Summary) writeMarkdown(out io.Writer) error {
	w := &bytes.Buffer{}
	fmt.Fprintf(w, "## %s\n\n%s\n", s.Title, MarkdownCell(s.Headline))
	for _, note := range s.Notes[:min(len(s.Notes), maxNotes)] {
		fmt.Fprintf(w, "\n> %s\n", MarkdownCell(note))
	}
	for _, group := range s.Groups {
		if len(group.Items) == 0 {
			continue
		}
		fmt.Fprintf(w, "\n### %s (%s)\n\n", group.Title, plaintext.Number(len(group.Items)))
		isList := group.Items[0].Name == ""
		if !isList {
			fmt.Fprintf(w, "| Test | Failure | %s |\n|---|---|---|\n", cmp.Or(s.ReasonTitle, "Why"))
		}
		for i, item := range group.Items {
			if i == maxRows || w.Len() > maxCommentBytes {
				fmt.Fprintf(w, "\nAnd %s more, which the JSON has.\n", plaintext.Number(len(group.Items)-i))
				break
			} else if isList {
				fmt.Fprintf(w, "- %s\n", MarkdownCell(joined(": ", item.Sentence(), item.Reason)))
			} else {
				fmt.Fprintf(w, "| %s | %s | %s |\n", MarkdownCell(item.Name), MarkdownCell(item.Sentence()), MarkdownCell(item.Reason))
			}
		}
	}
	_, err := w.WriteTo(out)
	return err
}

// joined leaves out the parts that are empty.
func joined(separator string, parts ...string) string {
	var kept []string
	for _, part := range parts {
		if part != "" {
			kept = append(kept, part)
		}
	}
	return strings.Join(kept, separator)
}

func (s *Summary) annotations() *Report {
	report := &Report{Headline: s.Headline}
	for _, group := range s.Groups {
		for _, item := range group.Items {
			if item.Passes {
				continue
			}
			at := item.Place
			at.Message = joined("\n", item.Message, item.Reason)
			report.Findings = append(report.Findings, Finding{Place: at, Title: joined(": ", group.Title, item.Name), Proven: item.Blocks})
		}
	}
	for _, note := range s.Notes {
		report.Notices = append(report.Notices, Place{Message: note})
	}
	return report
}

// Cases returns a case for each item: a warning becomes a skip with its reason.
func (s *Summary) Cases() (cases []Case) {
	for _, group := range s.Groups {
		for _, item := range group.Items {
			c := item.asCase(group.Title)
			if c.Outcome = core.Skipped; item.Blocks {
				c.Outcome = core.Failed
			} else if item.Passes {
				c.Outcome = core.Passed
			}
			cases = append(cases, c)
		}
	}
	return cases
}

// asCase returns the item, of a group with a title, without an outcome.
func (i Item) asCase(title string) Case {
	c := Case{Class: "neuroflake", Name: cmp.Or(i.Name, plaintext.Clip(joined(": ", i.Sentence(), i.Reason), maxCellRunes)), File: i.File, Line: i.Line,
		Message: joined(": ", title, i.Reason), Text: cmp.Or(i.Raw, i.Message)}
	if core.IsID(i.ID) {
		c.Class, c.Name = core.SplitID(i.Name)
	}
	return c
}
