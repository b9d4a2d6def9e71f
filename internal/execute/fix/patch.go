package fix

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"neuroflake/internal/base/plaintext"
	"neuroflake/internal/execute/experiment"
	"neuroflake/internal/execute/runner"
	"neuroflake/internal/lang"
)

// patch is the repair of one root cause, as far as it has got.
type patch struct {
	repair *repair
	// steps are the candidates that lead from base to files. Most patches have one.
	steps       []lang.Candidate
	base, files version
	// mended holds the tests that now pass, by root cause: a patch may turn out to mend another one too.
	mended map[*repair][]string
	// failures says how the other tests of its root cause fail with it.
	failures experiment.Summaries

	// What the verifications counted.
	processes, mutants, conditions, suiteSize int
	builder                                   string
}

// then returns the patch with one more step, of which nothing is known yet.
func (p *patch) then(step lang.Candidate, files version) *patch {
	return &patch{repair: p.repair, steps: append(slices.Clip(p.steps), step), base: p.base, files: files, mended: map[*repair][]string{}}
}

// own returns the tests of its own root cause that it mends.
func (p *patch) own() []string { return p.mended[p.repair] }

func (p *patch) tests() []string {
	tests := slices.Concat(slices.Collect(maps.Values(p.mended))...)
	slices.Sort(tests)
	return slices.Compact(tests)
}

func (p *patch) sources() map[string]string {
	files := map[string]string{}
	for r := range p.mended {
		for _, proof := range r.Proofs {
			files[proof.Trial.Test] = cmp.Or(files[proof.Trial.Test], proof.File)
		}
	}
	return files
}

func (p *patch) kinds() (names []string) {
	for _, step := range p.steps {
		names = append(names, step.Repair)
	}
	return runner.Distinct(names)
}

func (p *patch) description() string {
	var lines []string
	for _, step := range p.steps {
		lines = append(lines, step.Description)
	}
	return strings.Join(runner.Distinct(lines), "; ")
}

func (p *patch) inProduction() bool {
	return slices.ContainsFunc(p.steps, func(step lang.Candidate) bool { return step.Production })
}

// checks words what a verified patch went through.
func (p *patch) checks() []Check {
	tests := plaintext.Count(len(p.tests()), "test")
	return []Check{
		{Compiles, "built by " + p.builder},
		{Mends, fmt.Sprintf("%s failed without it, and passed with it under the same condition (%s)", tests, plaintext.Count(p.processes, "process"))},
		{Experiments, fmt.Sprintf("a new hunt with fresh seeds found no failure of its making, under %s", plaintext.Count(p.conditions, "condition"))},
		{Suite, fmt.Sprintf("the %s of the module that passed still pass", plaintext.Count(p.suiteSize, "test"))},
		{CanFail, fmt.Sprintf("%s failed when an expected value or a result was changed (%s)", tests, plaintext.Count(p.mutants, "change"))},
	}
}
