package buildtool

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/kballard/go-shellquote"

	"neuroflake/internal/execute/proc"
	"neuroflake/internal/track/testreport"
)

func recognise(t *testing.T, line string) (*Command, error) {
	t.Helper()
	host, err := proc.NewHost()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { host.Close(t.Context()) })
	words, err := shellquote.Split(line)
	if err != nil {
		t.Fatal(err)
	}
	return Recognise(Options{Host: host, Command: words, KeepGoing: true})
}

func TestOnlyACommandThatEndsWithItsToolIsRecognised(t *testing.T) {
	t.Chdir(t.TempDir())
	manifest := `{"scripts": {"test": "tsc && cross-env TZ=UTC jest", "unit": "node --experimental-vm-modules node_modules/jest/bin/jest.js",
		"lint-after": "jest && eslint .", "twice": "jest a && jest b", "hidden": "vitest || true", "elsewhere": "cd web && vitest"}}`
	if err := os.WriteFile("package.json", []byte("\ufeff"+manifest), 0o600); err != nil {
		t.Fatal(err)
	}
	for line, want := range map[string]string{
		"./mvnw verify": "maven", "sh ./gradlew check": "gradle", "mvn.cmd test": "maven", "env A='b c' HOME=/opt/go time nice -n 5 mvn test": "maven",
		"go -C sub test ./...": "go", "uv run --frozen python3.12 -X dev -m pytest": "pytest", "coverage run -p -m pytest": "pytest",
		"npx --no jest": "jest", "pnpm exec vitest run": "vitest", "cargo +nightly test": "cargo", "cargo nextest run": "cargo",
		"npm test": "jest", "npm run unit -- --ci": "jest", "yarn test --ci": "jest",
		"go vet ./...": "", "cargo build": "", "docker run maven mvn test": "", "sh -c mvn": "", "pnpm -r exec jest": "", "make pytest": "",
		"npm test --workspaces": "", "npm run lint-after": "", "npm run twice": "", "npm run hidden": "", "npm run elsewhere": "", "npm": "",
	} {
		if command, err := recognise(t, line); (err == nil) != (want != "") || err == nil && command.Name != want {
			t.Errorf("%s: got %+v, %v; want %q", line, command, err, want)
		}
	}
}

func TestCommandLines(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("NEUROFLAKE_CACHE_DIR", t.TempDir())
	for _, c := range []struct{ line, failed, want, unwanted string }{
		{"mvn -D maven.test.failure.ignore=false -P release verify", "", `^mvn -P release verify -Dmaven.test.failure.ignore=true`, "false"},
		{"mvn clean deploy", "", `^mvn clean deploy$`, "ignore"},
		{"mvn -s s.xml -Dtest=A* clean deploy sonar:sonar", "p.A$B#runs", `^mvn -s s.xml .*-Dtest=p.A\$B#runs .* test$`, `clean|deploy|sonar|A\*`},
		{"mvn verify", "p.A#adds(int)[2]", `-Dtest=p.A `, "adds"},
		{"mvn verify", "Paying by card#is refused", `-Dtest=p.Cucumber `, "Paying"},
		{"gradle test --fail-fast", "", `--continue$`, "fail-fast"},
		{"gradle check publishToSonatype", "", `publishToSonatype`, "continue"},
		{"gradle testReleaseUnitTest", "", `--continue`, "^$"},
		{"go test -C sub -failfast ./... -args -test.failfast -x", "", `^go test -C sub -json -failfast=false ./... -args -x$`, "^$"},
		{"go test -tags a -count 3 -run A|B -coverprofile=c ./... -db local", "m/p#TestA/x", `-count=1 -run=\^\(TestA\)\$ m/p -tags a -db local$`, `\.\.\.|cover|3`},
		{"go test -run TestA/fast ./...", "m/p#TestA/fast", `-run=TestA/fast m/p$`, `\^`},
		{"go test a_test.go", "command-line-arguments#TestA", `a_test.go$`, "command-line"},
		{"pytest -x -- tests", "", `^pytest -x -p neuroflake_build -- tests$`, "^$"},
		{"jest --shard 1/30 --reporters default jest-junit --ci", "a.test.js#adds (1+1)", `^jest --ci .*--testNamePattern=\S+adds \\\(1\\\+1\\\)`, "shard|junit"},
		{"vitest run src --project web --outputFile.junit r.xml", "a.test.js#adds", `^vitest run --project web .* a.test.js$`, " src|r.xml"},
		{"cargo nextest run --partition hash:1/3 -E all()", "c#m::t", `-E binary_id\(=c\) & test\(=m::t\)`, `partition|all\(`},
	} {
		command, err := recognise(t, c.line)
		if err != nil {
			t.Fatal(err)
		}
		call, err := command.Whole()
		if c.failed != "" {
			id, testCase := testreport.SplitID(c.failed)
			call, err = command.Retry([]Test{{Test: &testreport.Test{ID: id, Case: testCase}, Report: "target/surefire-reports/TEST-p.Cucumber.xml"}})
		}
		if err != nil {
			t.Fatal(err)
		}
		got := regexp.MustCompile(regexp.QuoteMeta(os.TempDir())+`\S*`).ReplaceAllString(strings.Join(call.Args, " "), "FILE")
		if !regexp.MustCompile(c.want).MatchString(got) || regexp.MustCompile(c.unwanted).MatchString(got) {
			t.Errorf("%s: got %s", c.line, got)
		}
	}
}

func TestMavenIsNotToldToIgnoreWhatOtherPluginsWouldHide(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := errors.Join(os.Mkdir("its", 0o700), os.WriteFile("its/pom.xml", []byte("<artifactId>maven-invoker-plugin</artifactId>"), 0o600)); err != nil {
		t.Fatal(err)
	}
	command, err := recognise(t, "mvn verify")
	if err != nil {
		t.Fatal(err)
	}
	if call, _ := command.Whole(); len(call.Args) != 2 {
		t.Errorf("got %v", call.Args)
	}
}

func TestCargoPackage(t *testing.T) {
	for _, id := range []string{"path+file:///a/b#my-shop@1.0.0", "path+file:///a/my-shop#1.0.0", "my-shop 1.0.0 (path+file:///a/b)"} {
		if got := cargoPackage(id); got != "my-shop" {
			t.Errorf("%s: got %s", id, got)
		}
	}
}

func TestGoEventsAreShownAsPlainOutput(t *testing.T) {
	var shown bytes.Buffer
	printer := &goPrinter{}
	printer.show(&shown, []byte("# a compiler's note\n"))
	for _, e := range [][4]string{
		{"output", "a", "TestOK", "chatter\n"}, {"pass", "a", "TestOK"}, {"output", "b", "TestHangs", "=== RUN   TestHangs\n"},
		{"output", "a", "", "PASS\n"}, {"output", "b", "TestHangs", "panic: test timed out\n"}, {"output", "a", "", "ok  \ta\n"}, {"pass", "a"},
		{"output", "b", "", "FAIL\tb\n"}, {"fail", "b"},
	} {
		line, _ := json.Marshal(map[string]string{"Action": e[0], "Package": e[1], "Test": e[2], "Output": e[3]})
		printer.show(&shown, line)
	}
	if want := "# a compiler's note\nok  \ta\npanic: test timed out\nFAIL\tb\n"; shown.String() != want {
		t.Errorf("got %q", &shown)
	}
}
