// Package agent builds the JVM agent that traces tests and changes their conditions, and speaks its formats.
// The agent's sources are in the java folder; docs/agent.md says what it traces and changes.
package agent

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"neuroflake/internal/execute/proc"
	"neuroflake/internal/execute/runner"
)

// ASM is the one library that the agent needs. It must read the class files of the newest JDK.
const ASM = "org.ow2.asm:asm:9.9"

// Config says for which JDK and project an agent is.
type Config struct {
	// Javac is the path of the compiler, and JDK any text that tells the tests' JDK from others.
	Javac, JDK string
	// ASMJar is the path of the jar that ASM names.
	ASMJar string
	// Classes are the folders and jars that hold the project's own classes, main and test.
	Classes []string
}

// Agent is a compiled agent that knows a project's classes. It is safe for concurrent use.
type Agent struct {
	jar string
	// classList is a file with the name of one class of the project on each line.
	classList string
}

// New compiles the agent, unless the user's cache has it, and lists the project's classes.
func New(ctx context.Context, host *proc.Host, config Config) (*Agent, error) {
	jar, err := cachedJar(ctx, host, config)
	if err != nil {
		return nil, err
	}
	var names strings.Builder
	for _, path := range config.Classes {
		if err := listClasses(path, &names); err != nil {
			return nil, fmt.Errorf("list the classes in %s: %w", path, err)
		}
	}
	list := host.Path("project-classes")
	return &Agent{jar: jar, classList: list}, os.WriteFile(list, []byte(names.String()), 0o600)
}

func listClasses(path string, names *strings.Builder) error {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil // Build tools name the class folder of a module that has no sources, too.
	} else if err != nil {
		return err
	}
	files := os.DirFS(path)
	if !info.IsDir() {
		jar, err := zip.OpenReader(filepath.Clean(path))
		if err != nil {
			return err
		}
		defer jar.Close()
		files = jar
	}
	return fs.WalkDir(files, ".", func(file string, _ fs.DirEntry, err error) error {
		if class, found := strings.CutSuffix(file, ".class"); found {
			names.WriteString(strings.ReplaceAll(class, "/", ".") + "\n")
		}
		return err
	})
}

// Needed reports whether a plan asks for anything that the agent does.
func Needed(plan runner.Plan) bool { return len(features(plan)) > 0 }

// Options returns the JVM options that load the agent for a plan, or none if it is not Needed.
func (a *Agent) Options(plan runner.Plan) ([]string, error) {
	needed := features(plan)
	if len(needed) == 0 {
		return nil, nil
	}
	if strings.ContainsAny(a.jar, "="+string(os.PathListSeparator)) {
		return nil, runner.Unavailablef("a JVM cannot load an agent from %s: set NEUROFLAKE_CACHE_DIR to a folder with a plainer name", a.jar)
	}
	// The plan's condition can outgrow the 1,024 bytes that Java 8 allows an agent's argument.
	return []string{
		"-Xbootclasspath/a:" + a.jar,
		"-Dneuroflake.condition=" + Encode(plan.Condition),
		"-javaagent:" + a.jar + "=" + strings.Join(needed, "+") + "," + a.classList,
	}, nil
}

// features names the members of Feature.java that a plan needs. Each costs start-up time.
func features(plan runner.Plan) []string {
	conditions := []runner.Condition{plan.Condition}
	for _, step := range plan.Steps {
		if step.Condition != nil {
			conditions = append(conditions, *step.Condition)
		}
	}
	var needed []string
	need := func(wanted bool, names ...string) {
		if wanted {
			needed = append(needed, names...)
		}
	}
	need(plan.Trace, "TRACE", "ORDER", "CLOCK", "TASKS", "WAITS", "SHARING", "PORTS")
	for _, c := range conditions {
		need(c.HashSeed != 0, "ORDER")
		need(!c.Clock.At.IsZero() || c.Clock.Hold != 0 || c.Clock.Step != 0, "CLOCK", "TIME_TRAVEL", "WAITS")
		need(c.Delay.Where != "", "TASKS", "DELAYS")
		need(c.Delay.Where == runner.InTest, "CLOCK", "WAITS")
		need(c.Delay.Where == runner.AtSharedAccess, "SHARING")
		need(len(c.BusyPorts) > 0, "PORTS")
	}
	slices.Sort(needed)
	return slices.Compact(needed)
}
