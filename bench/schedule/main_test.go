package main

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestUniformMatchesItsFormula(t *testing.T) {
	tests := make([]test, 1000)
	for i := range tests {
		tests[i].failureRate = 0.2
	}
	found, spent := measure(strategies()[0], []project{{tests: tests}}, 5, 10)
	if want := 1000 * (1 - math.Pow(0.8, 5) - math.Pow(0.2, 5)); math.Abs(found[0]-want) > 15 || math.Round(spent) != 5000 {
		t.Errorf("found %.1f in %.0f runs, want about %.1f in 5000", found[0], spent, want)
	}
}

func TestLoadJoinsByRow(t *testing.T) {
	write := func(content string) string {
		path := filepath.Join(t.TempDir(), "table.csv")
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	tests := write("project,class,failing_runs,passing_runs\na,A,1,3\na,A,4,0\nb,B,0,4\n")
	projects, err := load(tests, write("row,project,risk\n3,b,0.25\n1,a,0.75\n"))
	if err != nil || projects[0].tests[0] != (test{"1", "A", 0.75, 0.25}) || projects[0].tests[1] != (test{"2", "A", 0.5, 1}) {
		t.Errorf("%+v, %v", projects, err)
	}
	if _, err := load(tests, write("row,project,risk\n1,a,0.75\n3,a,0.25\n")); err == nil || !strings.Contains(err.Error(), "row 3") {
		t.Errorf("predictions for other rows: %v", err)
	}
}
