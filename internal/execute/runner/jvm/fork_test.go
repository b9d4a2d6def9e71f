package jvm

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"neuroflake/internal/core"
	"neuroflake/internal/execute/runner"
)

func recordedFork(more ...string) *fork {
	return surefireFork(append(more, "module=/m", "javaHome=/jdk", "booter=tc.0=p.B", "booter=tc.1=p.A", "booter=tc.2=p.C",
		"booter=providerConfiguration=org.apache.maven.surefire.junit4.JUnit4Provider"))
}

func TestAbilitiesFollowTheBuild(t *testing.T) {
	t.Parallel()
	abilities := func(f *fork) runner.Ability {
		return (&suite{project: newProject(nil, &recording{}), fork: f}).Abilities()
	}
	for entry, lost := range map[string]runner.Ability{
		"mojo=reuseForks=false":                           runner.SharedProcess,
		"mojo=forkMode=always":                            runner.SharedProcess,
		"ownEnv=TZ=UTC":                                   runner.Zones,
		"property=user.timezone=UTC":                      runner.Zones,
		"arg=-Duser.timezone=UTC":                         runner.Zones,
		"env=TZ=UTC":                                      0,
		"arg=-Duser.language=en":                          runner.Locales,
		"mojo=argLine=-Ddb=test${surefire.forkNumber}":    runner.Concurrent,
		"arg=-agentlib:jdwp=server=y,address=*:5005":      runner.Concurrent,
		"arg=-agentlib:jdwp=server=y,address=127.0.0.1:0": 0,
		"arg=-Dcom.sun.management.jmxremote.port=9010":    runner.Concurrent,
	} {
		if got := abilities(recordedFork()) &^ abilities(recordedFork(entry)); got != lost {
			t.Errorf("%s loses %b, want %b", entry, got, lost)
		}
	}
}

func TestForkLeavesOutOursAndCoverage(t *testing.T) {
	t.Parallel()
	f := recordedFork("arg=-javaagent:/c/recorder.jar=/t/1.fork", "arg=-javaagent:/r/org.jacoco.agent-0.8.12-runtime.jar=destfile=/m/jacoco.exec",
		"arg=-javaagent:/jacoco-fan/mockito-core.jar", "property=neuroflake.recorder=/c", "property=jacoco.skip=true", "property=basedir=/m",
		"env=PATH="+os.Getenv("PATH"), "env=OWN=1", "booter=runOrder=reversealphabetical")
	if !slices.Equal(f.Args, []string{"-javaagent:/jacoco-fan/mockito-core.jar"}) || !slices.Equal(f.Classes, []string{"p.C", "p.B", "p.A"}) {
		t.Errorf("%q and %q", f.Args, f.Classes)
	}
	if properties := f.Settings.all("property"); properties.one("basedir") != "/m" || strings.Contains(strings.Join(properties, " "), "jacoco") ||
		properties.one("neuroflake.recorder") != "" {
		t.Errorf("%q", properties)
	}
	// A variable that is ours too is not stored.
	if !slices.Equal(f.Env, []string{"OWN=1"}) || !slices.Contains(f.environment(), "PATH="+os.Getenv("PATH")) {
		t.Errorf("%q", f.Env)
	}
}

func TestOldSurefireNamesNoClasses(t *testing.T) {
	t.Parallel()
	dir := tree(t, map[string]string{"p/ATest.class": "", "p/slow/BTest.class": "", "p/DSpec.class": "", "p/Helper.class": ""})
	f := surefireFork(entries{"module=/m", "javaHome=/jdk", "mojo=testClassesDirectory=" + dir,
		"booter=testSuite.0=org.apache.maven.surefire.junit4.JUnit4DirectoryTestSuite",
		"booter=testSuite.0.params=" + dir + `|[**/*Test.java, %regex[.*Spec\.class]]|[**/slow/**]`})
	if slices.Sort(f.Classes); f.Framework != junit4Driver || !slices.Equal(f.Classes, []string{"p.ATest", "p.DSpec"}) {
		t.Errorf("%+v", f)
	}
}

func TestGradlePattern(t *testing.T) {
	t.Parallel()
	for pattern, want := range map[string]bool{
		"shop.CartTest": true, "CartTest": true, "CartTest.adds": true, "*.adds": true, "shop.*": true, "*Cart*": true,
		"Cart": false, "artTest": false, "shop": false, "CartTest.add": false, "other.CartTest": false,
	} {
		if got := regexp.MustCompile("^(?:" + gradlePattern(pattern) + ")$").MatchString("shop.CartTest.adds"); got != want {
			t.Errorf("%s: %v", pattern, got)
		}
	}
}

