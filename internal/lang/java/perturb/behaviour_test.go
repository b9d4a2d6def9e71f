package perturb

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"neuroflake/internal/testutil/tier"
)

var fixtures = []string{"ScopesTest", "ControlTest", "HazardsTest"}

func readFixture(t testing.TB, class string) string {
	t.Helper()
	source, err := os.ReadFile(filepath.Join("testdata", class+".java"))
	if err != nil {
		t.Fatal(err)
	}
	return string(source)
}

func perturb(t testing.TB, source, form string, options Options) string {
	t.Helper()
	parsed, err := Parse([]byte(source))
	if err != nil {
		t.Fatal(err)
	}
	result, err := parsed.Apply(form, options)
	if err != nil {
		t.Fatal(err)
	}
	return string(result)
}

// javaProject is a folder of variants of the fixtures, each in its own package.
type javaProject struct {
	*testing.T
	dir     string
	files   []string
	classes []string
}

func newJavaProject(t *testing.T) *javaProject {
	tier.Second(t, "javac", "java")
	p := &javaProject{T: t, dir: t.TempDir()}
	p.write("sample/Recorder.java", readFixture(t, "Recorder"))
	return p
}

func (p *javaProject) write(name, content string) {
	path := filepath.Join(p.dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		p.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		p.Fatal(err)
	}
	p.files = append(p.files, name)
}

func (p *javaProject) add(variant, class, source string) {
	pkg := strings.NewReplacer("-", "_", "+", "_").Replace(variant)
	p.write(pkg+"/"+class+".java", strings.Replace(source, "package sample;", "package "+pkg+"; import sample.Recorder;", 1))
	p.classes = append(p.classes, pkg+"."+class)
}

func (p *javaProject) run(program string, args ...string) (string, error) {
	command := exec.CommandContext(p.Context(), program, args...)
	command.Dir = p.dir
	output, err := command.CombinedOutput()
	return string(output), err
}

func (p *javaProject) compile() (string, error) {
	p.write("files", strings.Join(p.files, "\n"))
	return p.run("javac", "-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-J-Duser.language=en", "-proc:none", "-d", "out", "@files")
}

// armDecoys makes every piece of decoy code stop the JVM, should it ever run.
func armDecoys(t *testing.T) {
	for _, cause := range causes() {
		for _, d := range []*decoys{trainingDecoys[cause], stressDecoys[cause]} {
			original := slices.Clone(d.code)
			t.Cleanup(func() { d.code = original })
			for i := range d.code {
				d.code[i] = "Runtime.getRuntime().halt(42); " + d.code[i]
			}
		}
	}
}

func TestPerturbedTestsCompileAndDoTheSame(t *testing.T) {
	project := newJavaProject(t)
	armDecoys(t)
	var all []string
	for _, form := range Forms() {
		if form.Compiles {
			all = append(all, form.Name)
		}
	}
	for _, class := range fixtures {
		source := readFixture(t, class)
		project.add("original", class, source)
		for seed := range uint64(2) {
			for _, form := range all {
				project.add(fmt.Sprint(form, seed), class, perturb(t, source, form, Options{Seed: seed}))
			}
			project.add(fmt.Sprint("stacked", seed), class, perturb(t, source, strings.Join(all, "+"), Options{Seed: seed}))
			slices.Reverse(all)
		}
	}
	if output, err := project.compile(); err != nil {
		t.Fatalf("javac: %v\n%s", err, output)
	}
	output, err := project.run("java", append([]string{"-ea", "-cp", "out", "sample.Recorder"}, project.classes...)...)
	if err != nil {
		t.Fatalf("java: %v\n%s", err, output)
	}
	records := map[string]string{}
	for line := range strings.Lines(output) {
		if words := strings.SplitN(line, " ", 3); words[0] == "RECORD" {
			records[words[1]] = words[2]
		}
	}
	for _, name := range project.classes {
		want := records["original"+filepath.Ext(name)]
		if got := records[name]; got != want || !strings.Contains(got, "Boolean true") {
			t.Errorf("%s did\n%sand the original did\n%s", name, got, want)
		}
	}
}

func TestJavacRefusesWhileFalse(t *testing.T) {
	t.Parallel()
	project := newJavaProject(t)
	project.add("paper", "HazardsTest", perturb(t, readFixture(t, "HazardsTest"), "while-false", Options{}))
	if output, err := project.compile(); err == nil || !strings.Contains(output, "unreachable statement") {
		t.Errorf("javac gave %v:\n%s", err, output)
	}
}
