package experiment

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"neuroflake/internal/base/distinct"
	"neuroflake/internal/core"
	"neuroflake/internal/execute/runner"
)

// How many orders of each kind a hunt tries unless it is thorough. They are set on the benchmark's modules.
const (
	directedOrders = 2
	squareOrders   = 2
	mixedOrders    = 1
	// thoroughFactor multiplies the numbers of orders and seeds.
	thoroughFactor = 5
)

func (s *Study) effort(usual int) int {
	if s.Thorough {
		return usual * thoroughFactor
	}
	return usual
}

// reorder looks for tests that depend on which others ran before them.
func (s *Study) reorder(ctx context.Context) {
	all := s.pick(func(*Subject) bool { return true })
	// Two traces know more than one: a test that sets what is already set looks like a reader.
	blind := s.squareOrders(all)
	s.runOrders(ctx, core.Ordering, []batch{{name: "reverse order", tests: s.arranged(all, slices.Reverse, slices.Reverse), trace: true}, blind[0]})
	s.runOrders(ctx, core.Ordering, slices.Concat(s.directedOrders(), blind[1:], s.mixedOrders(all)))
}

// runTwice looks for tests that fail when their process has run them before.
func (s *Study) runTwice(ctx context.Context) {
	var each, whole []string
	judged := s.riskiestFirst(s.pick(func(t *Subject) bool { return t.judged && t.passed != nil }))
	for _, members := range byContainer(judged) {
		whole = slices.Concat(whole, members, members)
		for _, id := range members {
			// Straight after itself, no neighbour can clean up for it.
			if exposure := s.snapshot(id).exposure; exposure == nil && s.can(runner.ExactOrder) || exposure != nil && len(exposure.Writes) > 0 {
				each = append(each, id, id)
			}
		}
	}
	s.runOrders(ctx, core.EnvLeak, []batch{{name: "each test twice", tests: each}, {name: "each class twice", tests: whole}})
}

func (s *Study) runOrders(ctx context.Context, cause core.Cause, orders []batch) {
	results := make([][]attempt, len(orders))
	s.each(ctx, len(orders), func(i int) {
		results[i] = s.run(ctx, orders[i])
		s.tried(cause, orders[i].name, results[i])
	})
	s.locked(func() {
		for _, a := range slices.Concat(results...) {
			if subject := s.subjects[a.id]; subject != nil {
				subject.exposure = merged(subject.exposure, a.exposure)
			}
		}
	})
	suspects := make([][]attempt, len(orders))
	for i, attempts := range results {
		suspects[i] = s.contradictions(attempts)
		for _, a := range suspects[i] {
			s.suspect(a, orders[i].name)
		}
	}
	for i := range orders {
		s.explainOrders(ctx, orders[i].name, suspects[i])
	}
}

// contradictions returns the first failure of each judged test that is known to pass too.
func (s *Study) contradictions(attempts []attempt) []attempt {
	failed := slices.DeleteFunc(slices.Clone(attempts), func(a attempt) bool {
		if s.subjects[a.id] == nil {
			return true
		}
		subject := s.snapshot(a.id)
		mended := a.passed() && subject.Broken != ""
		return !subject.judged || !subject.Ran() || subject.passed == nil || !a.failed() && !mended
	})
	for i, a := range failed {
		if a.passed() { // It was taken for broken, so the failure to explain is the survey's.
			failed[i] = attempt{id: a.id, Summary: s.subjects[a.id].Baseline}
		}
	}
	return distinct.By(failed, func(a attempt) string { return a.id })
}

// arranged rearranges the containers, and the tests within each that declares no order.
func (s *Study) arranged(ids []string, containers func([][]string), tests func([]string)) []string {
	groups := byContainer(ids)
	containers(groups)
	for _, members := range groups {
		if !slices.ContainsFunc(members, s.hasFixedOrder) {
			tests(members)
		}
	}
	return slices.Concat(groups...)
}

// squareOrders covers what tracing cannot see. Its containers follow the rows of a Tuscan
// square, in which each comes straight after each other once, and their tests are shuffled.
func (s *Study) squareOrders(ids []string) []batch {
	random := rand.New(rand.NewPCG(uint64(s.Seed), 0))
	containers := len(byContainer(ids))
	names, count := random.Perm(containers), cmp.Or(s.Shuffles, squareOrders)
	if s.Thorough {
		count = max(containers+containers%2, s.effort(squareOrders))
	}
	var orders []batch
	for row := range count {
		tests := s.arranged(ids, func(groups [][]string) {
			usual := slices.Clone(groups)
			for i, container := range squareRow(containers, row) {
				groups[i] = usual[names[container]]
			}
		}, func(members []string) {
			random.Shuffle(len(members), func(i, j int) { members[i], members[j] = members[j], members[i] })
		})
		orders = append(orders, batch{name: fmt.Sprint("class order ", row+1), tests: tests})
	}
	return orders
}

// mixedOrders shuffle tests across containers. State that is set up once, as by a class's initialiser, is only
// spoilt by a test that runs between two of its users; and in a few orders of containers, each meets few neighbours.
func (s *Study) mixedOrders(ids []string) []batch {
	groups := byContainer(ids)
	if len(groups) < 2 || !s.can(runner.SharedProcess) {
		return nil
	}
	var units [][]string
	for _, members := range groups {
		if slices.ContainsFunc(members, s.hasFixedOrder) || s.setupCost(members[0]) >= cheapRerun {
			units = append(units, members)
		} else {
			units = slices.AppendSeq(units, slices.Chunk(members, 1))
		}
	}
	random := rand.New(rand.NewPCG(uint64(s.Seed), 1))
	var orders []batch
	for i := range s.effort(mixedOrders) {
		random.Shuffle(len(units), func(i, j int) { units[i], units[j] = units[j], units[i] })
		orders = append(orders, batch{name: fmt.Sprint("mixed order ", i+1), tests: slices.Concat(units...)})
	}
	return orders
}

// squareRow returns a row of Williams's square over 0 to n-1. An odd n takes the next even square without its last item.
// Rows come in pairs that mirror each other, so that even two of them put each item somewhere after each other.
func squareRow(n, row int) []int {
	even := n + n%2
	var items []int
	for i := range even {
		zigzag := (i + 1) / 2
		if i%2 == 0 {
			zigzag = even - i/2
		}
		if item := (zigzag + row/2 + row%2*even/2) % even; item < n {
			items = append(items, item)
		}
	}
	return items
}
