package app

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"neuroflake/internal/execute/supervise"
	"neuroflake/internal/track/history"
)

// jobVariables tell apart the jobs and the shards of a CI run that have one command line.
var jobVariables = []string{"GITHUB_WORKFLOW", "GITHUB_JOB", "CI_JOB_NAME", "CI_NODE_INDEX", "CIRCLE_JOB", "CIRCLE_NODE_INDEX", "CIRCLE_NODE_TOTAL",
	"BUILDKITE_LABEL", "BUILDKITE_PARALLEL_JOB", "BUILDKITE_PARALLEL_JOB_COUNT", "SYSTEM_JOBNAME", "SYSTEM_JOBPOSITIONINPHASE", "BITBUCKET_PARALLEL_STEP", "STAGE_NAME"}

// job identifies the builds that should run about the same tests. It is a hash, since a command line may hold a secret.
func (j *runJudge) job() string {
	parts := []string{j.origin.Environment, j.Job}
	if j.Job == "" {
		folder, _ := j.project.Relative(".")
		parts = slices.Concat(parts, []string{folder}, j.Command, j.Reports)
		for _, name := range jobVariables {
			parts = append(parts, os.Getenv(name))
		}
	}
	return fmt.Sprintf("%.16x", sha256.Sum256([]byte(strings.Join(parts, "\x00"))))
}

func total(byModule map[string]int) (sum int) {
	for _, count := range byModule {
		sum += count
	}
	return sum
}

// checkSize fails a build in which too few tests ran, and records the size of one that ran whole.
func (j *runJudge) checkSize(ctx context.Context, build *supervise.Build) {
	if len(build.Faults) > 0 || !build.RanToItsEnd {
		return
	}
	byModule := build.RanByModule()
	switch ran := total(byModule); {
	case ran == 0 && j.MinTests > 0:
		build.Faults = append(build.Faults, "no test ran")
	case ran < j.MinTests:
		build.Faults = append(build.Faults, fmt.Sprintf("only %d tests ran, of at least %d", ran, j.MinTests))
	case j.ComparesSize && j.gate.NoEvidence == nil:
		var earlier []history.Build
		earlier, j.gate.NoEvidence = j.History.RecentBuilds(ctx, ".", j.job(), j.origin.Branch)
		build.Faults = j.shortfalls(byModule, earlier)
	}
	if len(build.Faults) == 0 {
		j.record(ctx, nil, &history.Build{Job: j.job(), Tests: byModule})
	}
}

// shortfalls compares with the smallest of the earlier builds, so that one accepted drop sets the new size.
func (j *runJudge) shortfalls(byModule map[string]int, earlier []history.Build) (faults []string) {
	if len(earlier) == 0 {
		return nil
	}
	ran, usual, usualByModule := total(byModule), total(earlier[0].Tests), maps.Clone(earlier[0].Tests)
	for _, build := range earlier[1:] {
		usual = min(usual, total(build.Tests))
		for module := range usualByModule {
			usualByModule[module] = min(usualByModule[module], build.Tests[module])
		}
	}
	remedy := fmt.Sprintf("; if that is meant, run once with --min-tests %d", ran)
	// Half is a judgement. Shards and deleted files move the number less.
	if 2*ran <= usual && usual-ran > 1 {
		faults = append(faults, fmt.Sprintf("only %d tests ran, where this command usually runs at least %d%s", ran, usual, remedy))
	}
	for _, module := range slices.Sorted(maps.Keys(usualByModule)) {
		if info, err := os.Stat(j.project.Abs(module)); module != "" && usualByModule[module] > 0 && byModule[module] == 0 && err == nil && info.IsDir() {
			faults = append(faults, fmt.Sprintf("no test ran in the module %s, which usually runs at least %d%s", module, usualByModule[module], remedy))
		}
	}
	return faults
}
