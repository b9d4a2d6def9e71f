package experiment

import (
	"slices"

	"neuroflake/internal/core"
)

func byContainer(ids []string) [][]string {
	var groups [][]string
	index := map[string]int{}
	for _, id := range ids {
		at, known := index[core.ContainerOf(id)]
		if !known {
			at, index[core.ContainerOf(id)], groups = len(groups), len(groups), append(groups, nil)
		}
		groups[at] = append(groups[at], id)
	}
	return groups
}

// splitsAContainer reports whether some test runs between two of another container. No build does that.
func splitsAContainer(before []string, last string) bool {
	order := append(slices.Clip(before), last)
	return !slices.Equal(order, slices.Concat(byContainer(order)...))
}

// regrouped puts the tests of each container together, and those of the last test's container last.
func regrouped(before []string, last string) []string {
	backwards := append(slices.Clone(before), last)
	slices.Reverse(backwards)
	order := slices.Concat(byContainer(backwards)...)
	slices.Reverse(order)
	return order[:len(before)]
}
