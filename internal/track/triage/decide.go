package triage

import (
	"fmt"
	"slices"

	"neuroflake/internal/base/lazy"
	"neuroflake/internal/project/checkout"
	"neuroflake/internal/track/testreport"
)

// These limits are judgements.
const (
	// freshAge is how old a change can be and still be suspect, when no pass is known.
	freshAge = 5
	// refactoringFiles is how many test files with one missing name show an unfinished refactoring.
	refactoringFiles = 3
	// A run of passes shows that a flake is new if its chance is under significantChance, and may be luck above luckyChance.
	significantChance, luckyChance = 0.05, 0.25
)

// decide is the root of the tree. The first branch that applies gives the answer.
func decide(e *evidence) decision {
	switch {
	case e.failure.IsDataRace():
		return decideRace(e)
	case e.problem == testreport.BuildFailed && unresolvedDependency().MatchString(e.failure.Message):
		return decideUnresolved(e)
	case e.past.provenIntermittent:
		return decideIntermittent(e).asFlaky()
	case e.missing.isModule:
		return decideMissingModule(e)
	case e.missing.name != "":
		return decideMissingName(e)
	case e.symptom != nil:
		return decideSymptom(e)
	case e.category == Compile:
		return decideCompile(e)
	case e.past.knownFlake:
		return decideKnownFlake(e)
	case e.category != Assertion && e.category != Exception && (exitMeaning(e.exitCode) != "" || isCrashCode(e.exitCode)):
		return decideExitCode(e)
	case e.category == Run && e.declared.File == "" && !e.inSource:
		return unexplainedRun.because("the run failed outside any test (%s), and nothing shows why", e.problem)
	}
	return decideByRecency(e)
}

// suspect returns the edits that may not have been tested yet.
func (e *evidence) suspect(list edits) edits {
	if e.past.window != never {
		return list
	}
	return list.upTo(freshAge)
}

// decideRace never says environment: a retry that passes only missed the race.
func decideRace(e *evidence) decision {
	d := raceInSource.because("the race detector found a data race, which is a bug however seldom it shows")
	if e.onlyInTests {
		d = raceInTests.because("the race detector found a data race, and every access that it names is in the tests")
	}
	d.flaky = e.past.provenIntermittent || e.past.knownFlake
	return d
}

func decideIntermittent(e *evidence) decision {
	const proof = "it passed and failed on the same code"
	if d, began := decideOnset(e); began {
		return d.because(proof)
	}
	d := provenFlake.because("a flake: " + proof)
	if e.symptom != nil {
		return d.because("the message shows that %s", e.symptom.what)
	}
	// Without earlier runs, a race that the latest change brought looks like any old flake.
	if o := e.past.onset; o.justNow && o.cleanRuns == 0 && e.source.age() <= 1 {
		return flakeAfterFreshChange.because(proof).because("but %s changed in %s, and no earlier run shows that it flaked before", e.source[0].file, e.when(e.source))
	}
	return d
}

// decideOnset applies when the intermittency began with a change to the source.
func decideOnset(e *evidence) (d decision, applies bool) {
	o := e.past.onset
	began := fmt.Sprintf("it passed %d runs in a row, and has failed at times since %s", o.cleanRuns, o.where)
	switch {
	case o.cleanRuns == 0 || e.symptom != nil && len(causeOfSymptom(e)) == 0:
		return d, false
	case o.unknown && o.chance < significantChance && !o.justNow:
		return onsetUnknown.because("%s, but git cannot show what changed then", began), true
	case o.sourceFile == "":
		return d, false
	case o.testChanged:
		return onsetWithBothChanged.because("%s, when both the test and %s changed", began, o.sourceFile), true
	case o.chance > luckyChance:
		return onsetAfterFewPasses.because("%s, when %s changed; so few passes may have been luck", began, o.sourceFile), true
	}
	return onsetWithSourceChange.because("%s, when %s changed", began, o.sourceFile), true
}

