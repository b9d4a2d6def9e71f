package rules

// All lists every rule: hazards, then safeguards, then usages.
var All = []*Rule{
	sleepBeforeAssertion,
	fixedSleep,
	tightLimit,
	boundedWait,
	unawaitedAsync,
	unawaitedAssertion,
	unawaitedPromise,
	fixedPort,
	realNetwork,
	garbageCollection,
	unjoinedThread,
	concurrentWorkers,
	assertionInThread,
	unsynchronizedWrite,
	lostUpdate,
	threadOrder,
	parallelState,
	clockReadTwice,
	timeOfDay,
	clockInAssertion,
	elapsedTime,
	defaultZone,
	fileTimestamp,
	hashOrder,
	reflectionOrder,
	directoryOrder,
	rowOrder,
	serializedText,
	literalObjectText,
	unorderedSource,
	assumedOrder,
	staticState,
	systemState,
	pollutedState,
	missingSetUp,
	selfPollution,
	leakedMock,
	maybePolluted,
	sharedFile,
	unseededRandom,

	joined,
	polling,
	generousLimit,
	fixedClock,
	sorted,
	keepsOrder,
	orderIgnored,
	stateRestored,
	temporaryFile,
	seededRandom,

	usesSleep,
	usesWaits,
	usesAsync,
	usesThreads,
	usesLocks,
	usesAtomics,
	usesService,
	usesNetwork,
	usesProcess,
	usesClock,
	usesDates,
	usesHashTable,
	iteratesHashTable,
	usesUnorderedListing,
	usesSerializer,
	usesFiles,
	usesDatabase,
	usesStaticState,
	usesWideFixture,
	usesSettings,
	usesRandom,
	usesMocks,
	usesAssertions,
}

// ByID returns the rule with the given id, or nil.
func ByID(id string) *Rule { return byID[id] }

var byID = func() map[string]*Rule {
	rules := map[string]*Rule{}
	for _, rule := range All {
		rules[rule.ID] = rule
	}
	return rules
}()
