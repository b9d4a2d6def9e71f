package jvm

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"neuroflake/internal/execute/runner"
)

func tree(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	for name, content := range files {
		writeFile(t, filepath.Join(dir, name), content)
	}
	return dir
}

func TestFind(t *testing.T) {
	t.Parallel()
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
				args := slices.DeleteFunc(tool.line("-Dtest="+tool.Selector(target.ID)), func(arg string) bool { return strings.Contains(arg, "failIfNo") })
				got = append(got, runner.Within(dir, tool.root)+": "+strings.Join(args, " "))
			case *gradle:
				got = append(got, runner.Within(dir, tool.root)+": "+strings.Join(tool.line("--tests", tool.Selector(target.ID)), " "))
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: %q, want %q", id, got, want)
		}
	}
}
