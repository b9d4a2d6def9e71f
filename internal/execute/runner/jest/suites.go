package jest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"neuroflake/internal/core"
	"neuroflake/internal/execute/proc"
	"neuroflake/internal/execute/runner"
)

// listTimeout bounds a configuration that hangs. It is a judgement, far above any search for files.
const listTimeout = 10 * time.Minute

// Suites implements runner.SuiteFinder. Each package that names Jest or Vitest is one.
func (f *Finder) Suites(ctx context.Context, paths []string) ([]runner.Suite, error) {
	var packages []string
	for _, path := range paths {
		packages = append(packages, runner.Above(path, "package.json"))
	}
	runner.WalkSources(paths, func(path string) {
		if filepath.Base(path) == "package.json" {
			packages = append(packages, filepath.Dir(path))
		}
	})
	var suites []runner.Suite
	var failures []error
	seen := map[string]bool{"": true}
	for _, dir := range packages {
		root, tool, named := f.toolOf(dir)
		if seen[root] || !named && f.tool == "" {
			continue
		}
		seen[root] = true
		s := f.suite(root, tool)
		// A workspace's root may run its packages' files too. Each file belongs to the nearest package with the tool.
		s.owns = func(file string) bool {
			owner, _, _ := f.toolOf(runner.Above(filepath.Dir(file), "package.json"))
			return owner == root && slices.ContainsFunc(paths, func(path string) bool { return runner.Holds(path, file) })
		}
		if ids, err := s.List(ctx); err != nil {
			failures = append(failures, fmt.Errorf("%s in %s: %w", tool, runner.Relative(root), err))
		} else if len(ids) > 0 {
			suites = append(suites, s)
		}
	}
	return suites, errors.Join(failures...)
}

// List gives the files, since a test's title is known only once its file has run.
func (s *suite) List(ctx context.Context) ([]string, error) {
	if s.listed != nil {
		return s.listed, nil
	}
	if _, err := s.Build(ctx); err != nil {
		return nil, err
	}
	flags := []string{"--listTests", "--json", "--watchman=false"}
	if s.tool == "vitest" {
		flags = []string{"list", "--filesOnly", "--json"}
	}
	// After --json, Vitest would take a user's filter for the name of a file to write.
	args := slices.Concat(s.start(), flags[:1], s.userFlags(), flags[1:])
	exit, err := s.Host.Run(ctx, proc.Command{Args: args, Dir: s.root, Env: s.environment(runner.Condition{}), Limits: proc.Limits{Timeout: listTimeout}, Reap: true})
	if err := runner.Compiled(exit, err); err != nil {
		return nil, err
	}
	defer exit.Discard()
	files, found := listedFiles(exit.Tail(maxManifestBytes))
	if !found {
		return nil, runner.Unavailable("it listed no files: " + runner.Complaint(exit))
	}
	s.listed = []string{}
	slices.Sort(files)
	for _, file := range slices.Compact(files) {
		// The tools resolve links, and the user's paths may not have.
		container := runner.Within(realPath(s.root), realPath(file))
		if file = filepath.Join(s.root, container); s.owns == nil || s.owns(file) {
			s.listed = append(s.listed, core.SetupID(container))
		}
	}
	return s.listed, nil
}

// listedFiles finds the JSON among whatever a configuration prints. Jest lists paths, and Vitest objects.
func listedFiles(output string) (files []string, found bool) {
	offset := 0
	for line := range strings.Lines(output) {
		var items []any
		if strings.HasPrefix(line, "[") && json.NewDecoder(strings.NewReader(output[offset:])).Decode(&items) == nil {
			files, found = nil, true
			for _, item := range items {
				if object, isObject := item.(map[string]any); isObject {
					item = object["file"]
				}
				files = append(files, fmt.Sprint(item))
			}
		}
		offset += len(line)
	}
	return files, found
}

func realPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}