func TestBuildsAndModulesOfAPath(t *testing.T) {
	t.Parallel()
	dir := tree(t, map[string]string{
		"m/pom.xml": "<module>a</module><module>group</module>", "m/a/pom.xml": "", "m/a/src/test/java/T.java": "", "m/a/src/it/pom.xml": "",
		"m/group/pom.xml": "<module>../b</module>", "m/b/pom.xml": "", "m/web/app.js": "",
		"g/settings.gradle": "", "g/app/build.gradle": "",
	})
	for path, want := range map[string]string{
		".": "gradle g, maven m: m m/a m/group m/b", "m/a/src/test/java/T.java": "maven m: m/a", "m/group": "maven m: m/group m/b",
		"m/web": "", "g/app": "gradle g",
	} {
		var got []string
		for _, root := range NewFinder(runner.Setup{Dir: dir}, "", "").buildsAt(filepath.Join(dir, path)) {
			text := root.tool + " " + runner.Within(dir, root.dir)
			if root.tool == "maven" {
				text += ":"
				for _, module := range wantedModules(reactorModules(root.dir), []string{filepath.Join(dir, path)}) {
					text += " " + runner.Within(dir, module)
				}
			}
			got = append(got, text)
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("%s: %q, want %q", path, got, want)
		}
	}
}

func TestStoredRecordingEndsWithAChange(t *testing.T) {
	t.Parallel()
	for changed, holds := range map[string]bool{
		"pom.xml": false, "a/src/main/java/A.java": false, "a/src/test/resources/new.txt": false, "a/target/classes/A.class": false,
		"lib/junit.jar": false, ".mvn/maven.config": false, "a/target/out.txt": true, "hunt.json": true,
	} {
		dir := tree(t, map[string]string{"pom.xml": "<module>a</module><module>b</module>", "a/pom.xml": "", "b/pom.xml": "",
			"a/src/main/java/A.java": "", "a/target/classes/A.class": "", "lib/junit.jar": ""})
		a := filepath.Join(dir, "a")
		recorded := &recording{Forks: []*fork{{Module: a, ClassPath: []string{filepath.Join(a, "target/classes"), filepath.Join(dir, "lib/junit.jar")}}},
			Modules: []moduleFolders{{Home: a, Output: filepath.Join(a, "target")}}}
		inputs, _ := recorded.inputs(dir)
		last := stored{storedVersion, []string{a}, inputs, recorded.outputs(), recorded}
		if last.answers(dir, []string{dir}) {
			t.Error("a recording of one module answers for all")
		}
		writeFile(t, filepath.Join(dir, changed), "<module>a</module>")
		if got := last.answers(dir, []string{filepath.Join(a, "src")}); got != holds {
			t.Errorf("after a change to %s: %v", changed, got)
		}
	}
}

func TestOnlyShortPlansGetTheQuickCompiler(t *testing.T) {
	t.Parallel()
	var p pace
	if p.options(runner.Plan{}) != nil {
		t.Error("the first whole run differs from the build's")
	}
	p.learn([]runner.Entry{{ID: "p.A#quick", Duration: time.Second}, {ID: "p.A#slow", Duration: time.Minute}, {ID: "p.A#", Duration: time.Minute}})
	if p.options(planOf("A#quick", "B#unknown")) == nil || p.options(planOf("A#quick slow")) != nil || p.options(runner.Plan{}) != nil ||
		p.options(planOf(slices.Repeat([]string{"A#quick"}, 40)...)) != nil {
		t.Error("the choice does not follow the durations")
	}
	if p.learn([]runner.Entry{{ID: "p.A#slow", Status: core.Failed}}); p.options(planOf("A#slow")) != nil {
		t.Error("an early failure made a long test short")
	}
	if p.learn([]runner.Entry{{ID: "p.A#slow", Status: core.Passed}}); p.options(planOf("A#slow")) == nil {
		t.Error("a test that was slow only as the first of its process stays long")
	}
}

func TestClassPathManifest(t *testing.T) {
	t.Parallel()
	dir := tree(t, map[string]string{"the classes/A.class": "", "a.jar": ""})
	manifest := classPathManifest([]string{filepath.Join(dir, "the classes"), filepath.Join(dir, "a.jar")})
	want := "Manifest-Version: 1.0\nClass-Path: file://" + dir + "/the%20classes/ file://" + dir + "/a.jar\n"
	if strings.ReplaceAll(manifest, "\n ", "") != want || regexp.MustCompile(`.{73}`).MatchString(manifest) {
		t.Errorf("%q, want %q in short lines", manifest, want)
	}
}

func writeFile(t *testing.T, path, content string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o644)); err != nil {
		t.Fatal(err)
	}
}
