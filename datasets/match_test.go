package datasets

import (
	"slices"
	"testing"

	"neuroflake/features"
)

func TestMatch(t *testing.T) {
	t.Parallel()
	tests := []features.Entry{
		{ID: "p.A#same", File: "core/A.java"}, {ID: "p.A#same", File: "core-io/A.java"},
		{ID: "p.B$In#nested", File: "B.java"}, {ID: "p.B#short", File: "B.java"}, {ID: "p.B#twice", File: "B.java"},
		{ID: "p.C#vague", File: "p/C.java"}, {ID: "q.C#vague", File: "q/C.java"},
	}
	gone, vague := Listed{"p.B#gone", "", features.Flaky}, Listed{"C#vague", "", features.Flaky}
	checkout := Checkout{Listed: []Listed{
		{"p.A#same", "core", features.Time}, {"p.B.In#nested", "elsewhere", features.Concurrency}, {"B#short", "", features.AsyncWait},
		{"p.B#twice", "", features.Time}, {"p.B#twice", "", features.Concurrency}, gone, gone, vague,
	}}
	labels, notFound := checkout.Match(tests)
	want := []features.Class{features.Time, features.NonFlaky, features.Concurrency, features.AsyncWait, features.Flaky, features.NonFlaky, features.NonFlaky}
	if !slices.Equal(labels, want) || !slices.Equal(notFound, []Listed{gone, vague}) {
		t.Errorf("got %v, and not found %v", labels, notFound)
	}
}
