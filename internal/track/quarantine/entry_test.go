package quarantine

import (
	"testing"

	"neuroflake/internal/track/history"
)

func TestAnEntryWithItsCaseInItsIDCoversOnlyThatCase(t *testing.T) {
	t.Parallel()
	gate := Gate{List: &List{Entries: []*Entry{{Test: "p.A#takes a number(int)[1]"}}}}
	for testCase, want := range map[string]bool{"(int)[1]": true, "(int)[2]": false, "": false} {
		if got := gate.Covers(history.Key{ID: "p.A#takes a number", Case: testCase}); got != want {
			t.Errorf("case %q: got %t", testCase, got)
		}
	}
}
