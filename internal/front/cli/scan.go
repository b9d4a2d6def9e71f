package cli

import (
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"neuroflake/internal/app"
	"neuroflake/internal/base/gcpace"
	"neuroflake/internal/base/plaintext"
	"neuroflake/internal/core"
	"neuroflake/internal/lang/languages"
	"neuroflake/internal/predict/scan"
)

type scanCommand struct {
	sources   *sourceFlags
	scanner   *scannerFlags
	report    *scanReportFlags
	changed   string
	shard     string
	preCommit bool
	noCache   bool
}

func newScanCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "scan [PATH...]",
		Short: "Rank tests by their risk of flakiness",
		Long: "Scan reads sources in " + languages.Layouts().Names() + ", without building them.\n" +
			"It lists its findings: the lines that put tests at risk of flakiness, each with its fix and its tests. It also ranks every test by its risk.\n" +
			"A PATH is a file, a folder (default: this one), or - for stdin.",
		Example: "  neuroflake scan\n" +
			"  neuroflake scan src/test/java/OrderTest.java --context src\n" +
			"  neuroflake scan --changed origin/main --fail-on finding -o risk.sarif -o risk.html",
	}
	c := &scanCommand{sources: addSourceFlags(cmd), scanner: addScannerFlags(cmd), report: addScanReportFlags(cmd)}
	c.scanner.addBudget(cmd)
	cmd.Flags().StringVar(&c.changed, "changed", "", "report only the tests that were added or affected since leaving this git `REF`")
	cmd.Flags().StringVar(&c.shard, "shard", "", "score only part `I/N` of the tests; merge joins the parts")
	cmd.Flags().BoolVar(&c.preCommit, "pre-commit", false, "take the files among the arguments for those that the pre-commit framework passes to a hook")
	cmd.Flags().BoolVar(&c.noCache, "no-cache", false, "neither reuse an earlier scan's work, nor keep this one's")
	cmd.RunE = c.run
	return cmd
}

func (c *scanCommand) run(cmd *cobra.Command, args []string) error {
	if err := c.report.prepare(cmd); err != nil {
		return err
	}
	// An unset variable in a script would otherwise widen the scan in silence.
	for name, value := range map[string]string{"changed": c.changed, "shard": c.shard} {
		if cmd.Flags().Changed(name) && value == "" {
			return badInput(errors.New("--" + name + " is empty"))
		}
	}
	var hook *app.PreCommit
	if c.preCommit {
		hook, args = splitHookArguments(args)
	}
	scanner, err := app.OpenScanner(cmd.Context(), c.scanner.options(cmd))
	if err != nil {
		return err
	}
	defer scanner.Close()
	defer gcpace.Start()()
	bar := newProgress(cmd)
	result, err := app.Scan(cmd.Context(), app.ScanOptions{Scanner: scanner, Sources: c.sources.sources(cmd, args),
		Changed: c.changed, PreCommit: hook, Shard: c.shard, Cache: c.cache(cmd), Review: c.report.review, Progress: bar.update})
	bar.finish()
	if err != nil {
		return err
	}
	return c.report.deliver(cmd, result, c.hint(args))
}

func (c *scanCommand) cache(cmd *cobra.Command) *app.ScanCache {
	if c.noCache {
		return nil
	}
	encoder := c.scanner.options(cmd).Encoder
	return &app.ScanCache{Dir: encoder.CacheDir, Limit: encoder.CacheLimit, Warn: warnings(cmd)}
}

// splitHookArguments tells the framework's files from the folders to scan, which the hook's args may name.
func splitHookArguments(args []string) (hook *app.PreCommit, folders []string) {
	hook = &app.PreCommit{FromRef: os.Getenv("PRE_COMMIT_FROM_REF")}
	for _, arg := range args {
		if info, err := os.Stat(arg); err == nil && !info.IsDir() {
			hook.Files = append(hook.Files, arg)
		} else {
			folders = append(folders, arg)
		}
	}
	return hook, folders
}

// hint returns the command that explains a test with the sources and model of this scan.
func (c *scanCommand) hint(args []string) func(*scan.Test) string {
	return func(t *scan.Test) string {
		words := []string{"neuroflake", "explain", core.ShortID(t.ID)}
		if len(args) > 3 {
			return plaintext.Command(words...) + " PATH..."
		}
		words = append(words, args...)
		for _, path := range c.sources.Context {
			words = append(words, "--context", path)
		}
		if slices.Contains(args, "-") && len(c.sources.Languages) > 0 {
			words = append(words, "--language", strings.Join(c.sources.Languages, ","))
		}
		if c.scanner.Model != app.SymbolicModel {
			words = append(words, "--model", c.scanner.Model)
		}
		return plaintext.Command(words...)
	}
}
