//go:build ignore

// This file is compiled into a package's test binary through an overlay, under that package's name.
// It must stay valid in every version of Go that a module may declare.

package inject

import (
	"flag"
	"io/ioutil"
	"os"
	"strings"
	"testing"
	_ "unsafe" // For linkname.
)

// These are the lists that go test generates. They are static data, so they are complete before any init runs.
var (
	//go:linkname neuroflakeTests main.tests
	neuroflakeTests []testing.InternalTest
	//go:linkname neuroflakeExamples main.examples
	neuroflakeExamples []testing.InternalExample
	//go:linkname neuroflakeFuzzTargets main.fuzzTargets
	neuroflakeFuzzTargets []testing.InternalFuzzTarget
)

// init reads a plan, which has a line of names for each step. Each step is one round of -count,
// so that parallel tests end with their step. The first test of a round fills in the others.
func init() {
	path := os.Getenv("NEUROFLAKE_STEPS")
	if path == "" {
		return
	}
	// A test may start this binary again as a helper.
	os.Unsetenv("NEUROFLAKE_STEPS")
	plan, err := ioutil.ReadFile(path)
	if err != nil {
		panic(err)
	}
	steps := neuroflakeSteps(string(plan))
	neuroflakeKeepListed(string(plan))
	longest := 0
	for _, step := range steps {
		if len(step) > longest {
			longest = len(step)
		}
	}
	slots := make([]testing.InternalTest, 1+longest)
	round := 0
	slots[0] = testing.InternalTest{Name: "neuroflakeStep", F: func(*testing.T) {
		filled := copy(slots[1:], steps[round%len(steps)])
		for i := 1 + filled; i < len(slots); i++ {
			slots[i] = testing.InternalTest{Name: "neuroflakeUnused", F: func(*testing.T) {}}
		}
		round++
		// Fuzz targets follow, and would be repeated once for each step.
		cpuLists := 1 + strings.Count(flag.Lookup("test.cpu").Value.String(), ",")
		if round == len(steps)*cpuLists {
			flag.Set("test.count", "1")
		}
	}}
	neuroflakeTests = slots
}

func neuroflakeSteps(plan string) (steps [][]testing.InternalTest) {
	byName := map[string]testing.InternalTest{}
	for _, test := range neuroflakeTests {
		byName[test.Name] = test
	}
	for _, line := range strings.Split(plan, "\n") {
		var step []testing.InternalTest
		for _, name := range strings.Fields(line) {
			if test, found := byName[name]; found {
				step = append(step, test)
			} else if name == "*" {
				step = append(step, neuroflakeTests...)
			}
		}
		steps = append(steps, step)
	}
	return steps
}

// neuroflakeKeepListed drops the other examples and fuzz targets. Those that stay run once, after all tests, as always.
func neuroflakeKeepListed(plan string) {
	listed := map[string]bool{}
	for _, name := range strings.Fields(plan) {
		listed[name] = true
	}
	examples, targets := neuroflakeExamples, neuroflakeFuzzTargets
	neuroflakeExamples, neuroflakeFuzzTargets = nil, nil
	for _, example := range examples {
		if listed["*"] || listed[example.Name] {
			neuroflakeExamples = append(neuroflakeExamples, example)
		}
	}
	for _, target := range targets {
		if listed["*"] || listed[target.Name] {
			neuroflakeFuzzTargets = append(neuroflakeFuzzTargets, target)
		}
	}
}
