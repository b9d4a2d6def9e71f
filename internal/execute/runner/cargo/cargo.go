// Package cargo runs Rust tests with cargo test.
package cargo

import (
	"context"
	"encoding/json"
	"errors"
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
	setup runner.Setup
	// workspaces holds the test binaries that cargo lists in a folder.
	workspaces map[string][]*binary
}

// NewFinder returns a Finder for the workspace at or above the folder of setup.
func NewFinder(setup runner.Setup) *Finder { return &Finder{setup, map[string][]*binary{}} }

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
	for _, b := range f.workspaces[root] {
		matches := b.id == owner
		if !qualified {
			ids, err := b.List(ctx)
			if err != nil {
				return nil, err
			}
			matches = slices.Contains(ids, core.JoinID(b.id, name))
		}
		if matches {
			targets = append(targets, runner.Target{ID: core.JoinID(b.id, name), Runner: b})
		}
	}
	return targets, nil
}

// Suites implements runner.SuiteFinder. Each test binary that has tests is one.
func (f *Finder) Suites(ctx context.Context, paths []string) ([]runner.Suite, error) {
	var roots []string
	for _, path := range paths {
		roots = append(roots, runner.Above(path, "Cargo.toml"))
	}
	runner.WalkSources(paths, func(path string) {
		if filepath.Base(path) == "Cargo.toml" {
			roots = append(roots, filepath.Dir(path))
		}
	})
	var suites []runner.Suite
	var failures []error
	// Each member of a workspace lists the binaries of all.
	seen := map[string]bool{"": true}
	for _, root := range roots {
		if seen[root] {
			continue
		}
		seen[root] = true
		if err := f.load(ctx, root); err != nil {
			failures = append(failures, fmt.Errorf("cargo in %s: %w", runner.Relative(root), err))
		}
		for _, b := range f.workspaces[root] {
			if seen[b.source] || !b.tested || !slices.ContainsFunc(paths, b.isIn) {
				continue
			}
			seen[b.dir], seen[b.source] = true, true
			if ids, err := b.buildAndList(ctx); err != nil {
				failures = append(failures, fmt.Errorf("%s: %w", b.id, err))
			} else if len(ids) > 0 {
				suites = append(suites, b)
			}
		}
	}
	return suites, errors.Join(failures...)
}

type metadata struct {
	Packages []struct {
		Name     string
		Manifest string `json:"manifest_path"`
		Targets  []struct {
			Name   string
			Kind   []string
			Source string `json:"src_path"`
			Test   bool
		}
	}
}

func (f *Finder) load(ctx context.Context, root string) error {
	if f.workspaces[root] != nil {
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
			b := &binary{Setup: f.setup, dir: filepath.Dir(pkg.Manifest), source: target.Source, tested: target.Test, id: pkg.Name, flag: "--lib"}
			switch kind := strings.Join(target.Kind, ""); kind {
			case "custom-build", "bench", "example":
				continue
			case "test":
				b.id, b.flag = pkg.Name+"::"+target.Name, "--test="+target.Name
			case "bin":
				b.id, b.flag = pkg.Name+"::bin/"+target.Name, "--bin="+target.Name
			}
			f.workspaces[root] = append(f.workspaces[root], b)
		}
	}
	return nil
}
