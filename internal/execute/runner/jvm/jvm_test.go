package jvm

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"neuroflake/internal/execute/runner"
)

func tree(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestFind(t *testing.T) {
	dir := tree(t, map[string]string{
		"pom.xml":                                  "\ufeff<modules>\r\n<module> group </module><!-- <module>apart</module> --></modules>",
		"group/pom.xml":                            "<module>a/pom.xml</module>",
		"group/a/pom.xml":                          "",
		"group/a/src/test/java/build/T.java":       "package build; class T {} class Hidden {}",
		"group/a/target/generated/build/T.java":    "package build; class T {}",
		"apart/pom.xml":                            "",
		"apart/src/test/java/build/T.java":         "\xff\xfep\x00a\x00c\x00k\x00a\x00g\x00e\x00 \x00b\x00u\x00i\x00l\x00d\x00;\x00c\x00l\x00a\x00s\x00s\x00 \x00T\x00{\x00",
		"g/settings.gradle.kts":                    "",
		"g/app/src/integrationTest/kotlin/T.kt":    "package other\nclass T {",
		"g/app/src/integrationTest/kotlin/Base.kt": "package other\nclass Base {",
	})
	for id, want := range map[string][]string{
		"build.T$In#m(int)[1]": {"apart: mvn test -Dtest=build.T$In#m", ".: mvn test -pl group/a -am -Dtest=build.T$In#m"},
		"build.Hidden#m":       {".: mvn test -pl group/a -am -Dtest=build.Hidden#m"},
		"other.T#adds an item": {"g: gradle -p app integrationTest --tests other.T.adds an item"},
		"build.T#m,Other#*":    nil,
		"build.Base#m":         nil,
	} {
		targets, _ := NewFinder(runner.Setup{Dir: dir}, "", "").Find(t.Context(), id, "")
		var got []string
		for _, target := range targets {
			switch tool := target.Runner.(*module).commandLine.(type) {
			case *maven:
				args := slices.DeleteFunc(tool.line(tool.selection(runner.Request{ID: target.ID})...), func(arg string) bool { return strings.Contains(arg, "failIfNo") })
				got = append(got, runner.Within(dir, tool.root)+": "+strings.Join(args, " "))
			case *gradle:
				got = append(got, runner.Within(dir, tool.root)+": "+strings.Join(tool.line(tool.selection(runner.Request{ID: target.ID})...), " "))
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: %q, want %q", id, got, want)
		}
	}
}

func TestSurefireConfig(t *testing.T) {
	dir := tree(t, map[string]string{"classes/p/ATest.class": "", "classes/p/ATest$1.class": "", "classes/p/slow/BTest.class": "",
		"classes/p/CTest.class": "", "classes/p/DSpec.class": "", "classes/p/Helper.class": ""})
	log := strings.ReplaceAll(`[DEBUG] Configuring mojo execution 'org.apache.maven.plugins:maven-surefire-plugin:3.5.2:test:default-test' with basic configurator -->
[DEBUG]   (s) basedir = DIR
[DEBUG]   (s) includes = [**/*Test.java, %regex[.*Spec\.class]]
[DEBUG]   (s) excludes = [**/slow/**]
[DEBUG]   (f) reuseForks = true
[DEBUG]   (s) testClassesDirectory = DIR/classes
[DEBUG] -- end configuration --
`, "DIR", dir)
	for value, canSeparate := range map[string]bool{"${reuseForks}": true, "true": false} {
		logs := tree(t, map[string]string{"log": `  <reuseForks default-value="true">` + value + "</reuseForks>\r\n" + log})
		config, err := readSurefireConfig(filepath.Join(logs, "log"), dir)
		if suite := config.suite([]string{"p.CTest#"}); err != nil || config.canSeparate != canSeparate || !slices.Equal(suite, []string{"p.ATest", "p.DSpec"}) {
			t.Errorf("%s: %+v with the suite %v, %v", value, config, suite, err)
		}
	}
}
