package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"neuroflake/internal/base/plaintext"
	"neuroflake/internal/core"
	"neuroflake/internal/execute/rerun"
	"neuroflake/internal/execute/rerun/schedule"
	"neuroflake/internal/execute/runner"
	"neuroflake/internal/execute/runner/detect"
	"neuroflake/internal/predict/scan"
)

const (
	maxRerunRuns     = 1_000_000
	maxRerunShuffles = 1000
	maxRerunSeed     = 1_000_000
)

type rerunFlags struct {
	rerun.Options
	project                              detect.Options
	from, shardText                      string
	shard                                *scan.Shard
	top                                  int
	experiments, suspects, moduleBudgets []string
	dryRun, verbose                      bool
	format, runner                       *string
}

func (f *rerunFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.IntVar(&f.Runs, "runs", schedule.DefaultRuns, "isolated runs of each test")
	flags.BoolVar(&f.Diagnose, "diagnose", false, "run all experiments, whatever the verdict")
	flags.StringSliceVar(&f.experiments, "experiment", nil, "run only the experiments for these `CAUSES`, or none")
	flags.StringArrayVar(&f.suspects, "suspect", nil, "try the test with this `ID` first as a polluter")
	flags.IntVar(&f.Shuffles, "shuffles", 3, "shuffled orders to try, of the class and of the suite")
	flags.IntVar(&f.Seed, "seed", 1, "seed of the shuffles and the hash orders")
	flags.BoolVar(&f.NoSuite, "no-suite", false, "never run a module's whole suite")
	flags.BoolVar(&f.UnderTool, "no-launcher", false, "make the isolated runs through the project's own runner alone, and skip the experiments that it cannot do")
	flags.DurationVar(&f.Timeout, "timeout", 10*time.Minute, "limit for one process of the runner")

	flags.StringVar(&f.from, "from", "", "rerun the tests of this scan `FILE`, or - for standard input")
	flags.IntVar(&f.top, "top", 0, "take only the `N` riskiest tests of the scan")
	flags.DurationVar(&f.Total, "budget", 0, "time for everything, builds included, such as 10m")
	flags.StringArrayVar(&f.moduleBudgets, "module-budget", nil, "time for the modules in a folder, as `FOLDER=TIME`, or TIME for each other module")
	flags.IntVar(&f.MaxRuns, "max-runs", schedule.DefaultMaxRuns, "most isolated runs of one test, with --from and a budget")
	flags.StringVar(&f.shardText, "shard", "", "do part `I/N` of the work")
	flags.BoolVar(&f.dryRun, "dry-run", false, "print the plan and the runner's selectors, and run nothing")

	flags.StringVarP(&f.project.Dir, "dir", "C", ".", "the project's `FOLDER`")
	f.runner = choiceFlag(cmd, "runner", "test runner", append([]string{"auto"}, detect.Runners()...)...)
	flags.StringVar(&f.project.Task, "gradle-task", "", "Gradle's test `TASK` (default: the name of the source set)")
	flags.StringVar(&f.project.Command, "command", "", "run tests with this `COMMAND`; it may hold {id}, {class}, {name}, {file} and {report}")
	flags.StringVar(&f.project.Reports, "report", "", "`PATTERN` of the reports that --command writes, if it takes no {report}")
	flags.BoolVarP(&f.verbose, "verbose", "v", false, "print each run on stderr")
	f.format = formatFlag(cmd)
	historyFlag(cmd)
	// These fail only for a flag that does not exist.
	_, _ = cmd.MarkFlagFilename("from", "json"), cmd.MarkFlagDirname("dir")
}

// check validates the flags and completes the options.
func (f *rerunFlags) check(cmd *cobra.Command, ids []string) (err error) {
	switch {
	case len(ids) == 0 && f.from == "":
		return errors.New("name tests by their ids, or give a scan with --from")
	case f.Runs < 1 || f.Runs > maxRerunRuns || f.MaxRuns < 1 || f.MaxRuns > maxRerunRuns:
		return fmt.Errorf("--runs and --max-runs must be from 1 to %d", maxRerunRuns)
	case f.Shuffles < 0 || f.Shuffles > maxRerunShuffles || f.Seed < 1 || f.Seed > maxRerunSeed:
		return fmt.Errorf("--shuffles must be from 0 to %d, and --seed from 1 to %d", maxRerunShuffles, maxRerunSeed)
	case f.Timeout <= 0 || f.Total <= 0 && cmd.Flags().Changed("budget"):
		return errors.New("--timeout and --budget must be above zero")
	case f.top < 0:
		return errors.New("--top cannot be negative")
	}
	for _, id := range slices.Concat(ids, f.suspects) {
		if err := detect.CheckID(id); err != nil {
			return err
		}
	}
	if *f.runner != "auto" {
		f.project.Runner = *f.runner
	}
	if f.shardText != "" {
		f.shard, err = scan.ParseShard(f.shardText)
	}
	if err := errors.Join(err, f.parseExperiments(), f.parseModuleBudgets()); err != nil {
		return err
	}
	if cmd.Flags().Changed("runs") && !cmd.Flags().Changed("max-runs") {
		f.MaxRuns = f.Runs
	}
	f.Search, f.Invocation = len(ids) == 0 && f.IsSet(), f.invocation
	return nil
}

func (f *rerunFlags) parseExperiments() error {
	if slices.Equal(f.experiments, []string{"none"}) {
		f.Experiments = []core.Cause{}
		return nil
	}
	for _, name := range f.experiments {
		cause, err := core.ParseCause(name)
		if err != nil {
			return fmt.Errorf("--experiment: %w", err)
		}
		f.Experiments = append(f.Experiments, cause)
	}
	return nil
}

func (f *rerunFlags) parseModuleBudgets() error {
	f.Folders = map[string]time.Duration{}
	for _, text := range f.moduleBudgets {
		equals := strings.LastIndexByte(text, '=')
		limit, err := time.ParseDuration(text[equals+1:])
		if err != nil || limit <= 0 {
			return fmt.Errorf("--module-budget %q: use FOLDER=TIME or TIME, with a time like 90s or 5m", text)
		}
		if equals < 0 {
			f.EachModule = limit
			continue
		}
		dir := text[:equals]
		if !filepath.IsAbs(dir) {
			dir = filepath.Join(f.project.Dir, dir)
		}
		if dir, err = filepath.Abs(dir); err != nil || !runner.Exists(dir, "") {
			return fmt.Errorf("--module-budget %q: there is no folder %s", text, dir)
		}
		f.Folders[dir] = limit
	}
	return nil
}

// invocation writes a call of this command for one test of the same project.
func (f *rerunFlags) invocation(test rerun.Subject, more ...string) string {
	args := append([]string{"neuroflake", "rerun", test.ID}, more...)
	for _, flag := range [][2]string{{"--dir", f.project.Dir}, {"--runner", f.project.Runner}, {"--gradle-task", f.project.Task},
		{"--command", f.project.Command}, {"--report", f.project.Reports}} {
		if flag[1] != "" && flag[1] != "." {
			args = append(args, flag[:]...)
		}
	}
	if len(f.project.Args) > 0 {
		args = slices.Concat(args, []string{"--"}, f.project.Args)
	}
	return plaintext.Command(args...)
}
