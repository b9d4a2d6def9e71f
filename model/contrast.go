package model

import (
	"math/rand/v2"

	"neuroflake/features"
)

// contrast says that one row must score above another. Both are of one project, so
// that nothing that marks a project or a set can pass for risk.
type contrast struct {
	above, below int
	weight       float64
}

// rivalsPerRow is how many other tests a flaky one is compared with. More change the weights no further.
const rivalsPerRow = 50

// contrasts sets each flaky row against others of its project, and against its own repair.
func contrasts(rows []row, c *Config) (all []contrast) {
	group := func(*row) project { return project{} }
	if c.ByProject && anyProjectIsMixed(rows) {
		group = (*row).project
	}
	rivals := map[project][]int{}
	for i := range rows {
		if r := &rows[i]; r.riskWeight > 0 && !r.flaky() {
			rivals[group(r)] = append(rivals[group(r)], i)
		}
	}
	random := rand.New(rand.NewPCG(c.Seed, 4))
	for i := range rows {
		r := &rows[i]
		if r.riskWeight == 0 || !r.flaky() {
			continue
		}
		others := rivals[group(r)]
		count := min(len(others), rivalsPerRow)
		for _, k := range random.Perm(len(others))[:count] {
			all = append(all, contrast{i, others[k], r.riskWeight / float64(count)})
		}
	}
	for _, repair := range repairs(rows) {
		repair.weight *= c.RepairWeight
		all = append(all, repair)
	}
	return all
}

// repairs pairs each repaired row with its flaky self, which has the same id. Each project's pairs are damped.
func repairs(rows []row) (pairs []contrast) {
	type test struct {
		project
		id string
	}
	latest, before := map[test]int{}, map[test][]int{}
	for i := range rows {
		if r := &rows[i]; r.flaky() && !r.Copy {
			before[test{r.project(), r.Test.ID}] = append(before[test{r.project(), r.Test.ID}], i)
		}
	}
	counts := map[project]float64{}
	for i := range rows {
		r := &rows[i]
		key := test{r.project(), r.Test.ID}
		// A test that was repaired twice pairs in the order of its rows.
		if r.Origin == features.Repaired && !r.Copy && latest[key] < len(before[key]) {
			pairs = append(pairs, contrast{above: before[key][latest[key]], below: i})
			latest[key]++
			counts[key.project]++
		}
	}
	for i, pair := range pairs {
		pairs[i].weight = 1 / damped(counts[rows[pair.above].project()])
	}
	return pairs
}

// rankingLoss is the logistic loss of the differences between scores.
func rankingLoss(rows []row, contrasts []contrast, w, gradient []float64) (loss float64) {
	scores, slopes := make([]float64, len(rows)), make([]float64, len(rows))
	for i := range rows {
		scores[i] = dot(w, &rows[i].point)
	}
	for _, c := range contrasts {
		value, slope := focalLoss(scores[c.above]-scores[c.below], true, 0)
		loss += c.weight * value
		slopes[c.above] += c.weight * slope
		slopes[c.below] -= c.weight * slope
	}
	for i, slope := range slopes {
		if slope != 0 {
			addScaled(gradient, slope, &rows[i].point)
		}
	}
	return loss
}

// centre sets the bias, which differences leave open, so that the models of different folds score alike.
func centre(rows []row, w weights) {
	var sum, total float64
	for i := range rows {
		sum += rows[i].riskWeight * dot(w, &rows[i].point)
		total += rows[i].riskWeight
	}
	if total > 0 {
		w[len(w)-1] -= sum / total
	}
}
