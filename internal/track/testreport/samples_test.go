package testreport

import (
	"encoding/csv"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"neuroflake/internal/testutil/shareddata"
)

func sample(t *testing.T, name string) *Report {
	t.Helper()
	report, err := ReadFile(shareddata.Path(t, "reports", name))
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func TestSampleCountsAndProblems(t *testing.T) {
	t.Parallel()
	file, err := os.Open(shareddata.Path(t, "reports", "expected.csv"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	rows, err := csv.NewReader(file).ReadAll()
	if err != nil || len(rows) < 2 {
		t.Fatalf("%d rows, error %v", len(rows), err)
	}
	problems := map[string][]ProblemKind{
		"go/build-failed.jsonl":  {BuildFailed},
		"go/timeout.jsonl":       {Aborted},
		"go/multi-package.jsonl": {SetupFailed},
	}
	for _, row := range rows[1:] {
		report := sample(t, row[0])
		if got, want := fmt.Sprint(report.Counts()), "{"+strings.Join(row[6:12], " ")+"}"; got != want {
			t.Errorf("%s: counts %s, want %s", row[0], got, want)
		}
		var kinds []ProblemKind
		for _, problem := range report.Problems {
			kinds = append(kinds, problem.Kind)
		}
		if !slices.Equal(kinds, problems[row[0]]) {
			t.Errorf("%s: problems %v, want %v", row[0], report.Problems, problems[row[0]])
		}
	}
}

func TestNamesakesAreNoFlakes(t *testing.T) {
	t.Parallel()
	for name, want := range map[string]Counts{
		"gradle-name-collision.xml":        {Tests: 5, Passed: 4, Failed: 1},
		"gradle-name-collision-merged.xml": {Tests: 5, Passed: 4, Failed: 1},
		"jest-same-title.xml":              {Tests: 10, Passed: 10},
	} {
		if got := sample(t, "ambiguous/"+name).Counts(); got != want {
			t.Errorf("%s: %+v, want %+v", name, got, want)
		}
	}
}

func TestSampleIdentities(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		file          string
		dialect       Dialect
		id, parameter string
	}{
		{"surefire/junit5-parameterised.xml", Surefire, "p.ATest#other", "(String)[2]"},
		{"surefire/junit5-parameterised.xml", Surefire, "p.ATest$Inner#deep", ""},
		{"gradle/retry-flaky.xml", Gradle, "org.test.sample.FlakyTestSuite#flakyTest", ""},
		{"pytest/parameterised-xfail.xml", Pytest, "tests.test_lib#test_parameterized", "[param1]"},
		{"jest/basic.xml", Jest, "__tests__/main.test.js#Test 1 Test 1.1 Failing test", ""},
		{"nextest/stress.xml", Nextest, "nextest-filtering::match#test_expr_deps", ""},
		{"testng/native-data-provider.xml", TestNG, "org.jenkins.TestDataProvider#test", "[3]"},
		{"go/flaky-rerun.jsonl", GoTest, "gotest.tools/gotestsum/testdata/e2e/flaky#TestFailsOften", ""},
	} {
		report := sample(t, c.file)
		found := slices.ContainsFunc(report.Tests, func(test *Test) bool { return test.ID == c.id && test.Case == c.parameter })
		if !found || report.Dialect != c.dialect {
			t.Errorf("%s: dialect %s, found %s%s: %v", c.file, report.Dialect, c.id, c.parameter, found)
		}
	}
}
