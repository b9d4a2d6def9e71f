package testreport

import "testing"

func TestCasesOfNamesWithSpaces(t *testing.T) {
	t.Parallel()
	if method, parameters := splitJavaName("in Surefire 2{int}[1]"); method != "in Surefire 2" || parameters != "(int)[1]" {
		t.Errorf("got %q and %q", method, parameters)
	}
	for _, c := range [][2]string{
		{"takes a number", "(int)[1]"}, {"adds it (twice)", "(int[], String)[12]"}, {"runs in JUnit 4", "[0]"}, {"has a label", "[0: a b]"},
		{"ends (in brackets)", ""}, {"is unrolled [a: 1, #0]", ""}, {"cites [1]", ""}, {"[1] a list[2]", ""},
	} {
		if method, parameters := splitJavaName(c[0] + c[1]); method != c[0] || parameters != c[1] {
			t.Errorf("%q in a report is %q and %q", c, method, parameters)
		}
		if id, testCase := SplitID("p.A#" + c[0] + c[1]); id != "p.A#"+c[0] || testCase != c[1] {
			t.Errorf("%q as an id is %q and %q", c, id, testCase)
		}
	}
}
