// Package repairs proposes patches for proven flakes in Java. Each repair is one file, with its
// fixtures in the folder of its name under testdata, and a line in the list below.
package repairs

import (
	"slices"

	"neuroflake/internal/core"
	"neuroflake/internal/lang"
	"neuroflake/internal/lang/java/javaedit"
)

type node = javaedit.Node

// repair is one way to mend flakes of some causes.
type repair struct {
	name   string
	causes []core.Cause
	// propose offers the patches that it finds, the best first.
	propose func(*job)
}

// all holds the repairs, those of each cause in order of preference.
var all = []repair{
	// ORDERING and ENV_LEAK
	closeMock, neededSetUp, temporaryFolder, restoreFile, resetMethod, restoreValue, resetValue, cleaningStatements, undoCall, freshFixture, ownDatabase,
	restoreAllValues, springContext, reflectiveReset,

	// HASH_ORDER
	orderedCollection, anyOrder, sortedResults, anyPosition, jsonTrees, propertyOrder, xmlTrees, sortedListing, sortedCopy, textParts,

	// TIMING
	freePort, concurrentCollection, widenLimit, joinWork, verifyWithTimeout, awaitCondition, holdWork, sequentialStream,

	// CLOCK
	fixedClock, nameLocale, nameZone, readClockOnce, allowTie, fixedMoment, pinDefault, bracketClock, fileTimes,

	// DATA_RACE
	atomicVariable, synchronizedMethods,
}

// advisers say what a person should change, for each cause.
var advisers = map[core.Cause]func(*job) lang.Advice{
	core.HashOrder: adviseOnHashOrder,
	core.Timing:    adviseOnTiming,
	core.Clock:     adviseOnClock,
	core.DataRace:  adviseOnRace,
	core.Ordering:  adviseOnState,
	core.EnvLeak:   adviseOnState,
}

// Repairer implements lang.Repairer.
type Repairer struct{}

// Plan tries each repair of the flake's cause. Patches to the tests come before those to production code.
func (Repairer) Plan(sources *lang.Sources, flake *lang.Flake) lang.Plan {
	j := &job{Project: javaedit.Open(sources), Flake: flake}
	for _, r := range all {
		if slices.Contains(r.causes, flake.Cause) {
			j.repair = r.name
			r.propose(j)
		}
	}
	plan := lang.Plan{Candidates: slices.Concat(j.inTests, j.inProduction)}
	if advise := advisers[flake.Cause]; advise != nil {
		plan.Advice = advise(j)
	}
	return plan
}

// job is the search for patches against one flake.
type job struct {
	*javaedit.Project
	*lang.Flake

	repair                string
	inTests, inProduction []lang.Candidate
}

// offer makes a candidate of a patch, unless it is empty, does not parse, or has been offered already.
func (j *job) offer(patch *javaedit.Patch, description string) {
	edits, err := patch.Edits()
	if err != nil || len(edits) == 0 {
		return
	}
	offered := &j.inTests
	if patch.InProduction() {
		offered = &j.inProduction
	}
	if !slices.ContainsFunc(*offered, func(c lang.Candidate) bool { return slices.Equal(c.Edits, edits) }) {
		*offered = append(*offered, lang.Candidate{Repair: j.repair, Description: description, Edits: edits, Production: patch.InProduction()})
	}
}
