package buildtool

import (
	"context"
	"maps"
	"slices"
	"strings"

	"neuroflake/internal/execute/proc"
	"neuroflake/internal/track/testreport"
)

// vitest gets a reporter, which also keeps failed tests out of its exit code.
type vitest struct {
	command
	parsed arguments
}

func newVitest(c command) *vitest {
	return &vitest{c, parseArguments(c.args, func(name string) bool {
		return name == "--reporter" || strings.HasPrefix(name, "--outputFile")
	})}
}

func (v *vitest) Whole() (*Call, error) { return v.call(plan{KeepGoing: v.KeepGoing}, v.parsed) }
func (v *vitest) Rest() (*Call, error)  { return nil, nil }

func (v *vitest) Retry(tests []Test) (*Call, error) {
	only := titlePatterns(tests)
	kept := arguments{}
	for i, a := range v.parsed {
		// Vitest runs what any filter names. A word after a bare flag may be that flag's value.
		isFilter := a.isOperand() && !among("run watch related")(a.value) && (i == 0 || v.parsed[i-1].isOperand() || v.parsed[i-1].value != "")
		writesReport := strings.HasPrefix(a.name, "--outputFile") || among("--coverage --coverage.enabled")(a.name) || among("junit json html blob")(a.value) && !a.isOperand()
		if !isFilter && !writesReport {
			kept = append(kept, a)
		}
	}
	return v.call(plan{KeepGoing: true, Only: only}, kept, append([]string{"--coverage.enabled=false"}, slices.Sorted(maps.Keys(only))...)...)
}

func (v *vitest) call(plan plan, parsed arguments, more ...string) (*Call, error) {
	plan.AddsDefault = !parsed.has("--reporter")
	s, err := v.newScratch(plan)
	if err != nil {
		return nil, err
	}
	flags := []string{"--reporter=" + s.path("hooks", "vitest-reporter.mjs")}
	if plan.AddsDefault {
		flags = append([]string{"--reporter=default"}, flags...)
	}
	// Without a terminal on stdin, Vitest does not watch.
	return &Call{Args: slices.Concat(v.program, parsed.words(), flags, more), Env: []string{s.variable()}, Read: func(_ context.Context, exit *proc.Exit) *Results {
		return v.readScripts(exit, testreport.Vitest, s.results(".json"), plan.KeepGoing)
	}}, nil
}
