package triage

import (
	"strings"

	"neuroflake/internal/project/checkout"
)

func decideMissingModule(e *evidence) decision {
	m := e.missing
	imported := e.suspect(m.imported)
	switch {
	case m.lost != nil:
		return decideMissingName(e)
	case m.declared:
		return leaf(Environment, 0.9, "the module %s is a declared dependency, but is not installed", m.name)
	case len(imported) > 0 && checkout.IsTest(imported[0].file) && !e.inSource && m.local:
		return leaf(TestBug, 0.65, "the test began to ask for %s in %s, and the project has no such module", m.name, e.when(imported))
	case len(imported) > 0 && checkout.IsTest(imported[0].file):
		return leaf(TestBug, 0.55, "the test began to need %s in %s, and no manifest declares it", m.name, e.when(imported))
	case len(imported) > 0 && (m.local || e.category == Compile):
		return leaf(RealBug, 0.9, "%s began to ask for %s in %s, and there is no such module", imported[0].file, m.name, e.when(imported))
	case len(imported) > 0:
		return leaf(RealBug, 0.7, "%s changed the need for %s in %s, and no manifest declares it", imported[0].file, m.name, e.when(imported))
	case m.local || e.category == Compile:
		return leaf(RealBug, 0.6, "the module %s is missing, and may be the project's own, or one that its build generates", m.name)
	}
	return leaf(Environment, 0.8, "the module %s is not installed, and no recent change asked for it", m.name)
}

func decideMissingName(e *evidence) decision {
	m := e.missing
	switch {
	case e.inSource:
		return leaf(RealBug, 0.95, "the source file %s uses %s, which is missing or does not fit", e.site.File, m.name)
	case len(m.testFiles) >= refactoringFiles:
		return leaf(RealBug, 0.85, "%s is missing in %d test files (%s): an unfinished refactoring", m.name, len(m.testFiles), strings.Join(m.testFiles[:refactoringFiles], ", "))
	case len(m.sourceFiles) > 0:
		return leaf(RealBug, 0.85, "%s went away in %s, but the source file %s still uses it", m.name, e.when(m.lost), m.sourceFiles[0])
	case m.lost != nil:
		return decideLostName(e)
	}
	test, source := e.test(), e.suspect(e.source)
	switch {
	case len(test) > 0 && test[0].onlyAdds:
		return leaf(TestBug, 0.5, "a new test uses %s, which is either misspelt or not written yet", m.name)
	case len(test) > 0 && len(source.upTo(test.age())) == 0:
		return leaf(TestBug, 0.85, "the test changed in %s and uses %s, which no recent version of the source had", e.when(test), m.name)
	case len(source) > 0:
		return leaf(RealBug, 0.6, "%s is missing, and %s changed in %s", m.name, source[0].file, e.when(source))
	}
	return leaf(TestBug, 0.5, "the test uses %s, which is missing, and no recent change explains that", m.name)
}

// decideLostName judges a test that uses what a recent change took away.
func decideLostName(e *evidence) decision {
	m := e.missing
	where := m.lost[0].file + ", in " + e.when(m.lost)
	switch {
	case m.inTests:
		return leaf(TestBug, 0.9, "the tests' own %s went away or changed (%s)", m.name, where)
	case m.resigned:
		return leaf(TestBug, 0.75, "%s got another signature (%s), and the test still uses the old one", m.name, where)
	case m.successor != "":
		return leaf(TestBug, 0.85, "%s was renamed to %s (%s), and the test still uses the old name", m.name, m.successor, where)
	case m.deliberate:
		return leaf(TestBug, 0.75, "%s was removed on purpose (%s), and the test still uses it", m.name, where)
	}
	return leaf(TestBug, 0.55, "%s was removed (%s), and nothing shows whether that was meant", m.name, where)
}
