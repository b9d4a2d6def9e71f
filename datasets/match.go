package datasets

import (
	"strings"

	"neuroflake/features"
	"neuroflake/internal/core"
)

// Match labels the tests that were found in the checkout, whose files are relative to its folder.
// A test that is not listed is NonFlaky. It also returns the entries of the list that name no test.
func (c *Checkout) Match(tests []features.Entry) (labels []features.Class, notFound []Listed) {
	// Lists spell a nested class with $ or with a dot, and teams often leave the package out.
	byID, byClass := map[string][]int{}, map[string][]int{}
	for i, test := range tests {
		byID[dotted(test.ID)] = append(byID[dotted(test.ID)], i)
		short := dotted(core.ShortID(test.ID))
		byClass[short] = append(byClass[short], i)
	}
	labels = make([]features.Class, len(tests))
	reported := map[Listed]bool{}
	for _, listed := range c.Listed {
		matches := within(tests, byID[dotted(listed.ID)], listed.Within)
		if short := within(tests, byClass[dotted(listed.ID)], listed.Within); len(matches) == 0 && len(short) == 1 {
			matches = short
		}
		for _, i := range matches {
			labels[i] = agreedLabel(labels[i], listed.Label)
		}
		if len(matches) == 0 && !reported[listed] {
			reported[listed] = true
			notFound = append(notFound, listed)
		}
	}
	for i := range labels {
		if labels[i] == "" {
			labels[i] = features.NonFlaky
		}
	}
	return labels, notFound
}

func dotted(id string) string { return strings.ReplaceAll(id, "$", ".") }

// within narrows tests with one id to a module. A lone test matches wherever it is,
// because a module can run tests whose sources lie outside it.
func within(tests []features.Entry, candidates []int, place string) []int {
	if place == "" || len(candidates) == 1 {
		return candidates
	}
	var inside []int
	for _, i := range candidates {
		if file := tests[i].File; file == place || strings.HasPrefix(file, place+"/") {
			inside = append(inside, i)
		}
	}
	return inside
}
