package buildtool

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"neuroflake/internal/core"
	"neuroflake/internal/execute/proc"
	"neuroflake/internal/execute/runner"
	"neuroflake/internal/track/testreport"
)

// pytest gets a plugin that keeps failed tests out of its exit code.
type pytest struct {
	command
	hasCoverage bool
}

func (p *pytest) Whole() (*Call, error) { return p.call(plan{KeepGoing: p.KeepGoing}) }
func (p *pytest) Rest() (*Call, error)  { return nil, nil }

func (p *pytest) Retry(tests []Test) (*Call, error) {
	only := map[string][]string{}
	for _, test := range tests {
		container, name := core.SplitID(test.FullID())
		only[container] = append(only[container], name)
	}
	if p.hasCoverage {
		// A few tests would miss the threshold, and replace the build's own coverage.
		return p.call(plan{KeepGoing: true, Only: only}, "--no-cov")
	}
	return p.call(plan{KeepGoing: true, Only: only})
}

func (p *pytest) call(plan plan, flags ...string) (*Call, error) {
	s, err := p.newScratch(plan)
	if err != nil {
		return nil, err
	}
	path := s.path("hooks")
	if own := os.Getenv("PYTHONPATH"); own != "" {
		path = own + string(filepath.ListSeparator) + path
	}
	env := []string{s.variable(), "PYTHONPATH=" + path}
	if plan.Only != nil {
		env = append(env, "COVERAGE_FILE="+s.path("coverage"))
	}
	own, files := cutAt(p.args, "--")
	return &Call{Args: slices.Concat(p.program, own, []string{"-p", "neuroflake_build"}, flags, files), Env: env, Read: func(_ context.Context, exit *proc.Exit) *Results {
		r := p.read(s)
		if r.readLog(exit); len(r.Reports) == 0 && exit.Code == 0 {
			r.Faults = append(r.Faults, "pytest ended without writing its report")
		} else if exit.Code == 1 && plan.KeepGoing && r.HasFailures() && len(r.Log.Faults)+len(r.Log.Alarms) == 0 {
			r.Faults = append(r.Faults, "pytest failed for a reason beside its failed tests: "+runner.Complaint(exit))
		}
		if p.wrapped {
			r.noteExit(exit)
		}
		return r
	}}, nil
}

func (p *pytest) read(s scratch) *Results {
	r := &Results{}
	r.read(testreport.Find(s.results(".xml")))
	p.adopt(r, "pytest")
	for _, report := range r.Reports {
		for _, test := range report.Tests {
			if failures := test.Failures(); test.Setup && len(failures) > 0 {
				r.Faults = append(r.Faults, fmt.Sprintf("%s could not be collected: %s", strings.TrimSuffix(test.ID, "#"), failures[0].Headline()))
			}
		}
	}
	for _, path := range s.results(".json") {
		var account struct {
			Faults   []string
			Failures int
			Coverage bool
		}
		text, err := os.ReadFile(path)
		if err == nil {
			err = json.Unmarshal(text, &account)
		}
		if err != nil {
			account.Faults = []string{"cannot read pytest's account of its run: " + err.Error()}
		}
		if account.Failures > 0 && !r.HasFailures() {
			r.Faults = append(r.Faults, fmt.Sprintf("pytest counts %d failures, and its report shows none", account.Failures))
		}
		r.Faults, p.hasCoverage = append(r.Faults, account.Faults...), p.hasCoverage || account.Coverage
	}
	return r
}

// adopt moves reports from the scratch folder, in name, to the working folder, which tells the module of their tests.
func (c command) adopt(r *Results, tool string) {
	for _, report := range r.Reports {
		report.Path = filepath.Join(c.dir, "("+tool+")")
	}
}
