package schedule

import "math"

const (
	// Flaky tests fail anywhere from once in a thousand runs to nearly always,
	// and we favour no order of magnitude.
	lowestRate = 0.001
	ratePoints = 200
	// No prediction is certain.
	minRisk, maxRisk = 0.0001, 0.99
	// brokenShare is the assumed share of tests that always fail.
	brokenShare = 0.01
	// clustering is the shape of the gamma distribution that scales the risks of a whole class.
	// At 1/6, one flake makes its siblings seven times as likely to be flaky: in IDoFT, 21% of
	// a flaky test's siblings are flaky too, against about 3% of all tests.
	clustering = 1.0 / 6
)

// belief holds the chances that a flaky test passes, or fails, n times in a row.
type belief struct{ passing, failing []float64 }

// streaks returns both chances, extending the tables as needed.
func (b *belief) streaks(n int) (passing, failing float64) {
	for length := len(b.passing); length <= n; length++ {
		passing, failing = 0, 0
		for i := range ratePoints {
			rate := math.Pow(lowestRate, (float64(i)+0.5)/ratePoints)
			passing += math.Pow(1-rate, float64(length)) / ratePoints
			failing += math.Pow(rate, float64(length)) / ratePoints
		}
		b.passing, b.failing = append(b.passing, passing), append(b.failing, failing)
	}
	return b.passing[n], b.failing[n]
}

// surprise returns the chance that the next run ends a streak, given the odds that the test is flaky.
func (b *belief) surprise(odds float64, passes, failures int) float64 {
	passing, failing := b.streaks(passes + failures)
	passingOn, failingOn := b.streaks(passes + failures + 1)
	if failures > 0 {
		return odds * (failing - failingOn) / (odds*failing + brokenShare)
	}
	return odds * (passing - passingOn) / (odds*passing + 1)
}

// exposure returns the chance that a flaky test would have shown itself by now.
func (b *belief) exposure(runs int) float64 {
	passing, _ := b.streaks(runs)
	return 1 - passing
}
