package main

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"

	"neuroflake/features"
	"neuroflake/model"
)

const (
	resamples = 2000
	// minFlakyToRank is that of eval's ranking protocol.
	minFlakyToRank = 5
	javaModel      = "model/embedded/symbolic.json"
)

// ranker is one way to order the rows.
type ranker struct {
	name   string
	scores []float64
}

func score(ctx context.Context, w io.Writer, work, flakyCat string) error {
	rows, err := loadRows(work)
	if err != nil {
		return err
	}
	causes, _, err := loadCauses(flakyCat)
	if err != nil {
		return err
	}
	java, err := model.Load(javaModel) // From its file, it hands no test to another model.
	if err != nil {
		return err
	}
	rankers := []ranker{{name: "Length"}, {name: "Risky calls"}, {name: "Java's model"}, {name: "One for each"}, {name: "With IDoFT"}, {name: "Built in"}}
	for _, r := range rows {
		rankers[0].scores, rankers[1].scores = append(rankers[0].scores, float64(r.Length)), append(rankers[1].scores, float64(r.RiskyCalls))
	}
	if rankers[2].scores, err = risks(ctx, rows, func(*row) (*model.Model, error) { return java, nil }); err != nil {
		return err
	}
	if rankers[3].scores, err = outOfFold(ctx, rows, rows, causes, func(r *row) string { return groupLanguages[r.group][0] }); err != nil {
		return err
	}
	pooled := func(*row) string { return "" }
	if rankers[4].scores, err = outOfFold(ctx, rows, rows, causes, pooled); err != nil {
		return err
	}
	if rankers[5].scores, err = outOfFold(ctx, rows, keep(rows, (*row).isMined), causes, pooled); err != nil {
		return err
	}
	writeTable(w, "All repositories", rows, rankers, func(*row) bool { return true })
	writeTable(w, "Unread repositories", rows, rankers, func(r *row) bool { return r.isUnread })
	writeFindings(w, rows)
	return nil
}

// writeTable gives each ranker's AUC, and the last one's gain over the better of the first two.
func writeTable(w io.Writer, title string, rows []row, rankers []ranker, counts func(*row) bool) {
	fmt.Fprintf(w, "%s\n\n| Labels | Repositories | Flaky |", title)
	for _, r := range rankers {
		fmt.Fprintf(w, " %s |", r.name)
	}
	fmt.Fprintln(w, " Gain | Mean by repository |")
	for _, group := range groups {
		var all []standings
		for _, r := range rankers {
			all = append(all, standingsOf(rows, r.scores, func(r *row) bool { return r.group == group && counts(r) }))
		}
		shipped := all[len(all)-1]
		fmt.Fprintf(w, "| %s | %d | %d |", group, len(shipped), len(slices.Concat(shipped...)))
		for _, s := range all {
			fmt.Fprintf(w, " %s |", withInterval(len(s), s.auc))
		}
		gain := func(drawn []int) float64 { return shipped.auc(drawn) - max(all[0].auc(drawn), all[1].auc(drawn)) }
		fmt.Fprintf(w, " %s | %.3f |\n", withInterval(len(shipped), gain), shipped.meanByRepository())
	}
	fmt.Fprintln(w)
}

// standings holds, for each repository and each of its flaky tests, the share of its snapshot's other tests that score lower. Ties count half.
type standings [][]float64

func standingsOf(rows []row, scores []float64, counts func(*row) bool) (all standings) {
	others := map[string][]float64{}
	for i, r := range rows {
		if !r.isFlaky() {
			others[r.Snapshot] = append(others[r.Snapshot], scores[i])
		}
	}
	last := ""
	for i, r := range rows {
		if !r.isFlaky() || !counts(&r) || others[r.Snapshot] == nil {
			continue
		}
		below := 0.0
		for _, other := range others[r.Snapshot] {
			if other < scores[i] {
				below++
			} else if other == scores[i] {
				below += 0.5
			}
		}
		if r.name != last {
			all, last = append(all, nil), r.name
		}
		all[len(all)-1] = append(all[len(all)-1], below/float64(len(others[r.Snapshot])))
	}
	return all
}

// auc pools the flaky tests of some repositories.
func (s standings) auc(drawn []int) float64 {
	var pooled []float64
	for _, i := range drawn {
		pooled = append(pooled, s[i]...)
	}
	return stat.Mean(pooled, nil)
}

func (s standings) meanByRepository() float64 {
	var means []float64
	for _, one := range s {
		if len(one) >= minFlakyToRank {
			means = append(means, stat.Mean(one, nil))
		}
	}
	return stat.Mean(means, nil)
}

// withInterval measures all of n repositories, and gives the 95% interval of a bootstrap over them.
func withInterval(n int, measure func(drawn []int) float64) string {
	random, drawn := rand.New(rand.NewPCG(1, 1)), make([]int, n)
	for i := range drawn {
		drawn[i] = i
	}
	whole, values := measure(drawn), make([]float64, resamples)
	for k := range values {
		for i := range drawn {
			drawn[i] = random.IntN(n)
		}
		values[k] = measure(drawn)
	}
	slices.Sort(values)
	return fmt.Sprintf("%.3f (%.2f to %.2f)", whole, values[resamples/40], values[resamples-1-resamples/40])
}

// writeFindings says how many tests a definite finding puts at risk.
func writeFindings(w io.Writer, rows []row) {
	hasFinding := func(r *row) bool {
		return slices.ContainsFunc(r.Test.Findings, func(f features.Finding) bool { return f.Definite })
	}
	fmt.Fprintln(w, "| Labels | Flaky tests with a finding | Others with a finding |")
	for _, group := range groups {
		fmt.Fprintf(w, "| %s |", group)
		for _, flaky := range []bool{true, false} {
			side := keep(rows, func(r *row) bool { return r.group == group && r.isFlaky() == flaky })
			found := len(keep(side, hasFinding))
			fmt.Fprintf(w, " %d of %d, %.1f%% |", found, len(side), 100*float64(found)/float64(len(side)))
		}
		fmt.Fprintln(w)
	}
}
