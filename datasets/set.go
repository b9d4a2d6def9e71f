// Package datasets loads labelled tests: four public research sets, a
// user's own CSV or JSON Lines file, and whole checkouts with a list of their
// flaky tests. It knows which projects belong to one family.
//
//	set, err := datasets.Load("flakebench", datasets.Options{})
package datasets

import "neuroflake/features"

// Kind is the layout, or the public set, that a Set was recognised as.
type Kind string

// The kinds of set.
const (
	FlakeBench   Kind = "flakebench"
	FlakeFlagger Kind = "flakeflagger"
	IDoFT        Kind = "idoft"
	FlakyCat     Kind = "flakycat"
	Table        Kind = "table"     // A user's own tests.
	Checkouts    Kind = "checkouts" // Whole source trees.
)

// Set is one labelled data set.
type Set struct {
	Name string
	Kind Kind
	// Rows is empty in a set of Checkouts, whose tests are known only after analysis.
	Rows      []Row
	Checkouts []Checkout
	// SHA256 is a digest of the projects, labels and sources, or of a checkout's list.
	SHA256   string
	Warnings []string
}

// Row is one labelled test. Of its fields, only Source may reach a model.
type Row struct {
	Number  int // The position in the input, counted from 1.
	Project string
	Family  string
	Name    string
	Label   features.Class
	Origin  features.Origin
	Fold    int // The published fold, or 0.
	// Excluded says why the row does not count where a model decides between flaky and not.
	Excluded string
	// Weight is the number of tests that the row stands for: 1, or more in a Sample.
	Weight float64

	// Path, Source and Method are the arguments of features.Method. Rows may share a Source.
	Path   string
	Source []byte
	Method string

	// ID and CarriageReturns are traces of how the row was collected, kept for the leak check.
	ID              string
	CarriageReturns bool
}

// Flaky reports whether the row is labelled flaky, with or without a cause.
func (r *Row) Flaky() bool { return r.Label != features.NonFlaky }

// HasCause reports whether the row is labelled with one of the five causes.
func (r *Row) HasCause() bool { return r.Flaky() && r.Label != features.Flaky }
