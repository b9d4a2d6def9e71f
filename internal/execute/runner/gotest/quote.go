package gotest

import (
	"math/rand"
	"slices"
	"strconv"
	"strings"

	"neuroflake/internal/core"
	"neuroflake/internal/execute/runner"
)

// maxSeeds nearly always holds a seed for each of the 120 orders of five tests.
const maxSeeds, maxOrdered = 2000, 5

// Command implements runner.Runner.
func (s *suite) Command(id string) string { return s.Quote(runner.Only(id)) }

// Quote implements runner.Quoter. An order becomes the seed of -shuffle that gives it.
func (s *suite) Quote(plan runner.Plan) string {
	rounds, ids := plan.Rounds()
	seed, found := s.seedFor(ids)
	if rounds == 0 || !found {
		return ""
	}
	args := []string{"go", "test", "-count=" + strconv.Itoa(rounds)}
	if len(ids) > 0 && !slices.ContainsFunc(ids, core.IsSetupID) {
		args = append(args, "-run="+s.anyOf(ids))
	}
	if seed != 0 {
		args = append(args, "-shuffle="+strconv.Itoa(seed))
	}
	if plan.Condition.Races {
		args = append(args, "-race")
	}
	user := sortArguments(s.Args)
	args = slices.Concat(args[:2], user.build, args[2:], []string{"."}, user.binary)
	if user.skip != "" {
		args = slices.Insert(args, 2, "-skip="+user.skip)
	}
	return runner.ShellLine(s.dir, environment(plan.Condition), args...)
}

// seedFor returns a seed with which package testing runs tests in the given order, or 0 if it does so anyway.
func (s *suite) seedFor(ids []string) (seed int, found bool) {
	if len(ids) < 2 {
		return 0, true
	}
	wanted := make([]string, len(ids))
	for i, id := range ids {
		wanted[i] = functionOf(id)
	}
	wanted = slices.Compact(wanted)
	s.mu.Lock()
	defer s.mu.Unlock()
	for seed := range maxSeeds {
		order := slices.Clone(s.functions)
		// Fuzz targets and examples follow the tests, and are never shuffled.
		tests := len(slices.DeleteFunc(slices.Clone(order), func(name string) bool { return !strings.HasPrefix(name, "Test") }))
		if seed != 0 {
			rand.New(rand.NewSource(int64(seed))).Shuffle(tests, func(i, j int) { order[i], order[j] = order[j], order[i] })
		}
		if slices.Equal(wanted, slices.DeleteFunc(order, func(name string) bool { return !slices.Contains(wanted, name) })) {
			return seed, true
		}
		if len(wanted) > maxOrdered {
			break
		}
	}
	return 0, false
}
