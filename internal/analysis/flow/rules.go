package flow

import "neuroflake/internal/analysis/library"

// Rule is one pattern that the analysis can find.
type Rule struct {
	ID, Kind, Cause string
	Summary, Fix    string

	// predicate follows the name of the matching operation in a message; a final %s is the state.
	predicate string
}

const (
	asyncWait   = "async-wait"
	concurrency = "concurrency"
	timeCause   = "time"
	unordered   = "unordered-collections"
	orderCause  = "order-dependency"
)

// Rules lists every rule, in the order of the documentation.
var Rules = []*Rule{
	sleepBeforeAssertion, fixedSleep, boundedWait, unawaitedAsync, fixedPort, realNetwork, garbageCollection,
	unjoinedThread, concurrentWorkers, assertionInThread, unsynchronizedWrite,
	clockInAssertion, elapsedTime, defaultZone, fileTimestamp,
	hashOrder, reflectionOrder, directoryOrder, serializedText, literalObjectText,
	staticStateChange, systemStateChange, pollutedState, sharedFile, unseededRandom,
	joined, polling, usageRules[library.FixesClock], usageRules[library.Sorts], orderIgnored, stateRestored,
	usageRules[library.MakesTemporary], usageRules[library.Seeds],
	usesSleep, usesWaits, usesAsync, usesThreads, usesLocks, usesAtomics, usesLifecycle, usesNetwork, usesProcess, usesClock, usesDates,
	usesHashTable, iteratesHashTable, usesReflection, usesSerializer, usesFiles, usesDatabase, usesStaticState, usesSettings,
	usesRandom, usesMocks, usesAssertions,
}

func hazard(id, cause, predicate, summary, fix string) *Rule {
	return &Rule{id, "hazard", cause, summary, fix, predicate}
}

func safeguard(id, cause, predicate, summary string) *Rule {
	return &Rule{ID: id, Kind: "safeguard", Cause: cause, Summary: summary, predicate: predicate}
}

func usage(id, cause, predicate string) *Rule {
	return &Rule{ID: id, Kind: "usage", Cause: cause, Summary: "The code " + predicate + ".", predicate: predicate}
}

const (
	awaitCondition = "Wait for the condition itself (a latch, a future or Awaitility) with a generous limit."
	injectClock    = "Give the code a fixed or fake Clock, and assert against that."
	ignoreOrder    = "Sort first, assert without regard to order, or use a collection that keeps its order."
	compareTrees   = "Parse both sides and compare the trees (JSONAssert, readTree), or fix the order of the members."
	restoreState   = "Restore the old value in teardown or a finally block, or give each test its own instance."
)

