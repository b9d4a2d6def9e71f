package gitlabels

import "testing"

func TestSubjects(t *testing.T) {
	for subject, want := range map[string]bool{
		"Fix flaky CartTest": true, "Deflake the cart": true, "De-flaky the metrics": true, "Reduce flakyness": true, "[FIXED] Flapper": true,
		"CartTest fails intermittently": true, "Fix a race in testAdds": true, "Stabilize TestCart": true, "Fix a test flake": true,
		"CartIT fails randomly": true,

		"Fix flakes": false, "Run pyflakes on the tests": false, "Add flake8 to the tests": false, "Support Snowflake in tests": false,
		"Upgrade flapdoodle": false, "Fix a race in the cart": false, "Fix a race in the latest cart": false,
		"Add a test for the race in Cart": false, `Revert "Fix flaky CartTest"`: false,
	} {
		if got := speaksOfFlakyTest(subject); got != want {
			t.Errorf("%q: got %t", subject, got)
		}
	}
}

func TestAPlainWordNamesATestOnlyAfterItsClass(t *testing.T) {
	for _, c := range []struct {
		subject, id string
		want        bool
	}{
		{"Fix flaky addsItems()", "p.CartTest#addsItems", true},
		{"Fix flaky addsItemsTwice", "p.CartTest#addsItems", false},
		{"Fix flaky `CartTest.timeout`", "p.CartTest#timeout", true},
		{"Raise a timeout in flaky CartTest", "p.CartTest#timeout", false},
	} {
		if got := namesTest(c.subject, c.id); got != c.want {
			t.Errorf("%q and %s: got %t", c.subject, c.id, got)
		}
	}
}
