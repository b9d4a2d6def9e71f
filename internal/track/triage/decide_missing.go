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
		return declaredModuleNotInstalled.because("the module %s is a declared dependency, but is not installed", m.name)
	case len(imported) > 0 && checkout.IsTest(imported[0].file) && !e.inSource && m.local:
		return testAsksForOwnModule.because("the test began to ask for %s in %s, and the project has no such module", m.name, e.when(imported))
	case len(imported) > 0 && checkout.IsTest(imported[0].file):
		return testAsksForUndeclaredModule.because("the test began to need %s in %s, and no manifest declares it", m.name, e.when(imported))
	case len(imported) > 0 && (m.local || e.category == Compile):
		return sourceAsksForOwnModule.because("%s began to ask for %s in %s, and there is no such module", imported[0].file, m.name, e.when(imported))
	case len(imported) > 0:
		return sourceAsksForUndeclaredModule.because("%s changed the need for %s in %s, and no manifest declares it", imported[0].file, m.name, e.when(imported))
	case m.local || e.category == Compile:
		return ownModuleMissing.because("the module %s is missing, and may be the project's own, or one that its build generates", m.name)
	}
	return moduleNotInstalled.because("the module %s is not installed, and no recent change asked for it", m.name)
}

func decideMissingName(e *evidence) decision {
	m := e.missing
	switch {
	case e.inSource:
		return sourceUsesMissingName.because("the source file %s uses %s, which is missing or does not fit", e.site.File, m.name)
	case len(m.testFiles) >= refactoringFiles:
		return unfinishedRefactoring.because("%s is missing in %d test files (%s): an unfinished refactoring", m.name, len(m.testFiles), strings.Join(m.testFiles[:refactoringFiles], ", "))
	case len(m.sourceFiles) > 0:
		return sourceStillUsesLostName.because("%s went away in %s, but the source file %s still uses it", m.name, e.when(m.lost), m.sourceFiles[0])
	case m.lost != nil:
		return decideLostName(e)
	}
	test, source := e.test(), e.suspect(e.source)
	switch {
	case len(test) > 0 && test[0].onlyAdds:
		return newTestUsesMissingName.because("a new test uses %s, which is either misspelt or not written yet", m.name)
	case len(test) > 0 && len(source.upTo(test.age())) == 0:
		return testMistypesName.because("the test changed in %s and uses %s, which no recent version of the source had", e.when(test), m.name)
	case len(source) > 0:
		return missingNameAfterSourceChange.because("%s is missing, and %s changed in %s", m.name, source[0].file, e.when(source))
	}
	return unexplainedMissingName.because("the test uses %s, which is missing, and no recent change explains that", m.name)
}

// decideLostName judges a test that uses what a recent change took away.
func decideLostName(e *evidence) decision {
	m := e.missing
	where := m.lost[0].file + ", in " + e.when(m.lost)
	switch {
	case m.inTests:
		return testHelperLost.because("the tests' own %s went away or changed (%s)", m.name, where)
	case m.hasNewSignature:
		return signatureChanged.because("%s got another signature (%s), and the test still uses the old one", m.name, where)
	case m.successor != "":
		return nameRenamed.because("%s was renamed to %s (%s), and the test still uses the old name", m.name, m.successor, where)
	case m.deliberate:
		return nameRemovedOnPurpose.because("%s was removed on purpose (%s), and the test still uses it", m.name, where)
	}
	return nameRemoved.because("%s was removed (%s), and nothing shows whether that was meant", m.name, where)
}
