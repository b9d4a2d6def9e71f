// Package jest runs JavaScript and TypeScript tests under Jest or Vitest, which share a JSON report.
package jest

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"neuroflake/internal/core"
	"neuroflake/internal/execute/proc"
	"neuroflake/internal/execute/runner"
)

var (
	scriptFile    = regexp.MustCompile(`\.[cm]?[jt]sx?$`)
	globCharacter = regexp.MustCompile(`[][(){}*?!+@|]`)
)

// Finder locates tests by ids like src/cart.test.js#describe titles and title.
type Finder struct {
	setup runner.Setup
	// tool is "jest" or "vitest" when the user chose.
	tool     string
	packages map[string]*script
	suites   map[string]*suite
}

// NewFinder returns a Finder. The tool may be empty.
func NewFinder(setup runner.Setup, tool string) *Finder {
	return &Finder{setup, tool, map[string]*script{}, map[string]*suite{}}
}

// Find implements runner.Finder.
func (f *Finder) Find(_ context.Context, id, file string) ([]runner.Target, error) {
	path, title := core.SplitID(id)
	if !scriptFile.MatchString(file) {
		if file = filepath.FromSlash(path); !filepath.IsAbs(file) {
			file = filepath.Join(f.setup.Dir, path)
		}
	}
	if title == "" || !scriptFile.MatchString(file) || !runner.Exists(file, "") {
		return nil, nil
	}
	root := runner.Above(filepath.Dir(file), "package.json")
	if root == "" {
		return nil, nil
	}
	root, tool, _ := f.toolOf(root)
	if f.packages[root] == nil {
		f.packages[root] = &script{Setup: f.setup, root: root, tool: tool, files: map[string]string{}}
	}
	f.packages[root].files[path] = file
	return []runner.Target{{ID: id, File: file, Runner: f.packages[root]}}, nil
}

// toolOf returns the nearest package that names Jest or Vitest, since a workspace may do so only at its root.
func (f *Finder) toolOf(nearest string) (root, tool string, named bool) {
	for root = nearest; root != ""; root = runner.Above(filepath.Dir(root), "package.json") {
		manifest := readManifest(root)
		for _, byScript := range []bool{true, false} {
			for _, tool := range []string{"vitest", "jest"} {
				configs, _ := filepath.Glob(filepath.Join(root, tool+".config.*"))
				inScript := strings.Contains(fmt.Sprint(manifest.Scripts["test"]), tool)
				declared := configs != nil || manifest.DevDependencies[tool] != nil || manifest.Dependencies[tool] != nil
				if (f.tool == "" || f.tool == tool) && (inScript || declared && !byScript) {
					return root, tool, true
				}
			}
		}
		if runner.Exists(root, ".git") || filepath.Dir(root) == root {
			break
		}
	}
	if f.tool == "vitest" || f.tool == "" && runner.Exists(nearest, "node_modules/vitest") {
		return nearest, "vitest", false
	}
	return nearest, "jest", false
}

type script struct {
	runner.Setup
	root, tool, program string
	// files maps the first part of an id to its file.
	files map[string]string
}

func (s *script) Name() string   { return s.tool }
func (s *script) Module() string { return s.root }

// Abilities has no Suites, because both tools give each file its own environment.
func (s *script) Abilities() runner.Ability {
	return runner.Classes | runner.SeededOrder | runner.Concurrent | runner.Locales
}

// Build finds the installed tool. Going through npx could download one, and would add a shell.
func (s *script) Build(context.Context) error {
	entry := map[string]string{"jest": "node_modules/jest/bin/jest.js", "vitest": "node_modules/vitest/vitest.mjs"}[s.tool]
	home := runner.Above(s.root, entry)
	if home == "" {
		return fmt.Errorf("%s is not installed in %s; install the project's dependencies first", s.tool, s.root)
	}
	s.program = filepath.Join(home, entry)
	return nil
}

// Selector is an anchored pattern for the full title. Vitest's reports put " > " between its parts, but its filter does not.
func (s *script) Selector(id string) string {
	_, title := core.SplitID(id)
	return "^ ?" + strings.ReplaceAll(regexp.QuoteMeta(title), " > ", "(?: >)? ") + "$"
}

func (s *script) flags(r runner.Request) []string {
	file := "./" + runner.Within(s.root, s.files[core.ContainerOf(r.ID)])
	flags, shuffle := []string{"--runTestsByPath", file}, []string{"--randomize", "--seed=" + strconv.Itoa(r.Shuffle)}
	if s.tool == "vitest" {
		flags, shuffle = []string{"run", file[2:]}, []string{"--sequence.shuffle.tests", "--sequence.seed=" + strconv.Itoa(r.Shuffle)}
		if strings.HasPrefix(flags[1], "-") {
			flags[1] = file
		}
		// Vitest runs every file whose path contains the given one.
		literal := globCharacter.ReplaceAllString(file[2:], `\$0`)
		flags = append(flags, "--exclude=*/**/"+literal, "--exclude=**/?*"+literal, "--exclude=**/"+literal+"?*")
	}
	if r.Company != runner.InClass {
		var patterns []string
		for _, id := range append(slices.Clip(r.Before), r.ID) {
			patterns = append(patterns, s.Selector(id))
		}
		flags = append(flags, "--testNamePattern="+strings.Join(patterns, "|"))
	}
	if r.Shuffle != 0 {
		flags = append(flags, shuffle...)
	}
	return append(flags, s.Args...)
}

func (s *script) Command(r runner.Request) string {
	return runner.ShellLine(s.root, r.Env(), append([]string{"npx", s.tool}, s.flags(r)...)...)
}

func (s *script) Run(ctx context.Context, r runner.Request) (*runner.Result, error) {
	report := s.Host.Path("report.json")
	// These replace the project's reporters, and keep new snapshots out of its sources.
	own := []string{"--json", "--outputFile=" + report, "--reporters=default", "--ci", "--coverage=false", "--bail=0", "--watchman=false", "--runInBand"}
	env := r.Env()
	if s.tool == "vitest" {
		own = []string{"--reporter=json", "--outputFile=" + report, "--coverage.enabled=false", "--retry=0", "--bail=0", "--allowOnly"}
		env = append(env, "CI=true")
	}
	r.Announce()
	// Neither tool shows progress within a file, so silence means nothing.
	exit, err := s.Host.Run(ctx, proc.Command{Args: slices.Concat([]string{"node", s.program}, s.flags(r), own), Dir: s.root, Env: env,
		Limits: proc.Limits{Timeout: r.Timeout}})
	if err != nil {
		return nil, err
	}
	defer exit.Discard()
	defer os.Remove(report)
	return s.read(report, exit, r), nil
}
