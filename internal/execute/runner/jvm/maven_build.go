package jvm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"neuroflake/internal/base/textfile"
	"neuroflake/internal/execute/proc"
	"neuroflake/internal/execute/runner"
	"neuroflake/internal/execute/runner/jvm/agent"
)

// mavenBuild is a reactor.
type mavenBuild struct {
	runner.Setup
	root string
}

const extensionProperty = "maven.ext.class.path"

// recordingFlags switch off what would stand between us and Surefire's goal, or write to the user's coverage.
var recordingFlags = []string{"-Dsurefire.failIfNoSpecifiedTests=false", "-DfailIfNoTests=false", "-Djacoco.skip=true",
	"-Dmaven.clean.skip=true", "-Dmaven.build.cache.enabled=false"}

func recorderJar(ctx context.Context, host *proc.Host) (string, error) {
	components, err := javaSources.ReadFile("recorder/components.xml")
	if err != nil {
		return "", err
	}
	return jarSpec{
		folder:  "recorder",
		sources: []string{"Entries", "ForkRecorder", "Reflection", "SurefireWatcher", "api/MojoExecutionEvent", "api/MojoExecutionListener"},
		jdk:     os.Getenv("JAVA_HOME"),
		files: map[string]string{
			"META-INF/MANIFEST.MF":           "Manifest-Version: 1.0\nPremain-Class: neuroflake.recorder.ForkRecorder\n",
			"META-INF/plexus/components.xml": string(components),
		},
	}.jar(ctx, host)
}

func (b *mavenBuild) record(ctx context.Context, paths []string) (*recording, error) {
	all := reactorModules(b.root)
	wanted := wantedModules(all, paths)
	folder, flags, err := b.extension(ctx, map[string]string{"modules": strings.Join(wanted, "\n"), "fetch": agent.ASM})
	if err != nil {
		return nil, err
	}
	args := slices.Concat(mavenCommand(b.root), []string{"test"}, flags)
	var projects []string
	if len(wanted) < len(all) && !slices.ContainsFunc(b.Args, choosesProjects) {
		var relative []string
		for _, module := range wanted {
			relative = append(relative, runner.Within(b.root, module))
		}
		projects = []string{"-pl", strings.Join(relative, ","), "-am"}
	}
	exit, err := b.call(ctx, slices.Concat(args, projects), proc.Limits{})
	if err == nil && !exit.OK() && projects != nil && strings.Contains(exit.Tail(64<<10), "Could not find the selected project") {
		// A profile that is not active lists one of them.
		exit, err = b.call(ctx, args, proc.Limits{})
	}
	if err != nil {
		return nil, err
	}
	defer exit.Discard()
	if !exit.OK() {
		return nil, buildFailure(args, b.root, exit, mavenStarted, mavenComplaint(exit))
	}
	return b.read(folder)
}

func mavenCommand(dir string) []string { return toolCommand(dir, "mvnw", ".cmd", "mvn") }

// extension returns a folder with some files for our extension, and the flags that load it, with the user's own.
func (b *mavenBuild) extension(ctx context.Context, files map[string]string) (folder string, flags []string, err error) {
	jar, err := recorderJar(ctx, b.Host)
	folder = b.Host.Path("recordings")
	err = errors.Join(err, os.Mkdir(folder, 0o700))
	for name, text := range files {
		err = errors.Join(err, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600))
	}
	own := []string{"-B", "-Dneuroflake.recordings=" + folder, "-Dneuroflake.recorder=" + jar}
	return folder, slices.Concat(own, recordingFlags, withExtension(b.Args, jar)), err
}

// call waits until no other command of ours is building the same project.
func (b *mavenBuild) call(ctx context.Context, args []string, limits proc.Limits) (exit *proc.Exit, err error) {
	err = runner.WithReportsAside(ctx, b.root, func() []string { return nil }, func() error {
		exit, err = b.Host.Run(ctx, proc.Command{Args: args, Dir: b.root, Env: quickMaven(), Limits: limits})
		return err
	})
	return exit, err
}

