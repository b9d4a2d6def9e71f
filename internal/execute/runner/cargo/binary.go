package cargo

import (
	"context"
	"path/filepath"
	"regexp"
	"slices"

	"neuroflake/internal/core"
	"neuroflake/internal/execute/proc"
	"neuroflake/internal/execute/runner"
)

// binary is one test binary of a package.
type binary struct {
	runner.Setup
	// source is the root file of its crate, and flag selects it for cargo.
	dir, id, source, flag string
	// tested is false when its manifest keeps it out of cargo test.
	tested, hasLocales bool
	listed             []string
}

func (b *binary) Name() string       { return "cargo" }
func (b *binary) Module() string     { return b.dir }
func (b *binary) File(string) string { return b.source }

// isIn reports whether a path holds some of the binary's source.
func (b *binary) isIn(path string) bool {
	isIntegrationTest := filepath.Base(filepath.Dir(b.source)) == "tests"
	return runner.Holds(path, b.source) || !isIntegrationTest && runner.Holds(filepath.Dir(b.source), path)
}

// Abilities has no order and no repeats, because stable Rust always runs each test once, by name.
func (b *binary) Abilities() runner.Ability {
	abilities := runner.SharedProcess | runner.Concurrent | runner.Zones
	if b.hasLocales {
		abilities |= runner.Locales
	}
	return abilities
}

func (b *binary) line(flags ...string) []string {
	return slices.Concat([]string{"cargo", "test", b.flag}, b.Args, flags)
}

func (b *binary) Build(ctx context.Context) (runner.Suite, error) {
	b.hasLocales = runner.HasLocales(ctx, b.Host)
	return b, runner.Compiled(b.Host.Run(ctx, proc.Command{Args: b.line("--no-run", "--quiet"), Dir: b.dir}))
}

func (b *binary) buildAndList(ctx context.Context) ([]string, error) {
	if _, err := b.Build(ctx); err != nil {
		return nil, err
	}
	return b.List(ctx)
}

var listedTest = regexp.MustCompile(`(?m)^(\S+): test\r?$`)

func (b *binary) List(ctx context.Context) ([]string, error) {
	if b.listed == nil {
		exit, err := b.Host.Run(ctx, proc.Command{Args: b.line("--quiet", "--", "--list"), Dir: b.dir})
		if err := runner.Compiled(exit, err); err != nil {
			return nil, err
		}
		b.listed = []string{}
		for _, match := range listedTest.FindAllStringSubmatch(exit.Tail(maxOutputBytes), -1) {
			b.listed = append(b.listed, core.JoinID(b.id, match[1]))
		}
	}
	return b.listed, nil
}

func (b *binary) Selector(id string) string { return core.NameOf(id) }

func (b *binary) selection(ids []string) []string {
	// Without --exact a name matches substrings. One thread makes the order the same every time.
	flags := []string{"--", "--exact", "--test-threads=1"}
	if !slices.ContainsFunc(ids, core.IsSetupID) {
		for _, id := range runner.Distinct(ids) {
			flags = append(flags, b.Selector(id))
		}
	}
	return flags
}

func (b *binary) Command(id string) string { return b.Quote(runner.Only(id)) }

// Quote implements runner.Quoter.
func (b *binary) Quote(plan runner.Plan) string {
	return runner.ShellLine(b.dir, plan.Condition.Env(), b.line(b.selection(plan.Tests())...)...)
}

// Execute tells OnEntry only at the end, since the harness prints the failures' messages last.
func (b *binary) Execute(ctx context.Context, plan runner.Plan) (*runner.Result, error) {
	exit, err := b.Host.Attend(ctx, proc.Command{Args: b.line(append(b.selection(plan.Tests()), "--format=pretty", "--color=never")...),
		Dir: b.dir, Env: append(plan.Condition.Env(), "RUST_TEST_NOCAPTURE=0"), Limits: plan.Limits, Reap: true})
	if err != nil {
		return nil, err
	}
	defer exit.Discard()
	rounds := map[string]int{}
	for round, step := range slices.Backward(plan.Steps) {
		for _, id := range step.Tests {
			rounds[id] = round
		}
	}
	result := readOutput(b.id, exit.Tail(maxOutputBytes), exit)
	for i, entry := range result.Entries {
		result.Entries[i].Round = rounds[entry.ID]
	}
	plan.Tell(result.Entries...)
	return result, nil
}
