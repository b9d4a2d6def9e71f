package rerun

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"neuroflake/internal/core"
	"neuroflake/internal/execute/runner"
)

const (
	maxSuspects = 8
	// maxLeftOut bounds the tries at a class or suite in which other tests hang or crash.
	maxLeftOut = 4
	// quickCompany is the longest class or suite that is run again in other orders just to probe.
	quickCompany = 30 * time.Second
	// maxFalseLeads ends the search for an order when the test evidently fails regardless.
	maxFalseLeads = 2
)

// orderLab is the state of one search for an order that changes a test's result.
type orderLab struct {
	*lab
	falseLeads int
}

func (o *orderLab) finished() bool { return o.lab.finished() || o.falseLeads >= maxFalseLeads }

// reorder tries the cheapest company first: the suspects, then the class, then the suite.
func (l *lab) reorder(ctx context.Context) {
	abilities := l.t.Runner.Abilities()
	if !abilities.Has(runner.Classes) {
		l.t.row(core.Ordering, "with other tests").Note = notPossible + l.t.Runner.Name() + " here"
		return
	}
	o := &orderLab{lab: l}
	if l.explaining || l.sought == core.Failed {
		o.trySuspects(ctx)
	}
	class := cmp.Or(map[string]string{"go": "package", "cargo": "test binary", "pytest": "file", "jest": "file", "vitest": "file"}[l.t.Runner.Name()], "class")
	o.tryCompany(ctx, runner.InClass, class)
	wanted := l.explaining || l.sought == core.Passed || slices.Contains(l.t.expected(), core.Ordering)
	if abilities.Has(runner.Suites) && wanted && !l.NoSuite {
		o.tryCompany(ctx, runner.InSuite, "suite")
	}
}

func (o *orderLab) trySuspects(ctx context.Context) {
	suspects := slices.DeleteFunc(slices.Clone(o.t.Suspects), func(id string) bool {
		return !o.t.Runner.Abilities().Has(runner.SharedProcess) && classKey(id) != classKey(o.t.ID)
	})
	if suspects = suspects[:min(len(suspects), maxSuspects)]; len(suspects) == 0 {
		return
	}
	const name = "after its suspects"
	via := o.runnerFor(ctx, name, runner.ExactOrder|runner.SeededOrder)
	if via == nil {
		return
	}
	// One suspect may undo what another did, so each goes alone first.
	lists := slices.Collect(slices.Chunk(suspects, 1))
	if len(suspects) > 1 {
		lists = append(lists, suspects)
	}
	for _, list := range lists {
		c := o.condition(name, via, runner.Request{Company: runner.After, Before: list})
		if via.Abilities().Has(runner.SeededOrder) {
			c.request.Shuffle = o.Seed
		}
		o.tryOrder(ctx, c)
	}
}

func (o *orderLab) tryCompany(ctx context.Context, company runner.Company, scope string) {
	if o.finished() {
		return
	}
	m := o.t.module
	c := o.condition("inside its "+scope, m.Runner, runner.Request{Company: company})
	key := fmt.Sprint(company)
	if company == runner.InClass {
		key += core.ContainerOf(o.t.ID)
	}
	run := m.company[key]
	if run == nil || len(run.request.Without) > 0 && run.result.Outcome(o.t.ID, 0).Status == core.Missing {
		result := o.runPastStuck(ctx, &c)
		if result == nil {
			return
		}
		run = m.remember(key, c, result)
	}
	o.follow(ctx, run.conditionFor(o.t), run.result, o.countOnce(run))
	others, _ := run.result.Neighbours(o.t.ID)
	probing := o.sought == core.Failed && run.result.Elapsed < quickCompany && (!o.Search || company == runner.InClass)
	if len(others) > 0 && (o.explaining || probing) && (company == runner.InClass || m.Abilities().Has(runner.SharedProcess)) {
		o.tryOtherOrders(ctx, scope, others)
	}
}

