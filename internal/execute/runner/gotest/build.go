package gotest

import (
	"context"
	_ "embed" // For the file that orders tests.
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"neuroflake/internal/base/parallel"
	"neuroflake/internal/execute/proc"
	"neuroflake/internal/execute/runner"
)

//go:embed inject/steps.go
var injected string

// maxListingBytes holds the listing of some hundred thousand packages or tests.
const maxListingBytes = 64 << 20

// Suites implements runner.SuiteFinder. Each package with tests is one.
func (f *Finder) Suites(ctx context.Context, paths []string) ([]runner.Suite, error) {
	var packages []*suite
	var failures []error
	for _, module := range modulesOf(paths) {
		found, err := f.packagesIn(ctx, module, paths)
		packages, failures = append(packages, found...), append(failures, err)
	}
	buildErrors := make([]error, len(packages))
	if err := parallel.Try(ctx, len(packages), func(i int) error {
		_, buildErrors[i] = packages[i].Build(ctx)
		return nil
	}); err != nil {
		return nil, err
	}
	var suites []runner.Suite
	for i, s := range packages {
		if buildErrors[i] == nil {
			suites = append(suites, s)
		} else {
			failures = append(failures, fmt.Errorf("%s: %w", s.path, buildErrors[i]))
		}
	}
	return suites, errors.Join(failures...)
}

// modulesOf returns the folders of the modules that have a test file in or under the paths.
func modulesOf(paths []string) []string {
	var dirs, roots []string
	runner.WalkSources(paths, func(path string) {
		if strings.HasSuffix(path, "_test.go") {
			dirs = append(dirs, filepath.Dir(path))
		}
	})
	for _, dir := range runner.Distinct(dirs) {
		if root := runner.Above(dir, "go.mod"); root != "" {
			roots = append(roots, root)
		}
	}
	return runner.Distinct(roots)
}

// packagesIn asks the go command, which knows the build constraints, for a module's packages with tests.
func (f *Finder) packagesIn(ctx context.Context, module string, paths []string) ([]*suite, error) {
	const format = "{{if or .TestGoFiles .XTestGoFiles}}tested\t{{.ImportPath}}\t{{.Dir}}{{end}}"
	list := slices.Concat([]string{"go", "list", "-e", "-find", "-f", format}, listFlags(f.setup.Args), []string{"./..."})
	exit, err := f.setup.Host.Run(ctx, proc.Command{Args: list, Dir: module})
	if err := runner.Compiled(exit, err); err != nil {
		return nil, fmt.Errorf("%s: %w", runner.Relative(filepath.Join(module, "go.mod")), err)
	}
	var packages []*suite
	for line := range strings.Lines(exit.Tail(maxListingBytes)) {
		fields := strings.SplitN(strings.TrimSpace(line), "\t", 3)
		if len(fields) < 3 || fields[0] != "tested" {
			continue
		}
		path, dir := fields[1], fields[2]
		if slices.ContainsFunc(paths, func(p string) bool {
			return runner.Holds(p, dir) || strings.HasSuffix(p, ".go") && filepath.Dir(p) == dir
		}) {
			packages = append(packages, f.suite(path, dir))
		}
	}
	return packages, nil
}

var selectingFlag = regexp.MustCompile(`^--?(?:race$|(tags|mod|modfile)(=.*)?$)`)

// listFlags returns the user's flags that decide which files belong to a package. go list refuses some of the others.
func listFlags(args []string) (flags []string) {
	build := sortArguments(args).build
	for i, arg := range build {
		if match := selectingFlag.FindStringSubmatch(arg); match != nil {
			flags = append(flags, arg)
			if match[1] != "" && match[2] == "" && i+1 < len(build) {
				flags = append(flags, build[i+1])
			}
		}
	}
	return flags
}

// Build implements runner.Runner.
func (s *suite) Build(ctx context.Context) (runner.Suite, error) {
	if s.binary != "" {
		return s, nil
	}
	describe := slices.Concat([]string{"go", "list", "-e", "-find", "-f", "package {{.Name}} {{context.CgoEnabled}}"}, listFlags(s.Args), []string{"."})
	exit, err := s.Host.Run(ctx, proc.Command{Args: describe, Dir: s.dir})
	if err := runner.Compiled(exit, err); err != nil {
		return nil, err
	}
	match := packageLine.FindStringSubmatch(exit.Tail(maxListingBytes))
	if match == nil {
		return nil, errExcluded
	}
	// The race detector needs a C compiler everywhere but on macOS.
	s.detectsRaces = match[2] == "true" || runtime.GOOS == "darwin"
	s.hasLocales = runner.HasLocales(ctx, s.Host)
	if err := s.writeOverlay(match[1]); err != nil {
		return nil, err
	}
	s.binary, err = s.compile(ctx)
	return s, err
}

var packageLine = regexp.MustCompile(`(?m)^package (\S+) (true|false)\s*$`)

const errExcluded = runner.Unavailable("not compiled: build constraints exclude the package's tests; give their tags after --")

// writeOverlay makes the go command see one more test file in the package, though none is written there.
func (s *suite) writeOverlay(packageName string) error {
	source := s.Host.Path("steps.go")
	s.overlay = s.Host.Path("overlay.json")
	text := strings.NewReplacer("//go:build ignore\n", "", "package inject\n", "package "+packageName+"_test\n").Replace(injected)
	overlay, err := json.Marshal(map[string]any{"Replace": map[string]string{filepath.Join(s.dir, "neuroflake_steps_test.go"): source}})
	return errors.Join(err, os.WriteFile(source, []byte(text), 0o600), os.WriteFile(s.overlay, overlay, 0o600))
}

func (s *suite) compile(ctx context.Context, flags ...string) (string, error) {
	// Some programs recognise their own tests by the binary's name.
	binary := filepath.Join(s.Host.Path("go"), filepath.Base(s.dir)+".test")
	if runtime.GOOS == "windows" {
		binary += ".exe"
	}
	args := slices.Concat([]string{"go", "test", "-c", "-vet=off", "-overlay", s.overlay, "-o", binary}, flags, sortArguments(s.Args).build, []string{"."})
	if err := runner.Compiled(s.Host.Run(ctx, proc.Command{Args: args, Dir: s.dir})); err != nil {
		return "", err
	}
	return binary, nil
}

// binaryFor builds the binary with the race detector when it is first needed, since that takes several times as long.
func (s *suite) binaryFor(ctx context.Context, condition runner.Condition) (binary string, err error) {
	if !condition.Races {
		return s.binary, nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.raceBinary == "" {
		s.raceBinary, err = s.compile(ctx, "-race")
	}
	return s.raceBinary, err
}
