package jvm

import (
	"cmp"
	"context"
	"crypto/sha256"
	_ "embed" // For the init script.
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"neuroflake/internal/base/atomicfile"
	"neuroflake/internal/execute/proc"
	"neuroflake/internal/execute/runner"
	"neuroflake/internal/execute/runner/jvm/agent"
)

//go:embed record.init.gradle
var recordScript string

// gradleBuild is a Gradle build, and the name of the Test task that is wanted in its projects.
type gradleBuild struct {
	runner.Setup
	root, task string
}

// scriptFlags run Gradle under an init script, which reads its plan from a file.
func scriptFlags(host *proc.Host, script string, plan any) ([]string, error) {
	scriptFile, unwritten := InitScript(host, script)
	text, err := json.Marshal(plan)
	planFile := host.Path("plan.json")
	return []string{"--init-script", scriptFile, "--console=plain", "-Dneuroflake.plan=" + planFile, "-Dorg.gradle.configuration-cache=false",
			"-Dorg.gradle.unsafe.configuration-cache=false", "-Dorg.gradle.problems.report=false"},
		errors.Join(unwritten, err, os.WriteFile(planFile, text, 0o600))
}

// InitScript returns a file with a script, always the same one: Gradle compiles a script anew for each path that it is given.
func InitScript(host *proc.Host, script string) (string, error) {
	path := filepath.Join(cacheFolder(host), fmt.Sprintf("init-%.12x.gradle", sha256.Sum256([]byte(script))))
	if runner.Exists(path, "") {
		return path, nil
	}
	return path, atomicfile.WriteBytes(path, []byte(script))
}

func (b *gradleBuild) record(ctx context.Context, paths []string) (*recording, error) {
	folder := b.Host.Path("recordings")
	flags, err := scriptFlags(b.Host, recordScript, map[string]any{"folder": folder, "paths": paths, "task": b.task, "fetch": []string{agent.ASM},
		"unpinnedZone": unpinnedZone, "unpinnedLanguage": unpinnedLanguage})
	if err := errors.Join(err, os.Mkdir(folder, 0o700)); err != nil {
		return nil, err
	}
	// Only a Test task takes --tests, so the launcher applies that filter instead.
	filters, others := splitTestsOption(b.Args)
	args := slices.Concat(toolCommand(b.root, "gradlew", ".bat", "gradle"), []string{":neuroflakeRecord", "--no-configure-on-demand"}, flags, others)
	exit, err := b.Host.Run(ctx, proc.Command{Args: args, Dir: b.root})
	if err != nil {
		return nil, err
	}
	defer exit.Discard()
	if !exit.OK() {
		return nil, buildFailure(args, b.root, exit, gradleStarted, gradleComplaint(exit))
	}
	recorded := &recording{}
	for number := 0; runner.Exists(folder, strconv.Itoa(number)+".module"); number++ {
		module, err := readEntries(filepath.Join(folder, strconv.Itoa(number)+".module"))
		if err != nil {
			return nil, fmt.Errorf("read what Gradle recorded: %w", err)
		}
		task, _ := readEntries(filepath.Join(folder, strconv.Itoa(number)+".fork")) // A task without tests leaves none.
		recorded.add(slices.Concat(module, task))
		if len(task) > 0 {
			recorded.Forks = append(recorded.Forks, gradleFork(b.spelledAsRoot(module.one("home")), task, filters))
		}
	}
	return recorded, nil
}

// spelledAsRoot undoes Gradle's resolving of symbolic links in the path of the build.
func (b *gradleBuild) spelledAsRoot(path string) string {
	if resolved, err := filepath.EvalSymlinks(b.root); err == nil && isWithin(resolved, path) {
		return filepath.Join(b.root, strings.TrimPrefix(path, resolved))
	}
	return path
}

func splitTestsOption(args []string) (filters, others []string) {
	for i := 0; i < len(args); i++ {
		if filter, found := strings.CutPrefix(args[i], "--tests="); found {
			filters = append(filters, filter)
		} else if args[i] == "--tests" && i+1 < len(args) {
			i++
			filters = append(filters, args[i])
		} else {
			others = append(others, args[i])
		}
	}
	return filters, others
}

func (b *gradleBuild) underTool(f *fork) toolRunner {
	setup := b.Setup
	_, setup.Args = splitTestsOption(b.Args)
	return newGradle(setup, f.Module, b.task)
}

func gradleFork(module string, e entries, filters []string) *fork {
	f := &fork{Name: "gradle", Module: module, JavaVersion: e.one("javaVersion"), Dir: e.one("dir"), Classes: e.all("class"),
		ClassPath: slices.Concat(e.all("classPath"), e.all("lent")), ForksEachClass: e.one("forkEvery") == "1"}
	java, err := exec.LookPath(e.one("java"))
	if err == nil {
		java, err = filepath.EvalSymlinks(java)
	}
	if err != nil {
		f.Problem = "the task's Java cannot be found: " + err.Error()
	}
	f.JavaHome = filepath.Dir(filepath.Dir(java))

	env := slices.DeleteFunc(e.all("env"), func(variable string) bool { return variable == "TZ="+unpinnedZone })
	f.PinsZone = len(env) == len(e.all("env")) && env.one("TZ") != ""
	if zone, isSet := os.LookupEnv("TZ"); isSet && !f.PinsZone {
		env.add("TZ", zone)
	}
	f.setEnvironment(env)
	args := e.all("arg")
	if slices.Contains(args, "-Duser.language="+unpinnedLanguage) {
		// Gradle passes on its own locale, which is that of the environment.
		args = slices.DeleteFunc(args, func(arg string) bool {
			return slices.Contains([]string{"-Duser.language", "-Duser.country", "-Duser.variant"}, nameOf(arg))
		})
	}
	f.setArgs(args)

	switch options := e.one("options"); {
	case strings.Contains(options, "JUnitPlatform"):
		f.Framework = platformDriver
	case strings.Contains(options, "TestNG"):
		f.Framework = testngDriver
	default:
		f.Framework = junit4Driver
	}
	f.Settings.add("property", "org.gradle.test.worker=1", "java.class.path="+joinPaths(e.all("classPath")...))
	for _, kind := range []string{"group", "excludedGroup", "engine", "excludedEngine", "listener", "configFailurePolicy", "suiteFile", "suiteText"} {
		f.Settings.add(kind, e.all(kind)...)
	}
	for kind, patterns := range map[string][]string{"include": e.all("include"), "exclude": e.all("exclude"), "alsoInclude": filters} {
		for _, pattern := range patterns {
			f.Settings.add(kind, gradlePattern(pattern))
		}
	}
	return f
}

// gradlePattern turns a test filter into an expression for package.Class.method. It may
// name a class or a method, and one that starts with a capital leaves out the package.
func gradlePattern(pattern string) string {
	expression := wildcards(pattern) + `(?:\.[^.]*|\$.*)?`
	if first := []rune(cmp.Or(pattern, " "))[0]; unicode.IsUpper(first) {
		return `(?:.*\.)?` + expression
	}
	return expression
}

var (
	compilerError = regexp.MustCompile(`(?m)^(?:\S.*: error: |e: ).*`)
	gradleError   = regexp.MustCompile(`(?m)^\* What went wrong:\r?\n((?:.+\r?\n){1,4})`)
)

func gradleComplaint(exit *proc.Exit) string {
	output := exit.Tail(256 << 10)
	if match := gradleError.FindStringSubmatch(output); match != nil {
		return cmp.Or(compilerError.FindString(output), strings.Join(strings.Fields(match[1]), " "))
	}
	return runner.Complaint(exit)
}
