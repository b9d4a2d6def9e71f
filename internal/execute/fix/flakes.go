package fix

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/kballard/go-shellquote"
	"github.com/spf13/pflag"

	"neuroflake/internal/core"
	"neuroflake/internal/execute/experiment"
	"neuroflake/internal/execute/hunt"
)

// Flake is a root cause, with the proofs of its tests in one suite.
type Flake struct {
	hunt.RootCause
	Module, Runner string
	Proofs         []Proof
}

// Proof is how one test was made to fail.
type Proof struct {
	Trial experiment.Trial
	Cause core.Cause
	// File is the test's source.
	File             string
	Polluters, Needs []string
	// Delayed is the least delay that was seen to fail it.
	Delayed time.Duration
	// Args are those that the hunt gave the runner.
	Args []string
}

// Flakes returns the root causes of a hunt, with those of their tests that wanted accepts.
func Flakes(report *hunt.Report, wanted func(id string) bool) ([]Flake, error) {
	rootsOf := map[string][]int{}
	for i, root := range report.RootCauses {
		for _, id := range root.Tests {
			rootsOf[id] = append(rootsOf[id], i)
		}
	}
	byRoot := make([][]Flake, len(report.RootCauses))
	for _, result := range report.Results {
		if result.Verdict != core.Flake || !wanted(result.ID) {
			continue
		}
		if len(result.Findings) == 0 {
			return nil, fmt.Errorf("the flake %s has no findings", result.ID)
		}
		for _, finding := range result.Findings {
			proof, err := proofOf(result.Test, finding)
			if err != nil {
				return nil, fmt.Errorf("the line that reproduces %s: %w", result.ID, err)
			}
			root := rootOf(report.RootCauses, rootsOf[result.ID], finding.Cause)
			if root < 0 {
				return nil, fmt.Errorf("no root cause of the kind %s lists %s", finding.Cause, result.ID)
			}
			at := slices.IndexFunc(byRoot[root], func(f Flake) bool { return f.Module == result.Module && f.Runner == result.Runner })
			if at < 0 {
				at = len(byRoot[root])
				byRoot[root] = append(byRoot[root], Flake{RootCause: report.RootCauses[root], Module: result.Module, Runner: result.Runner})
			}
			byRoot[root][at].Proofs = append(byRoot[root][at].Proofs, proof)
		}
	}
	return slices.Concat(byRoot...), nil
}

// rootOf picks among a test's root causes. State that is polluted and also fails a repeat is one root cause, of either kind.
func rootOf(roots []hunt.RootCause, candidates []int, cause core.Cause) int {
	found := -1
	for _, i := range candidates {
		if roots[i].Cause == cause {
			return i
		}
		if isAlike(roots[i].Cause, cause) {
			found = i
		}
	}
	return found
}

// isAlike reports whether two causes may be faces of one fault.
func isAlike(a, b core.Cause) bool {
	liesInState := func(cause core.Cause) bool { return cause == core.Ordering || cause == core.EnvLeak }
	return a == b || liesInState(a) && liesInState(b)
}

// maxRuns is the most that the reproduce command takes.
const maxRuns = 10_000

// proofOf reads a finding's trial back from its line, which is never run as it stands.
func proofOf(test hunt.Test, finding hunt.Finding) (Proof, error) {
	proof := Proof{Trial: experiment.Trial{Test: test.ID}, Cause: finding.Cause, File: test.File, Polluters: finding.Polluters, Needs: finding.Needs,
		Delayed: time.Duration(finding.DelaySeconds * float64(time.Second))}
	words, err := shellquote.Split(finding.Reproduce)
	if err != nil {
		return proof, err
	}
	if !slices.Equal(words[:min(len(words), 3)], []string{"neuroflake", "reproduce", test.ID}) {
		return proof, errors.New("it is no call of `neuroflake reproduce` for that test")
	}
	flags, trial := pflag.NewFlagSet("", pflag.ContinueOnError), &proof.Trial
	flags.ParseErrorsAllowlist.UnknownFlags, flags.Usage = true, func() {}
	flags.StringArrayVar(&trial.Before, "after", nil, "")
	flags.IntVar(&trial.Repeat, "repeat", 0, "")
	flags.IntVar(&trial.Tries, "tries", 0, "")
	condition := flags.String("under", "", "")
	if err := flags.Parse(words[3:]); err != nil {
		return proof, err
	}
	if max(trial.Repeat, trial.Tries) > maxRuns {
		return proof, fmt.Errorf("it asks for more than the limit of %d runs", maxRuns)
	}
	proof.Args = flags.Args()
	trial.Condition, err = experiment.ParseCondition(*condition)
	return proof, err
}

// tests returns the ids of a flake's tests, each once.
func (f *Flake) tests() []string {
	var ids []string
	for _, proof := range f.Proofs {
		if !slices.Contains(ids, proof.Trial.Test) {
			ids = append(ids, proof.Trial.Test)
		}
	}
	return ids
}

func (f *Flake) root() Root { return Root{Cause: f.Cause, Place: f.Place, Message: f.Message} }

// unfixed leaves all of a flake's tests without a patch, for one reason.
func (f *Flake) unfixed(reason string) (left []Unfixed) {
	for _, id := range f.tests() {
		left = append(left, Unfixed{ID: id, Module: f.Module, Reason: reason, Root: f.root(), Tried: []Attempt{}})
	}
	return left
}
