package gitlabels

import "testing"

func TestSubjects(t *testing.T) {
	for subject, want := range map[string]bool{
		"Fix flaky CartTest": true, "Deflake the cart": true, "De-flaky the metrics": true, "Reduce flakyness": true, "[FIXED] Flapper": true,
		"CartTest fails intermittently": true, "Fix a race in testAdds": true, "Stabilize TestCart": true, "Fix a test flake": true,
		"CartIT fails randomly": true,

		"Fix flakes": false, "Run pyflakes on the tests": false, "Add flake8 to the tests": false, "Support Snowflake in tests": false,
		"Upgrade flapdoodle": false, "Fix a race in the cart": false, "Fix a race in the latest cart": false,
		"Run the tests with -race": false, "Skip a slow test under the race detector": false,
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
		{"Fix flaky test 'cart adds an item'", "cart.test.js#cart adds an item", true},
		{"Fix flaky cart tests", "cart.test.js#cart tests", false},
		{"Raise a timeout in flaky CartTest", "p.CartTest#timeout", false},
	} {
		if got := namesTest(c.subject, c.id); got != c.want {
			t.Errorf("%q and %s: got %t", c.subject, c.id, got)
		}
	}
}

func TestAPlainWordNamesNoFile(t *testing.T) {
	const subject = "Fix a flaky test of the cache in CartTest, stock.test.ts and test_mail"
	for file, want := range map[string]bool{"CartTest.java": true, "src/stock.test.ts": true, "test_mail.py": true, "test/test.js": false, "test/cache.js": false} {
		if got := namesFile(subject, file); got != want {
			t.Errorf("%s: got %t", file, got)
		}
	}
}