// quickStart suits Maven's own JVM, which is short-lived and spends a third of its time optimising itself otherwise.
const quickStart = "-XX:TieredStopAtLevel=1"

func quickMaven() []string {
	if os.Getenv("MAVEN_OPTS") != "" {
		return nil
	}
	return []string{"MAVEN_OPTS=" + quickStart}
}

func choosesProjects(arg string) bool {
	return strings.HasPrefix(arg, "-pl") || strings.HasPrefix(arg, "--projects")
}

// withExtension adds our extension to the user's arguments, beside any that they name.
func withExtension(args []string, jar string) []string {
	flag := "-D" + extensionProperty + "="
	args = slices.Clone(args)
	for i, arg := range args {
		if strings.HasPrefix(arg, flag) {
			args[i] = joinPaths(arg, jar)
			return args
		}
	}
	return append(args, flag+jar)
}

// read collects the extension's files, which it numbers in the reactor's order.
func (b *mavenBuild) read(folder string) (*recording, error) {
	recorded := &recording{}
	for number := 1; runner.Exists(folder, strconv.Itoa(number)+".fork"); number++ {
		e, err := readEntries(filepath.Join(folder, strconv.Itoa(number)+".fork"))
		if err != nil {
			return nil, fmt.Errorf("read what Maven recorded: %w", err)
		}
		recorded.add(e)
		f := surefireFork(e)
		if f == nil {
			continue
		}
		if slices.ContainsFunc(recorded.Forks, func(other *fork) bool { return other.Module == f.Module }) {
			f.Name += ":" + f.Execution
		}
		recorded.Forks = append(recorded.Forks, f)
	}
	// A build may skip its default execution in favour of others.
	driven := map[string]bool{}
	for _, f := range recorded.Forks {
		driven[f.Module] = driven[f.Module] || f.Problem == ""
	}
	recorded.Forks = slices.DeleteFunc(recorded.Forks, func(f *fork) bool { return f.Problem == skippedByBuild && driven[f.Module] })
	return recorded, nil
}

// add takes from a module's entries what both tools record alike.
func (r *recording) add(e entries) {
	r.ASMJar = cmp.Or(r.ASMJar, e.all("fetched").one(agent.ASM))
	if !slices.ContainsFunc(r.Modules, func(m moduleFolders) bool { return m.Home == e.one("home") }) {
		r.Modules = append(r.Modules, moduleFolders{Home: e.one("home"), Output: e.one("output"), Sources: e.all("sources"), Classes: e.all("classes")})
	}
}

func (b *mavenBuild) underTool(f *fork) toolRunner {
	m := newMaven(b.Setup, f.Module)
	m.execution = f.Execution
	return m
}

// reactorModules returns a folder and all that its POM lists as modules, in any profile and at any depth.
func reactorModules(root string) []string {
	modules := []string{root}
	for i := 0; i < len(modules); i++ {
		for _, listed := range listedModules(modules[i]) {
			if !slices.Contains(modules, listed) && runner.Exists(listed, "") {
				modules = append(modules, listed)
			}
		}
	}
	return modules
}

func listedModules(dir string) []string {
	pom, _ := textfile.Read(filepath.Join(dir, "pom.xml"), maxSourceBytes) // Most folders have none.
	var modules []string
	for _, match := range moduleElement.FindAllSubmatch(xmlComment.ReplaceAll(pom, nil), -1) {
		module := filepath.Join(dir, string(match[1]))
		if filepath.Ext(module) == ".xml" {
			module = filepath.Dir(module)
		}
		modules = append(modules, module)
	}
	return modules
}

// wantedModules returns those under any of the paths, those that these list, and the one that each path is part of.
func wantedModules(all, paths []string) []string {
	wanted := map[string]bool{}
	for _, path := range paths {
		owner := ""
		for _, module := range all {
			if isWithin(path, module) {
				for _, listed := range reactorModules(module) {
					wanted[listed] = true
				}
			}
			if isWithin(module, path) && len(module) > len(owner) {
				owner = module
			}
		}
		wanted[owner] = true
	}
	return slices.DeleteFunc(slices.Clone(all), func(module string) bool { return !wanted[module] })
}
