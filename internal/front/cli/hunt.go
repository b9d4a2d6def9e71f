package cli

import (
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"neuroflake/internal/app"
	"neuroflake/internal/base/plaintext"
	"neuroflake/internal/core"
	"neuroflake/internal/execute/experiment"
	"neuroflake/internal/predict/scan"
	"neuroflake/internal/render/huntreport"
)

const (
	maxHuntSeed = 1_000_000
	// huntLogEvery spaces the lines that stand in for a progress bar in a CI log.
	huntLogEvery = 10 * time.Second
)

func newHuntCommand() *cobra.Command {
	var options app.HuntOptions
	var experiments []string
	var shard string
	cmd := &cobra.Command{
		Use:   "hunt [PATH...] [-- RUNNER-ARGUMENT...]",
		Short: "Prove which tests of a whole suite are flaky, and why",
		Long: `Hunt builds the project, runs its tests once with tracing, and then changes one condition at a time
for the tests that it can affect: hash order, the order of tests, the clock, and the timing of threads.
Each flake that it reports has a root cause, and a line that reproduces it.

It exits with 1 when it proves a flake, or a test is broken.`,
		Example: `  neuroflake hunt
  neuroflake hunt core --budget 30m -o hunt.html -o hunt.json
  neuroflake hunt --changed origin/main --format github
  neuroflake hunt --experiment ordering,env_leak -- -Pfast`,
	}
	flags := cmd.Flags()
	flags.DurationVar(&options.Budget, "budget", 10*time.Minute, "time for everything, the build included")
	flags.StringSliceVar(&experiments, "experiment", nil, "run only the experiments for these `CAUSES`")
	flags.StringVar(&options.Changed, "changed", "", "judge only the tests added or affected since leaving `REF`, and repeat them too")
	flags.StringVar(&shard, "shard", "", "do part `I/N` of the work")
	flags.IntVarP(&options.Jobs, "jobs", "j", 0, "most test processes at once (default: one for each core)")
	flags.BoolVar(&options.Thorough, "thorough", false, "try more seeds, zones and locales, and each class straight after each other")
	flags.IntVar(&options.Seed, "seed", 0, "pick other shuffles and hash seeds")
	flags.StringVar(&options.Labels, "labels", "", "write rows that train reads to a `FILE`, as JSON Lines or CSV")
	project := addSuiteFlags(cmd, &options.Project, &options.Silence)
	output := addOutputFlags(cmd, huntreport.Formats()...)
	historyFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		ctx, stop, paths := project.prepare(cmd, args)
		defer stop()
		if options.Budget <= 0 || options.Silence <= 0 || options.Jobs < 0 || options.Seed < 0 || options.Seed > maxHuntSeed {
			return badInput(fmt.Errorf("--budget and --timeout must be above zero, --jobs not below, and --seed from 0 to %d", maxHuntSeed))
		}
		for _, name := range experiments {
			cause, err := core.ParseCause(name)
			if err != nil {
				return badInput(fmt.Errorf("--experiment: %w", err))
			}
			options.Causes = append(options.Causes, cause)
		}
		if shard != "" {
			options.Shard, err = scan.ParseShard(shard)
		}
		if err := errors.Join(err, output.prepare(cmd)); err != nil {
			return badInput(err)
		}
		bar := showHuntProgress(cmd, &options)
		options.Paths, options.History = paths, historySource(cmd)
		report, err := app.Hunt(ctx, options)
		if bar.finish(); report == nil {
			return err
		}
		written := output.write(cmd, func(w io.Writer, format string) error {
			if format == "json" {
				return writeJSON(w, report)
			}
			return huntreport.Write(w, format, report)
		})
		if output.stdout == "github" {
			written = errors.Join(written, appendJobSummary(func(w io.Writer) error { return huntreport.Write(w, "markdown", report) }))
		}
		if err := errors.Join(err, written); err != nil {
			return err
		}
		return gateFailed(report.Check())
	}
	return cmd
}

// showHuntProgress prints each finding as it comes, and a bar or now and then a line.
func showHuntProgress(cmd *cobra.Command, options *app.HuntOptions) *progress {
	bar := newProgress(cmd)
	var mu sync.Mutex
	var logged time.Time
	options.Warn = bar.warnings(cmd)
	options.Progress = func(activity string, done, total int) {
		mu.Lock()
		defer mu.Unlock()
		bar.update(plaintext.Line(activity), done, total)
		if bar.out == nil && time.Since(logged) >= huntLogEvery {
			logged = time.Now()
			fmt.Fprintf(cmd.ErrOrStderr(), "%s (%d of %d)\n", plaintext.Line(activity), done, total)
		}
	}
	options.OnFinding = func(finding experiment.Finding) {
		mu.Lock()
		defer mu.Unlock()
		bar.finish()
		fmt.Fprintln(cmd.ErrOrStderr(), plaintext.Line(fmt.Sprintf("found: %s %s", core.ShortID(finding.Test), finding.Evidence)))
	}
	return bar
}