func decideKnownFlake(e *evidence) decision {
	if d, began := decideOnset(e); began {
		return d.asFlaky()
	}
	known := fmt.Sprintf("a known flake: it failed in this way before, at a rate of %s", e.past.stats.Rate())
	if source := e.suspect(e.source); len(source) > 0 {
		return knownFlakeSourceChanged.because("%s", known).because("but %s changed in %s, and it has not passed since", source[0].file, e.when(source)).asFlaky()
	}
	if test := e.suspect(e.test()); len(test) > 0 {
		return knownFlakeTestChanged.because("%s", known).because("but the test changed in %s, and it has not passed since", e.when(test)).asFlaky()
	}
	return knownFlakeUnchanged.because("%s", known).asFlaky()
}

// causeOfSymptom returns the recent edits that could have brought the symptom about.
func causeOfSymptom(e *evidence) edits {
	return merged(e.onTopic(e.source), e.onTopic(e.test()), e.suspect(e.onPath))
}

// onTopic returns the suspect edits that touch code of the kind that the symptom is about.
func (e *evidence) onTopic(list edits) edits {
	return slices.DeleteFunc(slices.Clone(e.suspect(list)), func(one edit) bool {
		return !checkout.IsManifest(one.file) && !slices.ContainsFunc(one.hunks, func(h hunk) bool {
			return slices.ContainsFunc(h.removed, e.symptom.topic.MatchString) || slices.ContainsFunc(h.added, e.symptom.topic.MatchString)
		})
	})
}

func decideSymptom(e *evidence) decision {
	shows := "the message shows that " + e.symptom.what
	causes := causeOfSymptom(e)
	switch {
	case len(causes) == 0 && e.changes == nil:
		return symptomWithoutGit.because("%s", shows)
	case len(causes) == 0:
		return symptomAlone.because("%s", shows).because("no recent change bears on that")
	case len(e.test()) > 0 && e.test().age() == causes.age() && e.source.age() != causes.age():
		return symptomFromTest.because("%s", shows).because("but the test changed in a way that can cause that, in %s", e.when(causes))
	case len(e.onTopic(e.onPath)) > 0:
		return symptomFromFailingFunction.because("%s", shows).because("but the very function that failed changed in a way that can cause that, in %s", e.when(e.onTopic(e.onPath)))
	}
	return symptomFromSource.because("%s", shows).because("but %s changed in a way that can cause that, in %s", causes[0].file, e.when(causes))
}

func decideExitCode(e *evidence) decision {
	code := e.exitCode
	if isCrashCode(code) {
		return processCrashed.because("the process crashed with exit code %d", code)
	}
	// A loop that never ends, or that eats memory, gets its runner stopped too.
	if source := e.suspect(e.source).upTo(1); len(source) > 0 && !isNotStartedCode(code) {
		return stoppedAfterSourceChange.because("exit code %d: %s", code, exitMeaning(code)).because("but %s changed in %s", source[0].file, e.when(source))
	}
	return stoppedFromOutside.because("exit code %d: %s", code, exitMeaning(code))
}

func decideCompile(e *evidence) decision {
	switch test := e.test(); {
	case e.inSource:
		return sourceDoesNotCompile.because("the source file %s does not compile", e.site.File)
	case e.site.File == "":
		return unplacedCompileError.because("something does not compile, and the message does not say what")
	case e.diagnostic == nil && len(e.source) > 0 && e.source.age() < test.age():
		// A script's parser may name the file that imports the broken one.
		return scriptBrokenBySource.because("a script does not parse, and %s changed after the test, in %s", e.source[0].file, e.when(e.source))
	case e.diagnostic == nil && len(e.suspect(e.source)) > 0 && e.site.Line == 0 && e.source.age() == test.age():
		return scriptBrokenByEither.because("a script does not parse, and both the test and %s changed", e.source[0].file)
	case e.diagnostic == nil || isSyntaxMessage().MatchString(e.diagnostic.Message):
		return testDoesNotParse.because("the test file %s does not parse", e.site.File)
	case len(test) > 0 && len(e.suspect(e.source).upTo(test.age())) == 0:
		return changedTestDoesNotCompile.because("the test does not compile, and changed in %s, after the source", e.when(test))
	}
	return testDoesNotFitSource.because("the test does not compile against the source, and either may be wrong")
}

var isSyntaxMessage = lazy.Regexp(`(?i)syntax error|^expected |^missing '|expected$|illegal (?:start|character)|unclosed|end of file|not a statement|delimiter|TS1\d\d\d:|not used`)
