package eval

import (
	"strings"

	"neuroflake/datasets"
	"neuroflake/features"
	"neuroflake/internal/core"
)

// Sample is a labelled row with its analysed test.
type Sample struct {
	datasets.Row
	Test *features.Test

	set        *datasets.Set
	onlyFamily bool   // Its set has no other family.
	digest     string // Of the canonical form, also when Test holds raw tokens.
	// failure says why the row could not be analysed. Its Test is then empty, and it is never trained on.
	failure error
}

// trains reports whether a model may learn from the sample. A flaky row that
// cleaning removed still teaches its cause; a non-flaky one is merely doubtful.
func (s *Sample) trains() bool { return s.failure == nil && (s.Flaky() || s.Excluded == "") }

// class names the sample's top-level test class, or failing that its body.
func (s *Sample) class() string {
	if s.Test != nil {
		if class, _, _ := strings.Cut(core.ContainerOf(s.Test.ID), "$"); class != "" {
			return class
		}
	}
	if class := classInName(s.Name); class != "" {
		return class
	}
	return s.digest
}

// classInName returns what precedes the method in a row's name, which data sets write as an id or with a dot.
func classInName(name string) string { return name[:max(strings.LastIndexAny(name, ".#"), 0)] }

// Prediction is what a model that never saw a sample's family says about it.
type Prediction struct {
	*Sample
	// Fold is the fold that held the sample out. In inner validation, Outer is the fold that was set aside.
	Fold, Outer  int
	Risk         float64
	Class, Cause features.Class
}
