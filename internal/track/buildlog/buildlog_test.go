package buildlog

import (
	"fmt"
	"strings"
	"testing"
)

// The gate's tests read whole logs of the real runners. These are their rarer lines.
func TestOnlyFailedTestsAreNoFault(t *testing.T) {
	t.Parallel()
	const (
		goal     = "[ERROR] Failed to execute goal org.apache.maven.plugins:"
		surefire = goal + "maven-surefire-plugin:3.5.2:test (default-test) on project a: "
		task     = "Execution failed for task ':a:test'.\n"
		failing  = task + "> There were failing tests. See the report at: file:///x\n"
		flakes   = "[WARNING] Flakes:\n[WARNING] p.A.m\n"
		pytest   = "\n== 1 failed in 0.1s =="
	)
	for log, want := range map[string]string{
		surefire + "There are test failures.": "",
		surefire:                              "",
		"12:00:01,003 " + surefire + "There are test failures. -> [Help 1]":                               "",
		goal + "maven-failsafe-plugin:2.22.2:verify (default) on project a: There are test failures.":     "",
		surefire + "There are test failures.\n[ERROR] ExecutionException Error occurred in starting fork": "starting fork",
		surefire + "No tests were executed!":                                                              "No tests",
		goal + "maven-enforcer-plugin:3.0.0:enforce (rules) on project a: ":                               "enforcer",
		"[ERROR] Failed to execute goal on project a: Could not resolve dependencies":                     "resolve",
		"[INFO] billing ............................ SKIPPED":                                             "billing",
		"[INFO] a .... FAILURE [ 1 s]\n[INFO] b .... FAILURE [ 1 s]\n[INFO] BUILD FAILURE\n" + surefire:   "in 2 modules",
		"[INFO] BUILD FAILURE":                                 "gives a reason for 0",
		"[ERROR] Java heap space":                              "heap",
		flakes + "[ERROR]   Run 1: late\n[INFO]   Run 2: PASS": "",
		flakes + "[INFO]   Run 1: PASS\n[ERROR]   Run 2: late": "p.A.m",

		failing: "",
		task:    ":a:test",
		failing + "> Could not write XML test results":          "write XML",
		"> Task :lint FAILED\n" + failing:                       ":lint",
		"FAILURE: Build completed with 2 failures.\n" + failing: "counts 2",
		"* What went wrong:\nGradle build daemon disappeared\n": "daemon",
		"src/A.java:4: error: ';' expected\n" + failing:         "does not compile",

		"--- FAIL: TestA (0.00s)\nFAIL\nFAIL\tp\t0.1s\nFAIL":                "",
		"--- FAIL: TestA (0.00s)\nFAIL\tp\t0.1s\nPASS\nFAIL\tq\t0.1s\nFAIL": "without a failed test",
		"FAIL\tq [build failed]":                                            "build failed",
		"DONE 3 tests, 1 failure in 0.1s":                                   "",
		"DONE 3 tests, 1 failure, 1 error in 0.1s":                          "outside the tests",

		"!!!!!!! stopping after 1 failures !!!!!!!" + pytest:  "stopping after",
		"== mypy ==\nFound 2 errors in 1 file" + pytest:       "2 errors",
		"== mypy ==\nFound 0 errors\nerrors.py 100%" + pytest: "",
		"== FAILURES ==\nERROR no reply" + pytest:             "",

		"F.\nERROR: 3 sockets are open" + pytest:                "3 sockets",
		"1 snapshot passed. 1 snapshot unused." + pytest:        "unused",
		"go: downloading example.com/m v1.0.0":                  "",
		`go: no such tool "covdata"`:                            "covdata",
		"[INFO] Scanning for projects...\n[INFO] Running p.A":   "ends before",
		"[INFO] Scanning for projects...\n[INFO] BUILD SUCCESS": "",
		"> Task :a:test":                         "ends before",
		"> Task :a:test\nBUILD SUCCESSFUL in 1s": "",
		failing + "* Exception is:\norg.gradle.api.tasks.TaskExecutionException: " + task + "\tat org.gradle.A.b(A.java:1)": "",

		"Test Suites: 1 failed, 1 skipped, 2 of 3 total":       "",
		"Test Suites: 1 failed, 1 skipped, 1 of 3 total":       "stopped early",
		"  ●  Cannot log after tests are done. Did you forget": "Cannot log",

		"test result: FAILED. 0 passed; 1 failed\nerror: test failed, to rerun pass `--lib`\nerror: test failed, to rerun pass `--test own`": "2 of cargo's targets",
	} {
		a := Read(log)
		if got := strings.Join(append(a.Faults, a.Alarms...), "\n"); (got == "") != (want == "") || !strings.Contains(got, want) {
			t.Errorf("%q:\ngot %q, want %q", log, got, want)
		}
	}
}

func TestASuccessfulMavenBuildCountsOnlyWhatWasIgnored(t *testing.T) {
	t.Parallel()
	for line, faults := range map[string]int{
		"[ERROR] There are test failures.\nFailed to run task: 'npm test' failed.": 1,
		"[WARNING] Ignoring that 2 builds failed.":                                 1,
		"*** 1 TEST FAILED ***":                                                    1,
		"[ERROR] There was a timeout in the fork":                                  1,
		"[INFO] Reactor Summary:\n[INFO] till ..... SKIPPED":                       1,
		"[INFO] The import was SKIPPED":                                            0,
		"Sample.java:3: error: a test of a compiler expects this":                  0,
		"[INFO] [ERROR] Failed to execute goal a:b (c) on project nested: boom":    0,
	} {
		if got := ReadMaven("[INFO] Scanning for projects...\n" + line + "\n[INFO] BUILD SUCCESS\n").Faults; len(got) != faults {
			t.Errorf("%s: got %q", line, got)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add("[INFO] BUILD FAILURE\n[ERROR] Failed to execute goal a:surefire:1:test (t) on project a:\n[ERROR] See a/target/r for the individual test results")
	f.Add("* What went wrong:\nExecution failed for task ':a'.\n> There were failing tests\n2 tests completed, 1 failed\nBUILD FAILED")
	f.Add("== x ==\n1 failed in 1s\nTests: 1 failed, 1 total\n Tests  1 failed (1)\n  Summary [1s] 1 test run: 1 failed\nFAIL\tp\t1s\nFAIL")
	f.Fuzz(func(t *testing.T, log string) {
		a := Read(log)
		if a.FailedTests < 0 || len(a.Faults) > maxListed || strings.Contains(fmt.Sprint(a.Faults, a.Alarms), "\n") {
			t.Errorf("%+v", a)
		}
	})
}