// runPastStuck runs a condition, and again without any other test that hung or crashed before this one had its turn.
func (o *orderLab) runPastStuck(ctx context.Context, c *condition) (result *runner.Result) {
	m, ownClass := o.t.module, core.SetupID(core.ContainerOf(o.t.ID))
	for range maxLeftOut {
		if c.request.Company != runner.After {
			c.request.Without = slices.DeleteFunc(slices.Clone(m.stuck), func(id string) bool { return strings.HasPrefix(o.t.ID+"/", id+"/") })
		}
		if slices.Contains(c.request.Without, ownClass) && c.request.Company == runner.InClass {
			// Maven can name and skip only a whole class; the replay can do so for a method.
			if c.via = o.runnerFor(ctx, c.name, runner.ExactOrder); c.via == nil {
				return result
			}
		} else if slices.Contains(c.request.Without, ownClass) {
			o.t.row(core.Ordering, c.name).Note = notRun + "another test of its class hangs or ends the JVM"
			return nil
		}
		results := o.execute(ctx, *c)
		if results == nil {
			return nil
		}
		if result = results[0]; result.Stuck == "" || strings.HasPrefix(o.t.ID+"/", result.Stuck+"/") || slices.Contains(m.stuck, result.Stuck) {
			break
		}
		if m.stuck = append(m.stuck, result.Stuck); c.request.Company == runner.After {
			break
		}
	}
	return result
}

func (o *orderLab) tryOrder(ctx context.Context, c condition) {
	if o.finished() {
		return
	}
	if result := o.runPastStuck(ctx, &c); result != nil {
		o.follow(ctx, c, result, o.count(c, result, 0))
	}
}

func (o *orderLab) tryOtherOrders(ctx context.Context, scope string, others []string) {
	name := "with its " + scope + " shuffled"
	if o.finished() {
		return
	}
	via := o.runnerFor(ctx, name, runner.ExactOrder|runner.SeededOrder)
	if via == nil {
		return
	}
	shuffles := o.Shuffles
	if via.Abilities().Has(runner.ExactOrder) {
		o.sweep(ctx, "after each test of its "+scope, via, others)
		// With this test last, few neighbours have few orders.
		shuffles = min(shuffles, 2*len(others)-1)
	}
	for i := range shuffles {
		request := runner.Request{Company: runner.InClass, Shuffle: o.Seed*o.Shuffles + i}
		if via.Abilities().Has(runner.ExactOrder) {
			request = runner.Request{Company: runner.After, Before: shuffled(others, o.t.ID, request.Shuffle)}
		}
		o.tryOrder(ctx, o.condition(name, via, request))
	}
}

// shuffled keeps each class together, as a build would, with the class of last at the end.
func shuffled(ids []string, last string, seed int) []string {
	ids = slices.Clone(ids)
	random := rand.New(rand.NewPCG(uint64(seed), 0))
	random.Shuffle(len(ids), func(i, j int) { ids[i], ids[j] = ids[j], ids[i] })
	rank := map[string]float64{core.ContainerOf(last): 2}
	for _, id := range ids {
		if class := core.ContainerOf(id); rank[class] == 0 {
			rank[class] = 1 - random.Float64()
		}
	}
	slices.SortStableFunc(ids, func(a, b string) int { return cmp.Compare(rank[core.ContainerOf(a)], rank[core.ContainerOf(b)]) })
	return ids
}

// sweep runs the test after each of the others, all in one process. A shuffle
// rarely shows a polluter whose damage most of its neighbours undo; this does.
func (o *orderLab) sweep(ctx context.Context, name string, via runner.Runner, others []string) {
	if o.finished() || o.t.hasFinding(core.EnvLeak) {
		return
	}
	c := o.condition(name, via, runner.Request{Company: runner.After})
	for _, id := range others {
		c.request.Before = append(c.request.Before, id, o.t.ID)
	}
	c.request.Before = c.request.Before[:len(c.request.Before)-1]
	for _, result := range o.execute(ctx, c) {
		rounds := result.ByRound()
		for round := range others {
			if rounds[round] != nil && o.count(c, rounds[round], round) == o.sought {
				if o.explaining && !o.settled() {
					o.pinDown(ctx, c, others[round:round+1], others[:round+1])
				}
				return
			}
		}
	}
}

// follow looks for the tests that made a run in company sought, if it was.
func (o *orderLab) follow(ctx context.Context, c condition, result *runner.Result, status core.Outcome) {
	if len(c.request.Without) > 0 {
		row := o.t.row(core.Ordering, c.name)
		row.Note = cmp.Or(row.Note, "without "+strings.Join(c.request.Without, ", ")+", which hung or crashed")
	}
	if status != o.sought || !o.explaining || o.settled() {
		return
	}
	// For a test that also does this alone, once means little.
	for range 2 {
		if aloneHits, _ := o.baseline(); aloneHits > 0 && !o.shows(ctx, c) {
			return
		}
	}
	others, before := result.Neighbours(o.t.ID)
	if !o.pinDown(ctx, c, others[:before], others) && len(others) > 0 {
		o.confirm(ctx, c, o.control(c.via), Finding{})
		o.falseLeads++
	}
}