var (
	sleepBeforeAssertion = hazard("sleep-before-assertion", asyncWait, "waits a fixed time before the assertion",
		"A fixed sleep stands between some work and the assertion on it. On a slow machine the work is not done yet.", awaitCondition)
	fixedSleep = hazard("fixed-sleep", asyncWait, "waits a fixed time",
		"A fixed sleep orders two activities, in a fixture, a task or between other steps.", awaitCondition)
	boundedWait = hazard("bounded-wait", asyncWait, "gives up after a time limit",
		"A wait has a time limit, which a loaded machine can exceed.", "Raise the limit well above the slowest CI run, and assert that the wait succeeded.")
	unawaitedAsync = hazard("unawaited-async", asyncWait, "starts work that nothing waits for before the assertion",
		"Asynchronous work is started, and an assertion follows with no wait in between.", awaitCondition)
	fixedPort = hazard("fixed-port", asyncWait, "uses a fixed port",
		"A literal port may be held by another test, another build or a socket that is still closing.", "Bind port 0, and read back the port that was given.")
	realNetwork = hazard("real-network", asyncWait, "connects to a remote host",
		"The test reaches a host outside the machine.", "Use a local server or a stub.")
	garbageCollection = hazard("garbage-collection", asyncWait, "relies on the garbage collector before the assertion",
		"The JVM treats a request to collect garbage as a hint.", "Poll for the condition while requesting collection, or test the clean-up directly.")

	unjoinedThread = hazard("unjoined-thread", concurrency, "starts a thread that is not joined before the assertion",
		"A thread or task may still be running when its result is checked.", "Join the thread, or wait on its future, before asserting.")
	concurrentWorkers = hazard("concurrent-workers", concurrency, "runs several tasks at once",
		"Several threads run at once, so the outcome can depend on how they interleave.", "Assert only what holds for every interleaving, or force one with latches.")
	assertionInThread = hazard("assertion-in-thread", concurrency, "asserts on another thread",
		"An assertion runs on another thread, at a moment that the test does not control.", "Return the value through a future, and assert on the test's thread.")
	unsynchronizedWrite = hazard("unsynchronized-write", concurrency, "changes a plain collection from another thread",
		"Another thread changes a collection that is not thread-safe.", "Use a concurrent collection, or return results through futures.")

	clockInAssertion = hazard("clock-in-assertion", timeCause, "reads the real clock, and the value reaches the assertion",
		"A value from the real clock reaches an assertion, which can fail when a second, day or month turns.", injectClock)
	elapsedTime = hazard("elapsed-time", timeCause, "measures elapsed time, which reaches the assertion",
		"The test asserts how long something took.", "Use a fake ticker, or assert a lower bound only.")
	defaultZone = hazard("default-zone", timeCause, "uses the machine's time zone or locale, which reaches the assertion",
		"An asserted value depends on the default time zone or locale.", "Name the zone and the locale.")
	fileTimestamp = hazard("file-timestamp", timeCause, "reads a file's timestamp, which reaches the assertion",
		"File systems round timestamps, to as much as two seconds.", "Set the timestamps yourself, or compare contents.")

	hashOrder = hazard("hash-order", unordered, "has no fixed order, but its order reaches the assertion",
		"The iteration order of a hash table reaches an assertion that depends on order.", ignoreOrder)
	reflectionOrder = hazard("reflection-order", unordered, "returns members in no fixed order, which reaches the assertion",
		"The order in which reflection lists members reaches an assertion that depends on order.", "Sort the members by name, or look them up by name.")
	directoryOrder = hazard("directory-order", unordered, "lists files in no fixed order, which reaches the assertion",
		"The order of a directory listing reaches an assertion that depends on order.", ignoreOrder)
	serializedText = hazard("serialized-text", unordered, "writes members in no fixed order, and the text is compared",
		"Serialised text is compared as text, although the order of its members is not specified.", compareTrees)
	literalObjectText = hazard("literal-object-text", unordered, "compares with a literal that fixes the order of named members",
		"Text of unknown origin is compared with a literal that lists named members in one order.", compareTrees)

	staticStateChange = hazard("static-state", orderCause, "changes, and does not restore, %s",
		"The test leaves static state changed for later tests, and for its own next run.", restoreState)
	systemStateChange = hazard("system-state", orderCause, "changes, and does not restore, %s",
		"The test leaves a system property or another JVM-wide setting changed.", restoreState)
	pollutedState = hazard("polluted-state", orderCause, "depends on state that other tests leave changed: %s",
		"The test reads shared state that it does not set up, and that other tests change.", "Reset the state before each test, or make the other tests restore it.")
	sharedFile = hazard("shared-file", orderCause, "changes a file at a fixed path",
		"A file at a fixed path is shared with other tests and earlier runs.", "Use a temporary folder (@TempDir, TemporaryFolder).")
	unseededRandom = hazard("unseeded-random", "", "gives different values in each run, which reach the assertion",
		"An unseeded random value reaches an assertion.", "Use a fixed seed, or print the seed so that a failure can be replayed.")

	joined        = safeguard("joined", concurrency, "starts work that the test waits for", "Started work is joined or awaited.")
	polling       = safeguard("polling", asyncWait, "polls for a condition", "The test polls for a condition instead of sleeping once.")
	orderIgnored  = safeguard("order-ignored", unordered, "asserts without regard to order", "An unordered value is asserted without regard to its order.")
	stateRestored = safeguard("state-restored", orderCause, "changes, and later restores, %s", "Changed state is restored in teardown, a finally block or a rule.")

	usesSleep         = usage("uses-sleep", asyncWait, "sleeps")
	usesWaits         = usage("uses-waits", asyncWait, "waits for other work")
	usesAsync         = usage("uses-async", asyncWait, "starts asynchronous work")
	usesLifecycle     = usage("uses-service", asyncWait, "starts a service")
	usesNetwork       = usage("uses-network", asyncWait, "uses a socket")
	usesProcess       = usage("uses-process", asyncWait, "runs another program")
	usesThreads       = usage("uses-threads", concurrency, "uses other threads")
	usesLocks         = usage("uses-locks", concurrency, "synchronises with other threads")
	usesAtomics       = usage("uses-atomics", concurrency, "holds data shared between threads")
	usesClock         = usage("uses-clock", timeCause, "reads the real clock")
	usesDates         = usage("uses-dates", timeCause, "works with dates or time zones")
	usesHashTable     = usage("uses-hash-table", unordered, "makes a hash table")
	iteratesHashTable = usage("iterates-hash-table", unordered, "iterates over a hash table")
	usesReflection    = usage("uses-unordered-listing", unordered, "lists members or files in no fixed order")
	usesSerializer    = usage("uses-serializer", unordered, "serialises an object")
	usesFiles         = usage("uses-files", orderCause, "uses the file system")
	usesDatabase      = usage("uses-database", orderCause, "uses a database or a directory service")
	usesStaticState   = &Rule{ID: "uses-static-state", Kind: "usage", Cause: orderCause, Summary: "The code reads static state that can change.", predicate: "reads static state that can change: %s"}
	usesSettings      = usage("uses-settings", orderCause, "uses a JVM-wide setting")
	usesRandom        = usage("uses-random", "", "draws random values")
	usesMocks         = usage("uses-mocks", "", "uses a mock")
	usesAssertions    = usage("uses-assertions", "", "asserts")
)

