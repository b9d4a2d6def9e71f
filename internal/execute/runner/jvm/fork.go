package jvm

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"neuroflake/internal/execute/proc"
)

// fork is how a build tool starts the test JVM of one module, and which tests it gives it.
type fork struct {
	// Name is the tool's, with that of the execution when a module has several.
	Name, Module string
	// Execution is the id of an execution of Surefire.
	Execution string
	// Problem says why the module's tests cannot be driven. The rest may then be empty.
	Problem string

	JavaHome, JavaVersion, Dir string
	Args                       []string
	// Env holds the variables that differ from ours, and Unset names those of ours that the JVM lacks.
	Env, Unset []string
	// ClassPath is the JVM's own. ModulePath is already in Args, and only needed to compile against.
	ClassPath, ModulePath []string
	// Framework is the driver that the build's settings ask for.
	Framework string
	// Classes are those in which the build looks for tests, in its order.
	Classes []string
	// Settings go into every plan. Plan.java reads them.
	Settings entries

	PinsZone bool
	// ForksEachClass is true when no two classes share a JVM.
	ForksEachClass bool
	// NumbersForks is true when the build gives each of its JVMs resources of its own, by number.
	NumbersForks bool
}

// entries is the format of recordings and plans: kind=value, each ended by a NUL.
type entries []string

func readEntries(path string) (entries, error) {
	text, err := os.ReadFile(path)
	return strings.FieldsFunc(string(text), func(r rune) bool { return r == 0 }), err
}

func (e entries) write(path string) error {
	return os.WriteFile(path, []byte(strings.Join(e, "\x00")+"\x00"), 0o600)
}

// add leaves out empty values.
func (e *entries) add(kind string, values ...string) {
	for _, value := range values {
		if value != "" {
			*e = append(*e, kind+"="+value)
		}
	}
}

// all returns the values of a kind. Those of the form name=value are entries in turn.
func (e entries) all(kind string) entries {
	var values entries
	for _, entry := range e {
		if value, found := strings.CutPrefix(entry, kind+"="); found {
			values = append(values, value)
		}
	}
	return values
}

func (e entries) one(kind string) string {
	if values := e.all(kind); len(values) > 0 {
		return values[0]
	}
	return ""
}

func nameOf(pair string) string {
	name, _, _ := strings.Cut(pair, "=")
	return name
}

// optionVariables hold JVM options, which a JVM that has read them lists among its arguments.
var optionVariables = []string{"JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"}

// setEnvironment keeps only the difference from ours, so that a stored fork holds none of the user's secrets.
func (f *fork) setEnvironment(recorded []string) {
	ours, names := os.Environ(), map[string]bool{}
	for _, variable := range recorded {
		names[nameOf(variable)] = true
		if !slices.Contains(ours, variable) && !strings.HasPrefix(variable, "RERUN_TREE_") {
			f.Env = append(f.Env, variable)
		}
	}
	for _, variable := range ours {
		if !names[nameOf(variable)] && !strings.HasPrefix(variable, "RERUN_TREE_") {
			f.Unset = append(f.Unset, nameOf(variable))
		}
	}
	slices.Sort(f.Env)
}

func (f *fork) environment() []string {
	env := slices.DeleteFunc(os.Environ(), func(variable string) bool { return slices.Contains(f.Unset, nameOf(variable)) })
	return append(env, f.Env...)
}

// coverageAgent would slow every process, and add our runs to the user's coverage.
var coverageAgent = regexp.MustCompile(`^-javaagent:[^=]*jacoco[^=/\\]*\.jar(=|$)`)

func (f *fork) setArgs(args []string) {
	f.Args = slices.DeleteFunc(slices.Clone(args), coverageAgent.MatchString)
	for _, arg := range f.Args {
		if path, found := strings.CutPrefix(arg, "--module-path="); found {
			f.ModulePath = filepath.SplitList(path)
		}
	}
	f.PinsZone = f.PinsZone || f.hasArg("-Duser.timezone=")
}

func (f *fork) hasArg(prefix string) bool {
	return slices.ContainsFunc(f.Args, func(arg string) bool { return strings.HasPrefix(arg, prefix) })
}

// listensAtFixedPort matches options with which a second JVM could not start.
var listensAtFixedPort = regexp.MustCompile(`jdwp.*address=(?:[^,]*:)?[1-9]\d*(?:,|$)|^-Dcom\.sun\.management\.jmxremote\.(?:rmi\.)?port=[1-9]`)

func (f *fork) allowsTwoAtOnce() bool {
	return !f.NumbersForks && !slices.ContainsFunc(f.Args, listensAtFixedPort.MatchString)
}

func (f *fork) java() string { return filepath.Join(f.JavaHome, "bin", "java") }

// The recording runs with this zone and language. Where they are gone, the
// build has pinned its own, and experiments must not override those.
const (
	unpinnedZone     = "Indian/Cocos"
	unpinnedLanguage = "zz"
)

var recordingLimits = proc.Limits{Timeout: 15 * time.Minute}
