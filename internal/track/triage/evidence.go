package triage

import (
	"slices"
	"strings"

	"neuroflake/internal/base/lazy"
	"neuroflake/internal/core"
	"neuroflake/internal/project/checkout"
	"neuroflake/internal/track/history"
	"neuroflake/internal/track/testreport"
)

// evidence holds the seven inputs of the decision tree, for one failure.
type evidence struct {
	*subject
	declared checkout.Declaration
	// site is the innermost place in the project, and inSource says that it is outside the tests.
	site     testreport.Frame
	inSource bool
	// onlyInTests is true when the failure names places in the project, all of them in its tests.
	onlyInTests bool
	// testLine is the text of the test's statement that failed.
	testLine string
	// changes is nil when git has nothing to say.
	changes []*change

	// 1. The runner's category.
	category Category
	// 2. Edits since the test last passed, or else in the recent past.
	reachEdits
	body, fixtures edits
	// onPath holds the edits to the source functions that the failure's trace names.
	onPath edits
	// 3. Edits to the failing assertion.
	assertion edits
	// 4. A name that the message misses.
	missing missingName
	// 5. A symptom of the environment.
	symptom *symptom
	// 6. The runner's exit code, or 0.
	exitCode int
	// 7. Intermittency.
	past past
}

var mentionedFile = lazy.Regexp(`[\w./\\@-]+\.(?:py|[cm]?[jt]sx?)\b`)

func (c *code) gather(s *subject, record *history.Record, origin checkout.Origin, exitCode int) *evidence {
	e := &evidence{subject: s, category: categoryOf(s), exitCode: exitCode, changes: c.changes}
	if core.IsID(s.key.ID) {
		e.declared = c.project.Declaration(c.ctx, s.key.ID, checkout.Place{Module: s.key.Module, File: s.file})
	}
	frames := c.place(e)
	e.onlyInTests = len(frames) > 0 && !slices.ContainsFunc(frames, func(f testreport.Frame) bool { return !c.inTests(f.File, f.Line) })
	inTest := c.testFrame(e, frames)
	e.past = c.readPast(e, record, origin)
	c.measureEdits(e, frames, inTest)
	text := messageAndCauses(s.failure)
	e.missing = c.findMissing(e, text)
	// A test that quotes the symptom is about it.
	if symptom, words := findSymptom(text); symptom != nil && !c.quotes(e, words) {
		e.symptom = symptom
	}
	return e
}

// place sets the failure's site, and returns its frames within the project.
func (c *code) place(e *evidence) []testreport.Frame {
	named := e.failure.Frames()
	if e.diagnostic != nil {
		named = []testreport.Frame{e.diagnostic.Frame}
	} else if e.category == Compile {
		named = append(syntaxErrorFrames(e.failure), named...)
	}
	var frames []testreport.Frame
	for _, frame := range named {
		if located, ok := c.locate(frame, e.declared.File); ok {
			frames = append(frames, located)
		}
	}
	if len(frames) > 0 {
		e.site = frames[0]
	} else if e.diagnostic != nil {
		e.site = e.diagnostic.Frame
	}
	e.inSource = e.site.File != "" && !c.inTests(e.site.File, e.site.Line)
	if e.site.File == "" {
		e.site.File, e.site.Line = e.declared.File, e.declared.Line
	}
	return frames
}

// syntaxErrorFrames finds the script that Jest names in the message, and not in a frame.
func syntaxErrorFrames(f *testreport.Failure) []testreport.Frame {
	_, rest, _ := strings.Cut(f.Type+": "+f.Message, "SyntaxError: ")
	if at := mentionedFile().FindStringIndex(rest); at != nil && at[0] == 0 && !checkout.IsInstalled(rest[:at[1]]) {
		return []testreport.Frame{{File: strings.ReplaceAll(rest[:at[1]], `\`, "/")}}
	}
	return nil
}

// testFrame returns the place in the tests from which the failure arose.
func (c *code) testFrame(e *evidence, frames []testreport.Frame) testreport.Frame {
	if d := e.declared; d.Line > 0 {
		block := c.source(d.File).enclosing(d.Line)
		if i := slices.IndexFunc(frames, func(f testreport.Frame) bool { return f.File == d.File && block.has(f.Line) }); i >= 0 {
			return frames[i]
		}
	}
	if i := slices.IndexFunc(frames, func(f testreport.Frame) bool { return c.inTests(f.File, f.Line) }); i >= 0 {
		if e.declared.File == "" {
			e.declared.File = frames[i].File
		}
		return frames[i]
	}
	return testreport.Frame{}
}

func (c *code) measureEdits(e *evidence, frames []testreport.Frame, inTest testreport.Frame) {
	window, file := e.past.window, e.declared.File
	around := c.recentEditsAround(file)
	e.reachEdits = reachEdits{around.source.upTo(window), around.helpers.upTo(window), around.elsewhere.upTo(window)}
	if s := c.source(inTest.File); inTest.Line > 0 && inTest.Line <= len(s.lines) {
		statement := s.statementAt(inTest.Line)
		e.testLine = s.text(statement)
		e.assertion = c.lineEdits(inTest.File, statement.has).upTo(window)
		e.body = c.lineEdits(inTest.File, s.enclosing(inTest.Line).has).upTo(window)
	}
	switch {
	case e.declared.Line > 0:
		e.body = merged(e.body, c.lineEdits(file, c.source(file).enclosing(e.declared.Line).has).upTo(window))
		e.fixtures = merged(c.fixtureEdits(file).upTo(window), e.helpers)
	case file != "":
		// Without a test to look at, any part of the file may be to blame.
		e.fixtures = merged(c.lineEdits(file, func(line int) bool { return c.inTests(file, line) }).upTo(window), e.helpers)
	}
	const maxFramesFollowed = 12
	for _, frame := range frames[:min(len(frames), maxFramesFollowed)] {
		if !c.inTests(frame.File, frame.Line) && frame.Line > 0 {
			e.onPath = merged(e.onPath, c.lineEdits(frame.File, c.source(frame.File).enclosing(frame.Line).has).upTo(window))
		}
	}
	e.source = merged(e.source, e.onPath)
}

func (c *code) recentEditsAround(testFile string) reachEdits {
	r := c.reachOf(testFile)
	if r.edits == nil {
		r.edits = new(c.editsAround(testFile, c.changes))
	}
	return *r.edits
}

func (c *code) quotes(e *evidence, words string) bool {
	text := e.testLine
	if d := e.declared; d.Line > 0 {
		s := c.source(d.File)
		text += s.text(s.enclosing(d.Line))
	}
	return strings.Contains(strings.ToLower(text), strings.ToLower(words))
}

// test returns all edits on the test's side.
func (e *evidence) test() edits { return merged(e.assertion, e.body, e.fixtures) }

// when names the change that made an edit.
func (e *evidence) when(list edits) string { return e.changes[list.age()].String() }