// usageRules gives the rule that every event of an effect matches.
var usageRules = [numEvents]*Rule{
	library.FixesClock:     safeguard("fixed-clock", timeCause, "fixes the clock", "The test uses a fixed or fake clock."),
	library.Sorts:          safeguard("sorted", unordered, "sorts an unordered collection", "An unordered collection is sorted before use."),
	library.MakesTemporary: safeguard("temporary-file", orderCause, "makes a fresh temporary file", "Files go to a fresh temporary place."),
	library.Seeds:          safeguard("seeded-random", "", "seeds its generator", "A random generator is seeded."),

	library.Sleeps: usesSleep, library.Waits: usesWaits, library.WaitsBounded: usesWaits, library.Polls: usesWaits,
	library.StartsAsync: usesAsync, library.Starts: usesLifecycle, library.Connects: usesNetwork, library.Binds: usesNetwork, library.RunsProcess: usesProcess,
	library.MakesThread: usesThreads, library.Spawns: usesThreads, library.Locks: usesLocks, library.ThreadSafe: usesAtomics,
	library.ReadsClock: usesClock, library.UsesDates: usesDates, library.UsesDefaultZone: usesDates, library.SetsZone: usesDates, library.ReadsFileTime: usesDates,
	library.MakesHashed: usesHashTable, library.ExposesOrder: iteratesHashTable, library.ReflectsOrder: usesReflection, library.ListsDirectory: usesReflection,
	library.Serializes: usesSerializer, library.NamesFile: usesFiles, library.ReadsFile: usesFiles, library.WritesFile: usesFiles, library.DeletesFile: usesFiles,
	library.UsesDatabase: usesDatabase, library.SetsGlobal: usesSettings, library.GetsGlobal: usesSettings, library.Randomizes: usesRandom,
	library.Mocks: usesMocks, library.Verifies: usesMocks,
	library.Asserts: usesAssertions, library.AssertsEqual: usesAssertions, library.AssertsOrder: usesAssertions,
	library.AssertsAnyOrder: usesAssertions, library.AssertsThat: usesAssertions,
}
