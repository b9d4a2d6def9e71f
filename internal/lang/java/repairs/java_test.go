package repairs

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"neuroflake/internal/core"
	"neuroflake/internal/lang"
	"neuroflake/internal/lang/java/javaedit"
	"neuroflake/internal/testutil/tier"
)

// variants holds copies of fixtures, each in a package of its own, so that one compiler and one JVM serve them all.
type variants struct {
	*testing.T
	dir     string
	count   int
	byLevel map[string][]string
	// wanted is how the outcome of some test classes must match.
	wanted map[string]*regexp.Regexp
}

var (
	passes = regexp.MustCompile(`^passed`)
	// A mutant must be stopped by a check, and not by an exception on the way to it.
	isCaught = regexp.MustCompile(`^failed \w*(?:Assertion|Comparison|ConditionTimeout|TooFewActualInvocations)`)
)

func (v *variants) add(f *fixture, outcome *regexp.Regexp, patches ...[]core.Edit) {
	v.count++
	pkg := fmt.Sprint(strings.NewReplacer("testdata/", "", ".txt", "", "-", "_", "/", "__").Replace(f.path), v.count)
	level := map[bool]string{true: "8", false: "17"}[javaedit.Open(&f.sources).Level() <= 8]
	for name, content := range f.patched(v.T, patches...) {
		if strings.HasSuffix(name, ".java") {
			file := filepath.Join(v.dir, pkg, path.Base(name))
			if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
				v.Fatal(err)
			}
			if err := os.WriteFile(file, []byte(ownPackage.ReplaceAllString(content, "${1}"+pkg+"${2}")), 0o644); err != nil {
				v.Fatal(err)
			}
			v.byLevel[level] = append(v.byLevel[level], file)
		}
	}
	if class, _ := core.SplitID(f.flake.Tests[0].ID); outcome != nil {
		v.wanted[pkg+strings.TrimPrefix(class, "shop")] = outcome
	}
}

var ownPackage = regexp.MustCompile(`(package |import |import static )shop([.;])`)

func (v *variants) run(program string, args ...string) string {
	command := exec.CommandContext(v.Context(), program, args...)
	command.Dir = v.dir
	output, err := command.CombinedOutput()
	if err != nil {
		v.Fatalf("%s: %v\n%s", program, err, output)
	}
	return string(output)
}

// Every candidate must compile. Where the repair is of one test alone, the best of the
// fixture's own repair must also pass, and fail with its first mutant.
func TestRepairedFixturesCompileAndCanStillFail(t *testing.T) {
	tier.Second(t, "mvn", "javac", "java")
	t.Parallel()
	v := &variants{T: t, dir: t.TempDir(), byLevel: map[string][]string{}, wanted: map[string]*regexp.Regexp{}}
	for _, f := range fixtures(t) {
		candidates := Repairer{}.Plan(&f.sources, &f.flake).Candidates
		isOwn := func(c lang.Candidate) bool { return c.Repair == path.Base(path.Dir(f.path)) }
		for _, candidate := range candidates {
			v.add(f, nil, candidate.Edits)
		}
		if best := slices.IndexFunc(candidates, isOwn); best >= 0 && f.flake.Cause != core.Ordering && f.flake.Cause != core.EnvLeak {
			if best+1 < len(candidates) && candidates[best+1].Description == candidates[best].Description {
				best++ // The same repair, of the whole test.
			}
			edits := candidates[best].Edits
			v.add(f, passes, edits)
			v.add(f, isCaught, edits, Repairer{}.Mutants(&f.sources, edits, f.flake.Tests[0].ID)[0].Edits)
		}
	}
	testdata, err := filepath.Abs("testdata")
	if err != nil {
		t.Fatal(err)
	}
	v.run("mvn", "--batch-mode", "--quiet", "--file", filepath.Join(testdata, "pom.xml"),
		"org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies", "-DoutputDirectory="+filepath.Join(v.dir, "jars"))
	classPath := "out" + string(os.PathListSeparator) + filepath.Join("jars", "*")
	v.byLevel["8"] = append(v.byLevel["8"], filepath.Join(testdata, "RunTests.java"))
	for level, files := range v.byLevel {
		v.run("javac", append([]string{"-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-proc:none", "-nowarn", "--release", level, "-cp", classPath, "-d", "out"}, files...)...)
	}
	classes := slices.Sorted(maps.Keys(v.wanted))
	output := v.run("java", append([]string{"-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp", classPath, "RunTests"}, classes...)...)
	for _, class := range classes {
		_, outcome, _ := strings.Cut(output, "OUTCOME "+class+" ")
		if outcome, _, _ = strings.Cut(outcome, "\n"); !v.wanted[class].MatchString(outcome) {
			t.Errorf("%s: got %q, want %s", class, outcome, v.wanted[class])
		}
	}
}
