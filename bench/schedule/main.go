// Command replay measures the scheduler on FlakeFlagger's failure counts.
//
//	go run ./bench/schedule TESTS.csv PREDICTIONS.csv
//
// Each simulated run of a test fails with the frequency that the data set records for it.
package main

import (
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"slices"

	"neuroflake/internal/execute/rerun/schedule"
)

const (
	// headlineRuns is the budget for each test, on average, at which projects are listed.
	headlineRuns = 5
	resamples    = 2000
)

func main() {
	seeds := flag.Int("seeds", 20, "simulations to average")
	flag.Parse()
	if flag.NArg() != 2 || *seeds < 1 {
		fmt.Fprintln(os.Stderr, "usage: replay [-seeds N] TESTS.csv PREDICTIONS.csv")
		os.Exit(2)
	}
	projects, err := load(flag.Arg(0), flag.Arg(1))
	if err != nil {
		fmt.Fprintln(os.Stderr, "replay:", err)
		os.Exit(2)
	}
	printTables(os.Stdout, projects, *seeds)
}

// strategy spends a budget of runs on a project, and returns the flakes found and the runs spent.
type strategy struct {
	name  string
	spend func(tests []test, budget int, seed uint64) (found, spent int)
}

func strategies() []strategy {
	predicted := func(t test) schedule.Test { return schedule.Test{Risk: t.risk, Class: t.class} }
	perfect := func(t test) schedule.Test {
		if t.isFlaky() {
			return schedule.Test{Risk: 0.5, Class: t.row}
		}
		return schedule.Test{Class: t.row}
	}
	return []strategy{
		{"Uniform reruns", uniform},
		{"The scheduler", scheduled(predicted, schedule.DefaultMaxRuns)},
		{"The scheduler, all risks equal", scheduled(func(t test) schedule.Test { return schedule.Test{Risk: 0.03, Class: t.class} }, schedule.DefaultMaxRuns)},
		{"The scheduler, ignoring classes", scheduled(func(t test) schedule.Test { return schedule.Test{Risk: t.risk, Class: t.row} }, schedule.DefaultMaxRuns)},
		{"The scheduler, --max-runs 10000", scheduled(predicted, 10_000)},
		{"A perfect ranking", scheduled(perfect, schedule.DefaultMaxRuns)},
		{"A perfect ranking, --max-runs 10000", scheduled(perfect, 10_000)},
	}
}

// dice gives each test a sequence of results that is the same for every strategy.
type dice struct {
	tests   []test
	sources []rand.PCG
	seen    [][2]bool
}

func newDice(tests []test, seed uint64) *dice {
	d := &dice{tests, make([]rand.PCG, len(tests)), make([][2]bool, len(tests))}
	seeder := rand.New(rand.NewPCG(seed, uint64(len(tests))))
	for i := range d.sources {
		d.sources[i].Seed(seeder.Uint64(), seeder.Uint64())
	}
	return d
}

func (d *dice) run(i int) (passed bool) {
	if passed = rand.New(&d.sources[i]).Float64() >= d.tests[i].failureRate; passed {
		d.seen[i][0] = true
	} else {
		d.seen[i][1] = true
	}
	return passed
}

// found counts the tests that both passed and failed.
func (d *dice) found() (count int) {
	for _, seen := range d.seen {
		if seen[0] && seen[1] {
			count++
		}
	}
	return count
}

func uniform(tests []test, budget int, seed uint64) (found, spent int) {
	d := newDice(tests, seed)
	for ; spent < budget; spent++ {
		d.run(spent % len(tests))
	}
	return d.found(), spent
}

func scheduled(describe func(test) schedule.Test, maxRuns int) func([]test, int, uint64) (int, int) {
	return func(tests []test, budget int, seed uint64) (found, spent int) {
		// The scheduler breaks ties by position, and the data set's order must not help it.
		order := rand.New(rand.NewPCG(seed, 0)).Perm(len(tests))
		described := make([]schedule.Test, len(tests))
		for i, original := range order {
			described[i] = describe(tests[original])
		}
		scheduler, d := schedule.New(described, maxRuns, schedule.DefaultRuns), newDice(tests, seed)
		for ; spent < budget; spent++ {
			next, more := scheduler.Next()
			if !more {
				break
			}
			scheduler.Record(next, d.run(order[next]), 0, 1)
		}
		return d.found(), spent
	}
}

// measure returns the mean flakes found in each project, and the mean runs spent in all.
func measure(s strategy, projects []project, runsEach, seeds int) (found []float64, spent float64) {
	found = make([]float64, len(projects))
	for i, p := range projects {
		for seed := range seeds {
			flakes, runs := s.spend(p.tests, runsEach*len(p.tests), uint64(seed))
			found[i] += float64(flakes) / float64(seeds)
			spent += float64(runs) / float64(seeds)
		}
	}
	return found, spent
}

func printTables(w io.Writer, projects []project, seeds int) {
	fmt.Fprintln(w, "| Runs a test | Strategy | Runs spent | Flakes found | Against uniform (95% interval) |\n|--:|---|--:|--:|--:|")
	var headline [][]float64
	for _, runsEach := range []int{2, headlineRuns, 10, 20} {
		var baseline []float64
		for i, s := range strategies() {
			if runsEach != headlineRuns && i > 1 && i != len(strategies())-1 {
				continue
			}
			found, spent := measure(s, projects, runsEach, seeds)
			ratio := ""
			if i == 0 {
				baseline = found
			} else {
				low, high := bootstrap(found, baseline)
				ratio = fmt.Sprintf("%.2f (%.2f–%.2f)", sum(found)/sum(baseline), low, high)
			}
			fmt.Fprintf(w, "| %d | %s | %.0f | %.1f | %s |\n", runsEach, s.name, spent, sum(found), ratio)
			if runsEach == headlineRuns {
				headline = append(headline, found)
			}
		}
	}
	fmt.Fprintf(w, "\n| Project, at %d runs a test | Tests | Flaky | Uniform | Scheduler | Perfect, unlimited |\n|---|--:|--:|--:|--:|--:|\n", headlineRuns)
	for i, p := range projects {
		flaky := len(slices.DeleteFunc(slices.Clone(p.tests), func(t test) bool { return !t.isFlaky() }))
		fmt.Fprintf(w, "| %s | %d | %d | %.1f | %.1f | %.1f |\n", p.name, len(p.tests), flaky, headline[0][i], headline[1][i], headline[len(headline)-1][i])
	}
}

// bootstrap resamples projects for an interval on the ratio of two totals.
func bootstrap(found, baseline []float64) (low, high float64) {
	random := rand.New(rand.NewPCG(1, 1))
	ratios := make([]float64, resamples)
	for i := range ratios {
		var above, below float64
		for range found {
			project := random.IntN(len(found))
			above, below = above+found[project], below+baseline[project]
		}
		ratios[i] = above / below
	}
	slices.Sort(ratios)
	return ratios[resamples/40], ratios[resamples-1-resamples/40]
}

func sum(values []float64) (total float64) {
	for _, value := range values {
		total += value
	}
	return total
}
