package gitlabels

import "testing"

func TestMarkersAreRemoved(t *testing.T) {
	for marked, want := range map[string]string{
		"  @Ignore(\"a ) b\") // later\n  @Test\n":                              "  @Test\n",
		"@pytest.mark.flaky(\n    reruns=3,\n)  # CI\ndef test_a():\n":          "def test_a():\n",
		"    if slow:\n        self.skipTest('flaky')\n":                        "    if slow:\n        pass\n",
		"\tt.Skipf(\"flaky: %s\", why())\n\trun()\n":                            "\trun()\n",
		"  it.skip('adds', function () {\n    this.retries(3);\n    add();\n":   "  it('adds', function () {\n    add();\n",
		"xdescribe(\"cart\", () => {\n  test.skip(isWindows, 'flaky');\n})":     "describe(\"cart\", () => {\n})",
		"@Ignore @Test void a() {}\n@IgnoreExtra\nreader.Skip(3).Read()\n@a(\n": "@Ignore @Test void a() {}\n@IgnoreExtra\nreader.Skip(3).Read()\n@a(\n",
		"@flaky(\nunclosed\\": "@flaky(\nunclosed\\",
	} {
		if got := Unmarked(marked); got != want {
			t.Errorf("%q became %q", marked, got)
		}
	}
}
