package model

import (
	"maps"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"neuroflake/dtm"
	"neuroflake/features"
)

var causes = features.Causes()

// row is an example that training uses.
type row struct {
	*Example
	point
	terms  []dtm.Term
	pooled []float32
	cause  int // An index into causes, or -1.
	// stands is the number of tests that the row stands for, itself included.
	stands                  float64
	riskWeight, causeWeight float64
}

func (e *Example) flaky() bool { return e.Label != features.NonFlaky }

// project is the unit within which flaky tests are compared with others.
type project struct{ set, family string }

func (e *Example) project() project { return project{e.Set, e.Family} }

// isRival reports whether the example stands for a project's non-flaky tests, as a repaired one does not.
func (e *Example) isRival() bool { return !e.flaky() && e.Origin != features.Repaired }

// selectRows keeps every flaky or repaired example, and a seeded sample of each project's others.
func selectRows(examples []Example, c *Config) []row {
	negatives, kept := map[project]int{}, map[project]int{}
	for i := range examples {
		if examples[i].isRival() {
			negatives[examples[i].project()]++
		}
	}
	left := make(map[project]int, len(negatives))
	for p, n := range negatives {
		left[p], kept[p] = n, n
		if c.MaxNegatives > 0 {
			kept[p] = min(n, c.MaxNegatives)
		}
	}
	random, taken := rand.New(rand.NewPCG(c.Seed, 1)), map[project]int{}
	var rows []row
	for i := range examples {
		e := &examples[i]
		r := row{Example: e, cause: slices.Index(causes, e.Label), stands: max(e.Weight, 1)}
		if p := e.project(); e.isRival() {
			left[p]--
			if random.IntN(left[p]+1) >= kept[p]-taken[p] {
				continue
			}
			taken[p]++
			r.stands *= float64(negatives[p]) / float64(kept[p])
		}
		rows = append(rows, r)
	}
	return rows
}

func weighRows(rows []row, c *Config) {
	weighCauses(rows, c)
	if c.ByProject {
		weighRiskByProject(rows)
	} else {
		weighRiskByClass(rows, c.Beta)
	}
}

// damped is the weight of n rows that are far from independent, as flaky tests of one project are.
func damped(n float64) float64 { return math.Sqrt(n) }

// causesBySet counts the different causes in each set.
func causesBySet(rows []row) map[string]int {
	seen, counts := map[string]uint{}, map[string]int{}
	for _, r := range rows {
		if r.cause >= 0 {
			seen[r.Set] |= 1 << r.cause
			counts[r.Set] = bits.OnesCount(seen[r.Set])
		}
	}
	return counts
}

// teachesEveryCause reports whether a row has a cause, and its set as many different ones as any.
// In a set with fewer, the style that an embedding sees would pass for those causes.
func teachesEveryCause(rows []row) func(*row) bool {
	counts, most := causesBySet(rows), 0
	for _, count := range counts {
		most = max(most, count)
	}
	return func(r *row) bool { return r.cause >= 0 && counts[r.Set] == most }
}

func weighCauses(rows []row, c *Config) {
	type cell struct {
		project
		cause int
	}
	counts, covered := map[cell]float64{}, causesBySet(rows)
	for _, r := range rows {
		if r.cause >= 0 {
			counts[cell{r.project(), r.cause}]++
		}
	}
	var totals [numCauses]float64
	for i := range rows {
		r := &rows[i]
		r.causeWeight = 0
		if r.cause < 0 {
			continue
		}
		r.causeWeight = 1
		if c.ByProject {
			n := counts[cell{r.project(), r.cause}]
			// A set that looked for only some causes says less about how they differ.
			r.causeWeight = min(damped(n), 3) / n * float64(covered[r.Set]) / numCauses
		}
		totals[r.cause] += r.causeWeight
	}
	var before, after float64
	for _, total := range totals {
		if total > 0 {
			before, after = before+total, after+total*effectiveWeight(total, c.Beta)
		}
	}
	for i := range rows {
		if r := &rows[i]; r.cause >= 0 {
			r.causeWeight *= effectiveWeight(totals[r.cause], c.Beta) * before / after
		}
	}
}

// balance counts flaky rows and others.
type balance struct{ flaky, others float64 }

func (b balance) add(r *row) balance {
	if r.flaky() {
		b.flaky++
	} else if r.isRival() {
		b.others++
	}
	return b
}

func (b balance) mixed() bool { return b.flaky > 0 && b.others > 0 }

func (b balance) of(r *row) float64 {
	if r.flaky() {
		return b.flaky
	}
	return b.others
}

// comparableRows reports, for each row, whether its set holds both flaky tests and
// others. In a set of flaky tests alone, whatever marks the set would pass for risk.
func comparableRows(rows []row) func(*row) bool {
	sets := map[string]balance{}
	for i := range rows {
		sets[rows[i].Set] = sets[rows[i].Set].add(&rows[i])
	}
	return func(r *row) bool { return r.Origin != features.Repaired && sets[r.Set].mixed() }
}

func weighRiskByClass(rows []row, beta float64) {
	usable, all := comparableRows(rows), balance{}
	for i := range rows {
		if usable(&rows[i]) {
			all = all.add(&rows[i])
		}
	}
	mean := (all.flaky*effectiveWeight(all.flaky, beta) + all.others*effectiveWeight(all.others, beta)) / (all.flaky + all.others)
	for i := range rows {
		rows[i].riskWeight = 0
		if usable(&rows[i]) {
			rows[i].riskWeight = effectiveWeight(all.of(&rows[i]), beta) / mean
		}
	}
}

func projectBalances(rows []row) map[project]balance {
	projects := map[project]balance{}
	for i := range rows {
		projects[rows[i].project()] = projects[rows[i].project()].add(&rows[i])
	}
	return projects
}

func anyProjectIsMixed(rows []row) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(projectBalances(rows))), balance.mixed)
}

// weighRiskByProject gives a project's flaky tests the same total weight as its
// others, so that nothing that marks a project or a set can predict the label.
func weighRiskByProject(rows []row) {
	usable, projects := comparableRows(rows), projectBalances(rows)
	if !anyProjectIsMixed(rows) { // Each project has one label, so only projects can be compared.
		weighRiskByClass(rows, 0.9999)
		return
	}
	for i := range rows {
		r := &rows[i]
		r.riskWeight = 0
		if b := projects[r.project()]; usable(r) && b.mixed() {
			r.riskWeight = damped(b.flaky) / b.of(r)
		}
	}
}
