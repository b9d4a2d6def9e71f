package testreport

import (
	"slices"
	"strings"

	"neuroflake/internal/core"
)

// A Go test fails with any of its subtests, and passes when a filter runs few or none of them.

// stoppedParent reports whether a subtest called FailNow on its parent, which skips the subtests after it.
func stoppedParent(subtest *Failure) bool {
	return strings.Contains(subtest.Text, "subtest may have called FailNow on a parent test")
}

// inherit marks a parent's silent failure as that of its subtests.
func (f *Failure) inherit(subtests []*Failure) {
	switch {
	case f.Message != "" || len(subtests) == 0:
	case slices.ContainsFunc(subtests, stoppedParent):
		f.Message = "a subtest called FailNow on this test, so its later subtests did not run"
	default:
		f.Inherited = true
	}
}

// passUp settles the attempt that just ended against its subtests, and keeps its failure for its parents.
func (p *goPackage) passUp(name string, attempt Attempt) {
	subtests := p.failedSubtests[name]
	delete(p.failedSubtests, name)
	if attempt.Outcome != core.Failed {
		return
	}
	attempt.Failure.inherit(subtests)
	for i, c := range name {
		if c == '/' {
			p.failedSubtests[name[:i]] = append(p.failedSubtests[name[:i]], attempt.Failure)
		}
	}
}

// subtestsOfFailed maps each test that failed to its subtests at any depth.
func subtestsOfFailed(tests []*Test) map[*Test][]*Test {
	failed := map[[2]string]*Test{}
	for _, test := range tests {
		if test.failures() > 0 {
			failed[[2]string{test.ID, test.Case}] = test
		}
	}
	subtests := map[*Test][]*Test{}
	for _, test := range tests {
		for i, c := range test.Case {
			if c != '/' {
				continue
			}
			if parent := failed[[2]string{test.ID, test.Case[:i]}]; parent != nil {
				subtests[parent] = append(subtests[parent], test)
			}
		}
	}
	return subtests
}

// markInherited is passUp for XML, which does not say which attempts ran together.
func markInherited(tests []*Test) {
	for parent, subtests := range subtestsOfFailed(tests) {
		var failures []*Failure
		for _, subtest := range subtests {
			for _, attempt := range subtest.Attempts {
				if attempt.Outcome.Unsuccessful() {
					failures = append(failures, attempt.Failure)
				}
			}
		}
		for _, failure := range parent.Failures() {
			failure.inherit(failures)
		}
	}
}

// dropPartialPasses takes back a failed parent's passes when they did not run what had failed.
func dropPartialPasses(report *Report) {
	parents := subtestsOfFailed(report.Tests)
	if len(parents) == 0 {
		return
	}
	order := map[*Test]int{}
	for i, test := range report.Tests {
		order[test] = i
	}
	var unproven []*Test
	for parent, subtests := range parents {
		var someFailed, someNeverPassed, ranWhole bool
		for _, subtest := range subtests {
			if subtest.failures() > 0 {
				someFailed = true
				someNeverPassed = someNeverPassed || subtest.passes() == 0
				continue
			}
			// A rerun of the failed subtests alone would have left this one out.
			cameLater := report.IsStream && order[subtest] > order[parent]
			ranWhole = ranWhole || cameLater || len(subtest.Attempts) > parent.failures()
		}
		// A parent with a failure of its own may have stopped before its other subtests.
		if someNeverPassed || someFailed && len(parent.Failures()) > 0 && !ranWhole {
			unproven = append(unproven, parent)
		}
	}
	for _, parent := range unproven {
		parent.dropPasses()
	}
}
