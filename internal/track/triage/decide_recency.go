package triage

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"neuroflake/internal/project/checkout"
)

// decideByRecency judges a plain failure by what changed last.
func decideByRecency(e *evidence) decision {
	source, test := e.source, e.test()
	switch {
	case len(source) == 0 && len(test) == 0:
		return decideUnchanged(e)
	case source.age() < test.age():
		return decideSourceChanged(e)
	case source.age() == test.age():
		return decideBothChanged(e)
	}
	return decideTestChanged(e)
}

func (e *evidence) raisedInSource() bool { return e.inSource && e.category != Assertion }

func decideUnchanged(e *evidence) decision {
	nothing := "neither the test nor the source that it uses changed recently"
	if e.changes == nil {
		nothing = "there is no git history to show what changed"
	}
	switch elsewhere := e.suspect(e.elsewhere); {
	case e.raisedInSource() && e.category == Exception && e.past.window == never:
		return unchangedSourceRaised.because("the source raised the error, in %s", e.site.File).because("%s", nothing)
	case len(elsewhere) > 0:
		return changedElsewhere.because("%s, but %s did, in %s", nothing, elsewhere[0].file, e.when(elsewhere))
	case e.past.window != never:
		return passedBeforeUnchanged.because("it passed before, and %s", nothing)
	}
	return nothingChanged.because("%s", nothing)
}

func decideSourceChanged(e *evidence) decision {
	changed := fmt.Sprintf("%s changed in %s, and the test has not changed since", e.source[0].file, e.when(e.source))
	switch old, now := replacedValue(e); {
	case redeclared(e) != "":
		return parametersChanged.because("%s", changed).because("the change gave %s other parameters, and the test may still pass the old ones", redeclared(e))
	case e.raisedInSource() && len(e.onPath) > 0:
		return changedSourceRaised.because("%s", changed).because("the error arose in %s, on a path through changed code", e.site.File)
	case old != "":
		return expectedValueReplaced.because("%s", changed).because("the change replaced %s, which the test expects, with %s, and that may be meant", old, now)
	case len(e.suspect(e.source)) == 0:
		return sourceChangedLongAgo.because("%s", changed).because("but that was %d commits ago", e.source.age()-1)
	case len(e.suspect(e.assertion)) > 0 && e.past.window != never:
		return assertionChangedToo.because("%s", changed).because("but the failing assertion also changed since the last pass, in %s", e.when(e.assertion))
	case e.past.window != never:
		return sourceChangedSincePass.because("%s", changed).because("it passed before that")
	}
	return sourceChanged.because("%s", changed)
}

// redeclared finds a function that the failing line calls and whose parameters
// changed, which no compiler points out in a dynamic language.
func redeclared(e *evidence) string {
	// Only the parameters count: a one-line function also has its body on that line.
	shape := func(s side, d declaration) []string {
		head := s.meaning(lineRange{d.nameLine, d.last})
		if end := slices.Index(head, ")"); end >= 0 {
			head = head[:end]
		}
		return slices.DeleteFunc(head, func(token string) bool { return strings.TrimSpace(token) == "" || isLiteral(token) })
	}
	for _, one := range e.suspect(e.source) {
		if !checkout.IsScript(one.file) && path.Ext(one.file) != ".py" {
			continue
		}
		for _, h := range one.hunks {
			old, now := h.before.declared(), h.after.declared()
			if len(old) == 0 || len(now) == 0 || old[0].name != now[0].name {
				continue
			}
			if strings.Contains(e.testLine, old[0].name+"(") && !slices.Equal(shape(h.before, old[0]), shape(h.after, now[0])) {
				return old[0].name
			}
		}
	}
	return ""
}

// replacedValue finds a literal that the test expects and the source just
// traded for the one that the failure shows.
func replacedValue(e *evidence) (old, now string) {
	for _, one := range e.suspect(e.source) {
		for _, h := range one.hunks {
			before, after := h.before.code(), h.after.code()
			for i := range before {
				if len(before) == len(after) && before[i] != after[i] && appears(before[i], e.testLine+e.failure.Message) && appears(after[i], e.failure.Message) {
					return before[i], after[i]
				}
			}
		}
	}
	return "", ""
}

// appears reports whether a token is a literal that stands in a text. A single digit stands in too many.
func appears(token, text string) bool {
	value := strings.Trim(token, "\"'`")
	if len(value) < 2 || !isLiteral(token) {
		return false
	}
	return value != token && strings.Contains(text, value) || slices.Contains(quotedOrNumber().FindAllString(text, -1), value)
}

func decideBothChanged(e *evidence) decision {
	both := "both the test and " + e.source[0].file + " changed in " + e.when(e.source)
	switch {
	case e.raisedInSource() && len(e.onPath) > 0:
		return bothChangedSourceRaised.because("%s", both).because("the error arose in %s, on a path through changed code", e.site.File)
	case e.testLine != "" && e.body.age() > e.source.age():
		return onlyFixturesChangedToo.because("%s", both).because("but the test's own lines, and the failing assertion, did not")
	}
	return bothChanged.because("%s", both)
}

func decideTestChanged(e *evidence) decision {
	test := e.test()
	changed := "the test changed in " + e.when(test)
	if e.assertion.age() == test.age() {
		changed = "the failing assertion changed in " + e.when(test)
	}
	switch source := e.suspect(e.source); {
	case len(source) > 0 && (e.past.window != never || !slices.ContainsFunc(test, func(one edit) bool { return one.age == source.age() })):
		return sourceChangedJustBefore.because("%s", changed).because("but %s changed shortly before, in %s, and no pass is known in between", source[0].file, e.when(source))
	case len(e.suspect(test)) == 0:
		return testChangedLongAgo.because("%s, which was %d commits ago", changed, test.age()-1)
	case test[0].onlyAdds:
		return newCheck.because("%s, and the check is new: it may be wrong, or have found a bug", changed)
	case e.raisedInSource():
		return testChangedSourceRaised.because("%s", changed).because("but the source raised the error, in %s", e.site.File)
	case len(e.elsewhere.upTo(test.age())) > 0:
		return testAndElsewhereChanged.because("%s", changed).because("but %s changed too, and the test may reach it indirectly", e.elsewhere[0].file)
	case e.assertion.age() == test.age():
		return assertionChanged.because("%s, and the source that it uses did not", changed)
	}
	return testChanged.because("%s, and the source that it uses did not", changed)
}
