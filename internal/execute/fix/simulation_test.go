package fix

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"neuroflake/internal/core"
	"neuroflake/internal/execute/experiment"
	"neuroflake/internal/execute/hunt"
	"neuroflake/internal/execute/runner"
	"neuroflake/internal/lang"
	"neuroflake/internal/track/testreport"
)

// A simulated project has one source, code.sim, with a word on each line. Its tests look at the words that were last compiled.
const (
	source   = "code.sim"
	original = "first\nsecond\nthird\n"
)

// process is what a simulated test sees.
type process struct {
	runner.Condition
	words  []string
	folder string
	state  map[string]bool
}

func (p process) has(word string) bool { return slices.Contains(p.words, word) }

type simulation struct {
	tests map[string]func(process) bool
	order []string
	// plan returns the words that each candidate adds. One that begins with "main" is in production code.
	plan func(flake *lang.Flake) []string

	folder   string
	compiled []string
}

func (s *simulation) Name() string                           { return "simulation" }
func (s *simulation) Module() string                         { return s.folder }
func (s *simulation) File(string) string                     { return filepath.Join(s.folder, source) }
func (s *simulation) List(context.Context) ([]string, error) { return s.order, nil }
func (s *simulation) Libraries() []string                    { return nil }
func (s *simulation) IsCode(path string) bool                { return filepath.Ext(path) == ".sim" }
func (s *simulation) Abilities() runner.Ability {
	return runner.SharedProcess | runner.ExactOrder | runner.Repeats | runner.HashSeeds | runner.Locales
}

func (s *simulation) Recompile(context.Context, map[string][]byte) error {
	text, err := os.ReadFile(s.File(""))
	if strings.Contains(string(text), "typo") {
		return runner.Unavailable("not compiled: a typo in " + s.File(""))
	}
	s.compiled = strings.Fields(string(text))
	return err
}

func (s *simulation) build(ctx context.Context, paths []string) ([]runner.Suite, error) {
	s.folder = filepath.Dir(paths[0])
	if err := s.Recompile(ctx, nil); err != nil || slices.Contains(s.compiled, "unformatted") {
		return nil, errors.New("the formatter refuses " + source)
	}
	return []runner.Suite{s}, nil
}

func (s *simulation) Execute(_ context.Context, plan runner.Plan) (*runner.Result, error) {
	result, p := &runner.Result{}, process{plan.Condition, s.compiled, s.folder, map[string]bool{}}
	for round, step := range plan.Steps {
		for _, id := range step.Tests {
			entry := runner.Entry{ID: id, Round: round, Status: core.Passed}
			if p.has("skip-" + id) {
				entry.Status = core.Skipped
			} else if !s.tests[id](p) || p.has("throws") || p.has("mutant-"+id) && !p.has("lenient") {
				entry.Status, entry.Failure = core.Failed, &testreport.Failure{Message: "wrong"}
			}
			result.Entries = append(result.Entries, entry)
		}
	}
	return result, nil
}

func prepending(words string) []core.Edit {
	return []core.Edit{{File: source, Text: strings.ReplaceAll(words, " ", "\n") + "\n"}}
}

func (s *simulation) Plan(_ *lang.Sources, flake *lang.Flake) lang.Plan {
	plan := lang.Plan{Advice: lang.Advice{Change: "Sort it."}}
	for _, words := range s.plan(flake) {
		plan.Candidates = append(plan.Candidates, lang.Candidate{Repair: "words", Description: words, Edits: prepending(words), Production: strings.HasPrefix(words, "main")})
	}
	return plan
}

func (s *simulation) Mutants(_ *lang.Sources, _ []core.Edit, test string) []lang.Mutant {
	return []lang.Mutant{{Description: "no compiler takes it", Edits: prepending("typo")}, {Description: "expect another value", Edits: prepending("mutant-" + test)},
		{Description: "fail at the end", Edits: prepending("throws"), Fallback: true}}
}

func offering(words ...string) func(*lang.Flake) []string {
	return func(*lang.Flake) []string { return words }
}

func flakeOf(cause core.Cause, trials ...experiment.Trial) Flake {
	flake := Flake{RootCause: hunt.RootCause{Cause: cause, Place: hunt.Place{File: source, Line: 2}}, Module: ".", Runner: "simulation"}
	for _, trial := range trials {
		flake.Proofs = append(flake.Proofs, Proof{Trial: trial, Cause: cause, File: source, Polluters: trial.Before})
	}
	return flake
}

func underHash(tests ...string) Flake {
	var trials []experiment.Trial
	for _, id := range tests {
		trials = append(trials, experiment.Trial{Test: id, Condition: runner.Condition{HashSeed: 1}})
	}
	return flakeOf(core.HashOrder, trials...)
}

// needs returns a test that passes in another hash order only with a word.
func needs(word string) func(process) bool {
	return func(p process) bool { return p.HashSeed == 0 || p.has(word) }
}

// run repairs some flakes in a new project, which becomes the working folder.
func (s *simulation) run(ctx context.Context, t *testing.T, production bool, flakes ...Flake) *Report {
	t.Helper()
	top := t.TempDir()
	t.Chdir(top)
	if err := os.WriteFile(source, []byte(original), 0o600); err != nil {
		t.Fatal(err)
	}
	for id := range s.tests {
		s.order = append(s.order, id)
	}
	slices.Sort(s.order)
	report, err := Run(ctx, flakes, Options{Top: top, Scratch: t.TempDir(), Build: s.build, Production: production, Jobs: 1, Seed: 1,
		RepairerFor: func(string) lang.Repairer { return s }})
	if err != nil {
		t.Fatal(err)
	}
	if text, _ := os.ReadFile(source); string(text) != original {
		t.Errorf("the user's file became %q", text)
	}
	return report
}
