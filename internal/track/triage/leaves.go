package triage

import (
	"fmt"
	"slices"
)

// threshold is the confidence below which a label becomes Uncertain.
const threshold = 0.7

// The leaves of the tree. Their confidences, like the threshold, are judgements that rank the
// leaves, and no measured probabilities. docs/benchmarks/triage.md has the error rates that result.
var (
	// A run that failed outside any test.
	unexplainedRun = decision{label: Environment, confidence: 0.4}

	// A race detector spoke.
	raceInSource = decision{label: RealBug, confidence: 0.9}
	raceInTests  = decision{label: TestBug, confidence: 0.8}

	// The build tool could not get a dependency.
	dependencyUnavailable           = decision{label: Environment, confidence: 0.85}
	dependencyUnavailableWithoutGit = decision{label: Environment, confidence: 0.75}
	dependencyJustDeclared          = decision{label: RealBug, confidence: 0.8}
	dependencyAfterManifestChange   = decision{label: RealBug, confidence: 0.55}

	// The test passed on the very code that failed.
	provenFlake           = decision{label: Environment, confidence: 0.9}
	flakeAfterFreshChange = decision{label: Environment, confidence: 0.6}
	onsetUnknown          = decision{label: Environment, confidence: 0.55}
	onsetWithBothChanged  = decision{label: RealBug, confidence: 0.55}
	onsetAfterFewPasses   = decision{label: RealBug, confidence: 0.6}
	onsetWithSourceChange = decision{label: RealBug, confidence: 0.85}

	// The test has flaked in this way before.
	knownFlakeSourceChanged = decision{label: Environment, confidence: 0.6}
	knownFlakeTestChanged   = decision{label: Environment, confidence: 0.6}
	knownFlakeUnchanged     = decision{label: Environment, confidence: 0.85}

	// The message shows a symptom of the environment.
	symptomWithoutGit          = decision{label: Environment, confidence: 0.75}
	symptomAlone               = decision{label: Environment, confidence: 0.9}
	symptomFromTest            = decision{label: TestBug, confidence: 0.5}
	symptomFromFailingFunction = decision{label: RealBug, confidence: 0.7}
	symptomFromSource          = decision{label: RealBug, confidence: 0.6}

	// The exit code is not that of failed tests.
	processCrashed           = decision{label: RealBug, confidence: 0.7}
	stoppedAfterSourceChange = decision{label: Environment, confidence: 0.6}
	stoppedFromOutside       = decision{label: Environment, confidence: 0.8}

	// Something does not compile.
	sourceDoesNotCompile      = decision{label: RealBug, confidence: 0.95}
	unplacedCompileError      = decision{label: RealBug, confidence: 0.5}
	scriptBrokenBySource      = decision{label: RealBug, confidence: 0.8}
	scriptBrokenByEither      = decision{label: RealBug, confidence: 0.5}
	testDoesNotParse          = decision{label: TestBug, confidence: 0.9}
	changedTestDoesNotCompile = decision{label: TestBug, confidence: 0.85}
	testDoesNotFitSource      = decision{label: TestBug, confidence: 0.6}

	// A module cannot be loaded.
	declaredModuleNotInstalled    = decision{label: Environment, confidence: 0.9}
	testAsksForOwnModule          = decision{label: TestBug, confidence: 0.65}
	testAsksForUndeclaredModule   = decision{label: TestBug, confidence: 0.55}
	sourceAsksForOwnModule        = decision{label: RealBug, confidence: 0.9}
	sourceAsksForUndeclaredModule = decision{label: RealBug, confidence: 0.7}
	ownModuleMissing              = decision{label: RealBug, confidence: 0.6}
	moduleNotInstalled            = decision{label: Environment, confidence: 0.8}

	// A name is missing.
	sourceUsesMissingName        = decision{label: RealBug, confidence: 0.95}
	unfinishedRefactoring        = decision{label: RealBug, confidence: 0.85}
	sourceStillUsesLostName      = decision{label: RealBug, confidence: 0.85}
	newTestUsesMissingName       = decision{label: TestBug, confidence: 0.5}
	testMistypesName             = decision{label: TestBug, confidence: 0.85}
	missingNameAfterSourceChange = decision{label: RealBug, confidence: 0.6}
	unexplainedMissingName       = decision{label: TestBug, confidence: 0.5}

	// A recent change took away what the test uses.
	testHelperLost       = decision{label: TestBug, confidence: 0.9}
	signatureChanged     = decision{label: TestBug, confidence: 0.75}
	nameRenamed          = decision{label: TestBug, confidence: 0.85}
	nameRemovedOnPurpose = decision{label: TestBug, confidence: 0.75}
	nameRemoved          = decision{label: TestBug, confidence: 0.55}

	// Neither the test nor its source changed.
	unchangedSourceRaised = decision{label: RealBug, confidence: 0.7}
	changedElsewhere      = decision{label: RealBug, confidence: 0.6}
	passedBeforeUnchanged = decision{label: Environment, confidence: 0.55}
	nothingChanged        = decision{label: RealBug, confidence: 0.5}

	// The source changed last.
	sourceChanged          = decision{label: RealBug, confidence: 0.85}
	parametersChanged      = decision{label: RealBug, confidence: 0.55}
	changedSourceRaised    = decision{label: RealBug, confidence: 0.95}
	expectedValueReplaced  = decision{label: RealBug, confidence: 0.55}
	sourceChangedLongAgo   = decision{label: RealBug, confidence: 0.6}
	assertionChangedToo    = decision{label: RealBug, confidence: 0.6}
	sourceChangedSincePass = decision{label: RealBug, confidence: 0.9}

	// Both changed together.
	bothChangedSourceRaised = decision{label: RealBug, confidence: 0.75}
	onlyFixturesChangedToo  = decision{label: RealBug, confidence: 0.7}
	bothChanged             = decision{label: RealBug, confidence: 0.5}

	// The test changed last.
	sourceChangedJustBefore = decision{label: RealBug, confidence: 0.5}
	testChangedLongAgo      = decision{label: TestBug, confidence: 0.55}
	newCheck                = decision{label: TestBug, confidence: 0.5}
	testChangedSourceRaised = decision{label: TestBug, confidence: 0.55}
	testAndElsewhereChanged = decision{label: TestBug, confidence: 0.65}
	assertionChanged        = decision{label: TestBug, confidence: 0.85}
	testChanged             = decision{label: TestBug, confidence: 0.75}
)

// decision is a leaf of the tree, with the reasons that led to it.
type decision struct {
	label      Label
	confidence float64
	flaky      bool
	reasons    []string
}

func (d decision) because(format string, args ...any) decision {
	d.reasons = append(slices.Clip(d.reasons), fmt.Sprintf(format, args...))
	return d
}

func (d decision) asFlaky() decision {
	d.flaky = true
	return d
}
