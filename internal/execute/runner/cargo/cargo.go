// Package cargo runs Rust tests with cargo test.
package cargo

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"neuroflake/internal/core"
	"neuroflake/internal/execute/proc"
	"neuroflake/internal/execute/runner"
)

const maxOutputBytes = 64 << 20

var testPath = regexp.MustCompile(`^[\pL_][\pL\pN_#]*(?:::[\pL\pN_#]+)*$`)

// Finder locates tests by ids like crate#module::test or crate::binary#test, as nextest
// writes them. A bare module::test is looked for in every test binary.
type Finder struct {
	setup    runner.Setup
	binaries []*binary
	loaded   bool
}

// NewFinder returns a Finder for the workspace at or above the folder of setup.
func NewFinder(setup runner.Setup) *Finder { return &Finder{setup: setup} }

// Find implements runner.Finder.
func (f *Finder) Find(ctx context.Context, id, _ string) ([]runner.Target, error) {
	owner, name, qualified := core.ContainerOf(id), core.NameOf(id), core.IsID(id)
	root := runner.Above(f.setup.Dir, "Cargo.toml")
	if root == "" || !testPath.MatchString(name) {
		return nil, nil
	}
	if err := f.load(ctx, root); err != nil {
		return nil, err
	}
	var targets []runner.Target
	for _, b := range f.binaries {
		matches := b.id == owner
		if !qualified {
			var err error
			if matches, err = b.lists(ctx, name); err != nil {
				return nil, err
			}
		}
		if matches {
			targets = append(targets, runner.Target{ID: core.JoinID(b.id, name), Runner: b})
		}
	}
	return targets, nil
}

type metadata struct {
	Packages []struct {
		Name     string
		Manifest string `json:"manifest_path"`
		Targets  []struct {
			Name string
			Kind []string
		}
	}
}

func (f *Finder) load(ctx context.Context, root string) error {
	if f.loaded {
		return nil
	}
	exit, err := f.setup.Host.Run(ctx, proc.Command{Args: []string{"cargo", "metadata", "--quiet", "--no-deps", "--format-version=1"}, Dir: root})
	if err := runner.Compiled(exit, err); err != nil {
		return err
	}
	var workspace metadata
	output := exit.Tail(maxOutputBytes)
	if err := json.NewDecoder(strings.NewReader(output[max(0, strings.Index(output, `{"`)):])).Decode(&workspace); err != nil {
		return fmt.Errorf("read the output of cargo metadata in %s: %w", root, err)
	}
	for _, pkg := range workspace.Packages {
		for _, target := range pkg.Targets {
			b := &binary{Setup: f.setup, dir: filepath.Dir(pkg.Manifest), id: pkg.Name, flag: "--lib"}
			switch kind := strings.Join(target.Kind, ""); kind {
			case "custom-build", "bench", "example":
				continue
			case "test":
				b.id, b.flag = pkg.Name+"::"+target.Name, "--test="+target.Name
			case "bin":
				b.id, b.flag = pkg.Name+"::bin/"+target.Name, "--bin="+target.Name
			}
			f.binaries = append(f.binaries, b)
		}
	}
	f.loaded = true
	return nil
}

// binary is one test binary of a package.
type binary struct {
	runner.Setup
	dir, id, flag string
	listing       *string
	hasLocales    bool
}

func (b *binary) Name() string   { return "cargo" }
func (b *binary) Module() string { return b.dir }

// Abilities has no order of its own choosing, because stable Rust always runs tests by name.
func (b *binary) Abilities() runner.Ability {
	abilities := runner.Classes | runner.SharedProcess | runner.Concurrent
	if b.hasLocales {
		abilities |= runner.Locales
	}
	return abilities
}

func (b *binary) line(flags ...string) []string {
	return slices.Concat([]string{"cargo", "test", b.flag}, b.Args, flags)
}

func (b *binary) Build(ctx context.Context) error {
	b.hasLocales = runner.HasLocales(ctx, b.Host)
	return runner.Compiled(b.Host.Run(ctx, proc.Command{Args: b.line("--no-run", "--quiet"), Dir: b.dir}))
}

func (b *binary) lists(ctx context.Context, name string) (bool, error) {
	if b.listing == nil {
		exit, err := b.Host.Run(ctx, proc.Command{Args: b.line("--quiet", "--", "--list"), Dir: b.dir})
		if err := runner.Compiled(exit, err); err != nil {
			return false, err
		}
		b.listing = new("\n" + exit.Tail(maxOutputBytes))
	}
	return strings.Contains(*b.listing, "\n"+name+": test"), nil
}

func (b *binary) Selector(id string) string {
	_, name := core.SplitID(id)
	return name
}

func (b *binary) selection(r runner.Request) []string {
	// Without --exact a name matches substrings. One thread makes the order the same every time.
	flags := []string{"--", "--exact", "--test-threads=1"}
	for _, id := range r.Without {
		flags = append(flags, "--skip", b.Selector(id))
	}
	if r.Company != runner.InClass {
		for _, id := range append(slices.Clip(r.Before), r.ID) {
			flags = append(flags, b.Selector(id))
		}
	}
	return flags
}

func (b *binary) Command(r runner.Request) string {
	return runner.ShellLine(b.dir, r.Env(), b.line(b.selection(r)...)...)
}

func (b *binary) Run(ctx context.Context, r runner.Request) (*runner.Result, error) {
	r.Announce()
	exit, err := b.Host.Run(ctx, proc.Command{Args: b.line(append(b.selection(r), "--format=pretty", "--color=never")...),
		Dir: b.dir, Env: append(r.Env(), "RUST_TEST_NOCAPTURE=0"), Limits: r.Limits})
	if err != nil {
		return nil, err
	}
	defer exit.Discard()
	return readOutput(b.id, exit.Tail(maxOutputBytes), exit), nil
}
