package history

import (
	"math"
	"slices"

	"neuroflake/internal/core"
)

// A flaky test's failure rate is taken to follow Beta(rateAlpha, rateBeta):
// most flaky tests fail rarely, so a few passes prove little. The two numbers are a
// judgement, chosen to resemble the rates in the FlakeFlagger data set.
const (
	rateAlpha = 0.2
	rateBeta  = 4
	// stillFlaky is the belief, just after a flake, that nobody has fixed it. It is a judgement.
	stillFlaky = 0.99
)

// Observation is what the records of one test say about its risk.
type Observation struct {
	Runs, Failures, Flakes int
	// Proven is true for a test that is known to be flaky, if only by a verdict.
	Proven bool
	// Causes are those that experiments showed.
	Causes []core.Cause
	// Risk is the probability that the test is flaky, given its source and its runs.
	Risk float64
}

// Observe updates a static risk by Bayes' rule, from the records of a test's cases.
// Failures on code that never passed say nothing about flakiness.
func Observe(staticRisk float64, cases []*Record) Observation {
	var o Observation
	passes, flaky := 0, 0.0
	for _, record := range cases {
		s := record.Stats()
		// A run of a test runs all of its cases.
		o.Runs, o.Failures, o.Flakes = max(o.Runs, s.Runs), max(o.Failures, s.Failures), max(o.Flakes, s.Flakes)
		passes = max(passes, s.Passes)
		if proof := record.Proof(); proof != nil {
			if o.Proven = true; proof.Verdict != nil {
				o.Causes = proof.Verdict.Causes
			}
			since := record.PassesSinceFailure()
			flaky = max(flaky, posterior(stillFlaky, allPass(since, rateAlpha+float64(s.Flakes), rateBeta+float64(s.Passes-since))))
		}
	}
	o.Risk = max(flaky, posterior(staticRisk, allPass(passes, rateAlpha, rateBeta)))
	return o
}

// allPass is the chance that a test with a failure rate from Beta(alpha, beta) passes n times.
func allPass(n int, alpha, beta float64) float64 {
	logGamma := func(x float64) float64 {
		value, _ := math.Lgamma(x)
		return value
	}
	runs := float64(n)
	return math.Exp(logGamma(beta+runs) - logGamma(beta) + logGamma(alpha+beta) - logGamma(alpha+beta+runs))
}

// posterior weighs a prior by the likelihood of what a test that is not flaky always shows.
func posterior(prior, likelihood float64) float64 {
	return prior * likelihood / (prior*likelihood + 1 - prior)
}

// OfFile returns the records, among those with one id, that belong to a source
// file of a module. Unless the id is shared by several files, all of them do.
func OfFile(records []*Record, file, module string, shared bool) []*Record {
	return slices.DeleteFunc(slices.Clone(records), func(r *Record) bool {
		if r.File != "" {
			return r.File != file && (shared || r.Module != module)
		}
		return shared && r.Module != module
	})
}
