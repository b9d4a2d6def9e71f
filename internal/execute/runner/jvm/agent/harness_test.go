package agent

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"neuroflake/internal/execute/proc"
	"neuroflake/internal/execute/runner"
)

// jdk has the agent and the samples of testdata, compiled by one JDK.
type jdk struct {
	java    string
	isJava8 bool
	agent   *Agent
	// options set the class path, and load JaCoCo's and Mockito's agents.
	options []string
}

// jdkHomes returns the JDKs that NEUROFLAKE_TEST_JDKS lists, or else the one on the PATH.
func jdkHomes(t *testing.T) []string {
	if homes := filepath.SplitList(os.Getenv("NEUROFLAKE_TEST_JDKS")); len(homes) > 0 {
		return homes
	}
	javac, err := exec.LookPath("javac")
	must(t, err)
	return []string{filepath.Dir(filepath.Dir(javac))}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func glob(t *testing.T, pattern string) []string {
	t.Helper()
	absolute, err := filepath.Abs(pattern)
	must(t, err)
	files, err := filepath.Glob(absolute)
	if len(files) == 0 {
		t.Fatalf("nothing matches %s (%v): run scripts/setup/jvm-agent.sh", pattern, err)
	}
	return files
}

func command(t *testing.T, dir string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), args[0], args[1:]...)
	cmd.Dir = dir
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", args[0], err, output)
	}
	return string(output)
}

func newJDK(t *testing.T, home string) *jdk {
	const jars = "../../../../../.tools/jvm-agent/jars/"
	host, err := proc.NewHost()
	must(t, err)
	t.Cleanup(func() { host.Close(t.Context()) })
	javac, classes := filepath.Join(home, "bin", "javac"), t.TempDir()
	version := command(t, "", javac, "-version")
	classPath := strings.Join(append(glob(t, jars+"*.jar"), classes), string(os.PathListSeparator))
	command(t, "", append([]string{javac, "-J-XX:TieredStopAtLevel=1", "-proc:none", "-cp", classPath, "-d", classes}, glob(t, "testdata/*/*.java")...)...)
	project := t.TempDir()
	must(t, os.CopyFS(filepath.Join(project, "sample"), os.DirFS(filepath.Join(classes, "sample"))))
	agent, err := New(t.Context(), host, Config{Javac: javac, JDK: home + version, ASMJar: glob(t, jars+"asm-*.jar")[0], Classes: []string{project}})
	must(t, err)
	return &jdk{java: filepath.Join(home, "bin", "java"), isJava8: strings.Contains(version, "javac 1.8"), agent: agent, options: []string{
		"-javaagent:" + glob(t, jars+"org.jacoco.agent-*.jar")[0] + "=output=none,includes=sample.*",
		"-javaagent:" + glob(t, jars+"byte-buddy-agent-*.jar")[0],
		"-XX:TieredStopAtLevel=1", "-Duser.timezone=UTC", "-cp", classPath,
	}}
}

// call is a method of a sample under a condition, and what it must return. The method "end" ends a set-up.
type call struct {
	method    string
	condition runner.Condition
	want      string
}

// seen is what the agent said of a call.
type seen struct {
	runner.Exposure
	result string
	delay  time.Duration
}

// run makes the calls in one JVM, checks those that want a result, and returns what was seen of each.
func (j *jdk) run(t *testing.T, trace bool, calls ...call) []seen {
	t.Helper()
	plan := runner.Plan{Trace: trace}
	var script strings.Builder
	for _, c := range calls {
		plan.Steps = append(plan.Steps, runner.Step{Condition: &c.condition})
		script.WriteString(c.method + " " + Encode(c.condition) + "\n")
	}
	options, err := j.agent.Options(plan)
	must(t, err)
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "script"), []byte(script.String()), 0o600))
	output := command(t, dir, slices.Concat([]string{j.java}, options, j.options, []string{"neuroflake.launcher.Driver", "script"})...)
	if strings.Contains(output, "neuroflake:") {
		t.Errorf("the agent complained:\n%s", output)
	}
	text, err := os.ReadFile(filepath.Join(dir, "script.out"))
	must(t, err)
	var all []seen
	for line := range strings.Lines(string(text)) {
		c := calls[len(all)]
		result, report, _ := strings.Cut(line, "\t")
		exposure, delay, err := Decode([]byte(report), func(_, source string) string { return source })
		must(t, err)
		all = append(all, seen{result: result, delay: delay})
		if exposure != nil {
			all[len(all)-1].Exposure = *exposure
		}
		if failed := strings.HasSuffix(result, "Error") || strings.HasSuffix(result, "Exception"); result != c.want && (c.want != "" || failed) {
			t.Errorf("%s under %s gave %q, want %q", c.method, Encode(c.condition), result, c.want)
		}
	}
	if t.Failed() {
		t.Log(output)
	}
	return all
}

// key returns the key of the line in a sample that ends with a comment.
func key(t *testing.T, class, comment string) string {
	t.Helper()
	source, err := os.ReadFile(filepath.Join("testdata", "project", class+".java"))
	must(t, err)
	before, _, found := strings.Cut(string(source), "// "+comment+"\n")
	if !found {
		t.Fatalf("no line of %s ends with %q", class, comment)
	}
	return "sample." + class + ":" + strconv.Itoa(strings.Count(before, "\n")+1)
}

func keys(sites []runner.Site) []string {
	var list []string
	for _, site := range sites {
		list = append(list, site.Key)
	}
	return list
}

// names lists states, with a mark on those that were only filled.
func names(states []runner.State) []string {
	var list []string
	for _, state := range states {
		if state.Filled {
			state.Name += " (filled)"
		}
		list = append(list, state.Name)
	}
	return list
}

func same(t *testing.T, what string, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
		t.Errorf("%s: got %q, want %q", what, got, want)
	}
}
