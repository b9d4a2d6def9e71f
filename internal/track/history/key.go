package history

import (
	"cmp"
	"strings"

	"neuroflake/internal/project/checkout"
	"neuroflake/internal/track/testreport"
)

// Key identifies a test.
type Key struct {
	ID      string `json:"id"`
	Case    string `json:"case,omitempty"`
	Variant string `json:"variant,omitempty"`
	Module  string `json:"module,omitempty"`
}

// KeyOf returns the key under which a report's test is recorded.
func KeyOf(test *testreport.Test, place checkout.Place) Key {
	return Key{test.ID, test.Case, test.Variant, place.Module}
}

// Compare orders keys so that the cases of one test in one module stand together.
func (k Key) Compare(other Key) int {
	// Most ids differ, and cmp.Or would compare the other fields all the same.
	if order := strings.Compare(k.ID, other.ID); order != 0 {
		return order
	}
	return cmp.Or(strings.Compare(k.Module, other.Module), strings.Compare(k.Case, other.Case), strings.Compare(k.Variant, other.Variant))
}

// Name is the test's id with all that tells it from others.
func (k Key) Name() string {
	name := k.ID + k.Case
	if k.Variant != "" {
		name += " in " + k.Variant
	}
	if k.Module != "" {
		name += " (" + k.Module + ")"
	}
	return name
}
