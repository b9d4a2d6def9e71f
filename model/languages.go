package model

import (
	"maps"
	"math"
	"slices"

	"neuroflake/features"
	"neuroflake/internal/lang/languages"
)

// assumedRate is Info.CalibratedOn when the labels give no share of flaky tests.
const assumedRate = "an assumed rate"

// For returns the model that scores a test. That is m itself, unless m is built in: those know Java, and hand the other languages to one model of their own.
func (m *Model) For(test *features.Test) *Model {
	if m.others != nil && !m.knows(test.Language()) {
		return m.others
	}
	return m
}

// Others returns the model to which a built-in one hands the languages other than Java. It is nil for any other model.
func (m *Model) Others() *Model { return m.others }

func (m *Model) knows(language string) bool {
	if trained := m.stored.Info.Languages; trained != nil {
		return slices.Contains(trained, language)
	}
	return language == languages.DefaultName()
}

// isCalibratedFor reports whether labels with a true share of flaky tests stand behind a test's risk.
func (m *Model) isCalibratedFor(test *features.Test) bool {
	return m.stored.Info.CalibratedOn != assumedRate && m.knows(test.Language())
}

// alignLanguages records the languages of the rows, and gives the usual test of each the same score. The weights
// are fitted within projects, so they say nothing about how a long test in Go compares with a short one in Python.
func (m *Model) alignLanguages(held []heldOut) {
	type mean struct{ sum, count float64 }
	means, all := map[string]mean{}, mean{}
	for _, h := range held {
		own := means[h.Test.Language()]
		if h.isRival() {
			own = mean{own.sum + h.scores[riskScore], own.count + 1}
			all = mean{all.sum + h.scores[riskScore], all.count + 1}
		}
		means[h.Test.Language()] = own
	}
	if names := slices.Sorted(maps.Keys(means)); !slices.Equal(names, []string{languages.DefaultName()}) {
		m.stored.Info.Languages = names
	}
	if len(means) < 2 {
		return
	}
	offsets := map[string]float64{}
	for language, own := range means {
		if own.count > 0 {
			offsets[language] = all.sum/all.count - own.sum/own.count
		}
	}
	for i := range held {
		held[i].scores[riskScore] += offsets[held[i].Test.Language()]
	}
	m.stored.Calibration.Offsets = offsets
}

// isDrawn reports whether a row was picked to go with some flaky tests, so that their share is a choice and no measurement.
func isDrawn(h heldOut) bool {
	return h.Origin == features.Sampled || h.Origin == features.Unlabelled && h.Test.Context != features.ProjectContext
}

// assumeBaseRate weighs each language's other tests so that its flaky ones have the assumed share.
// How many times likelier one test is to be flaky than another does not depend on that share, and so is still measured.
func assumeBaseRate(held []heldOut) {
	byLanguage := map[string][]heldOut{}
	for _, h := range held {
		byLanguage[h.Test.Language()] = append(byLanguage[h.Test.Language()], h)
	}
	for _, rows := range byLanguage {
		if !hasBothLabels(rows) {
			continue
		}
		factor := math.Exp(logit(flakyShare(rows)) - logit(assumedBaseRate))
		for _, h := range rows {
			if !h.flaky() {
				h.stands *= factor
			}
		}
	}
}
