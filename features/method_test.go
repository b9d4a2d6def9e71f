package features

import "testing"

func TestMethodTakesTheIDOfAnyRunner(t *testing.T) {
	t.Parallel()
	sources := map[string]string{
		"a.test.js": "describe('cart', () => {\nit('adds', () => {});\n});\ndescribe('mail', () => {\nit('adds', () => {});\n});\nit('adds', () => {});\n",
		"test_a.py": "class TestCart:\n    def test_adds(self): pass\nclass TestMail:\n    def test_adds(self): pass\n",
	}
	for _, c := range []struct {
		file, id string
		line     int
	}{
		{"a.test.js", "a.test.js#mail adds", 5},
		{"a.test.js", "web/a.test.js#mail > adds", 5},
		{"a.test.js", "a.test.js#mail › adds", 5},
		{"a.test.js", "mail#adds", 5},
		{"a.test.js", "Mocha Tests#adds", 7},
		{"a.test.js", "a.test.js#stock adds", 0},
		{"test_a.py", "shop.tests.test_a.TestMail#test_adds", 4},
	} {
		test, err := Method(c.file, []byte(sources[c.file]), c.id, Options{})
		if (err != nil) != (c.line == 0) || err == nil && test.Line != c.line {
			t.Errorf("%s: %+v, %v; want line %d", c.id, test, err, c.line)
		}
	}
}
