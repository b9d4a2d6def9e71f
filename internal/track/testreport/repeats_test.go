package testreport

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"neuroflake/internal/core"
)

// outcomes lists a report's tests by name. A set-up has none.
func outcomes(report *Report) string {
	var list []string
	for _, test := range report.Tests {
		if test.Setup != core.IsSetupID(test.ID) {
			return "a set-up has the id " + test.ID
		}
		list = append(list, fmt.Sprintf("%s%s=%s", core.NameOf(test.ID), test.Case, test.Outcome()))
	}
	slices.Sort(list)
	return strings.Join(list, " ")
}

func TestRepeatsOfRealRunners(t *testing.T) {
	t.Parallel()
	const surefire, gradle = "../quarantine/testdata/runs/maven-a/TEST-kiln.", "../quarantine/testdata/runs/gradle-retried/TEST-loom."
	for file, want := range map[string]string{
		surefire + "AfterAlwaysTest.xml":  "=errored fires=passed",
		surefire + "AfterOnceTest.xml":    "=flaky fires=passed",
		surefire + "BeforeAlwaysTest.xml": "=errored",
		surefire + "BeforeOnceTest.xml":   "=flaky fires=passed",
		surefire + "TwiceTest.xml":        "fires=flaky",
		gradle + "DownTest.xml":           "=failed a=passed",
		gradle + "SetupTest.xml":          "=flaky a=passed",
		gradle + "NamedTest.xml":          "b=passed dries in time=flaky",
		"testdata/gradle-rows.xml":        "b(int) (2)=passed b(int)=failed c=passed is even (2)=passed is even=failed",
		"testdata/gradle-factory.xml":     "even (2)=passed even=failed",
		"testdata/testng-factory.xml":     "even (2)=passed even=failed",
		"testdata/pytest-reruns.xml":      "test_always=failed test_both=failed test_flaky=flaky test_order=failed test_teardown=failed test_teardown_once=flaky",
		"testdata/vitest-hook.xml":        "=failed d > x=skipped f=failed ok=passed u=passed",
		"testdata/jest-teardown.xml":      "=failed d x=passed f=failed ok=passed",
	} {
		report, err := ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		if got := outcomes(report); got != want {
			t.Errorf("%s: %s, want %s", file, got, want)
		}
	}
}

func TestOnlyRetriesMakeAFlake(t *testing.T) {
	t.Parallel()
	entry := func(name, body string) string {
		return `<testcase classname="p.A" name="` + name + `">` + body + `</testcase>`
	}
	suite := func(attributes string, entries ...string) string {
		return `<testsuite ` + attributes + `>` + strings.Join(entries, "") + `</testsuite>`
	}
	const surefire, gradle, failure, flaky = `noNamespaceSchemaLocation="surefire"`, `hostname="h" timestamp="t"`, "<failure/>", "<flakyError/>"
	method := func(instance, attributes string) string {
		return `<test-method name="m" signature="m()[pri:0, instance:` + instance + `]" ` + attributes + `/>`
	}
	testNG := func(methods ...string) string {
		return `<testng-results><class name="A">` + strings.Join(methods, "") + `</class></testng-results>`
	}
	const pass, fail, retry = `status="PASS"`, `status="FAIL"`, `status="SKIP" retried="true"`
	for name, c := range map[string][2]string{
		"teardown, reruns unknown":   {suite(surefire, entry("a", ""), entry("a", ""), entry("", flaky+flaky)), "=errored a=passed"},
		"set-up that failed twice":   {suite(surefire, entry("", flaky+flaky), entry("a", "")), "=flaky a=passed"},
		"set-up and no test":         {suite(surefire, entry("", flaky)), "=errored"},
		"more failures than reruns":  {suite(surefire, `<property name="failsafe.rerunFailingTestsCount" value="1"/>`, entry("a", flaky+flaky)), "a (2)=passed a=errored"},
		"set-up hides no teardown":   {suite(gradle, entry("initializationError", failure), entry("executionError", failure), entry("initializationError", "")), "=failed"},
		"merged display name":        {suite(gradle, entry("is even", flaky)), "is even (2)=passed is even=errored"},
		"merged method":              {suite(gradle, entry("a()", flaky)), "a=flaky"},
		"rows of one name":           {suite(gradle, entry("a[x]", failure), entry("a[x]", "")), "a[x] (2)=passed a[x]=failed"},
		"numbered row":               {suite(gradle, entry("a[1]", failure), entry("a[1]", "")), "a[1]=flaky"},
		"two methods' rows":          {suite(gradle, entry("x 1", failure), entry("x 2", ""), entry("x 1", ""), entry("x 2", "")), "x 1 (2)=passed x 1=failed x 2 (2)=passed x 2=passed"},
		"a sentence as a method":     {suite(gradle, entry("is even", "<failure>at p.A.is even(A.kt:3)</failure>"), entry("is even", "")), "is even=flaky"},
		"garbled names":              {suite("", entry("\xe9", failure), entry("\xe8", "")), "\ufffd (2)=passed \ufffd=failed"},
		"pytest on each worker":      {suite(`name="pytest" tests="2"`, entry("a", ""), entry("a", "")), "a=passed"},
		"pytest under another name":  {"<testsuites>" + suite(`name="x" errors="0" failures="1" skipped="0" tests="1" time="1" timestamp="t" hostname="h"`, entry("a", ""), entry("a", failure)) + "</testsuites>", "a=failed"},
		"equal titles of any tool":   {suite("", entry("is even", failure), entry("is even", "")), "is even (2)=passed is even=failed"},
		"instances in either order":  {testNG(method("A@1", pass), method("A@2", fail)), "m (2)=passed m=failed"},
		"instances that print alike": {testNG(method("row", fail), method("row", pass)), "m (2)=passed m=failed"},
		"an instance is retried":     {testNG(method("A@1", retry), method("A@1", pass), method("A@2", fail)), "m (2)=flaky m=failed"},
		"invocation count":           {testNG(method("A@1", fail), method("A@1", pass)), "m=flaky"},
		"configuration":              {testNG(method("A@1", fail+` is-config="true"`)), "=failed"},
	} {
		if got := outcomes(read(t, c[0])); got != c[1] {
			t.Errorf("%s: %s, want %s", name, got, c[1])
		}
	}
}

func TestAParentsPassMustCoverItsSubtests(t *testing.T) {
	t.Parallel()
	const failNow = "output A/x subtest may have called FailNow on a parent test"
	for name, c := range map[string][2]string{
		"no subtest matched": {events("run A", "fail A/x", "fail A", "fail", "pass A", "pass"), "A/x=failed A=failed"},
		"one of two reran":   {events("fail A/x", "fail A/y", "fail A", "fail", "pass A/x", "pass A", "pass"), "A/x=flaky A/y=failed A=failed"},
		"the failed one":     {events("pass A/w", "fail A/x", "fail A", "fail", "pass A/x", "pass A", "pass"), "A/w=passed A/x=flaky A=flaky"},
		"a silent FailNow":   {events("run A/x", failNow, "fail A/x", "fail A", "fail", "pass A/x", "pass A", "pass"), "A/x=flaky A=failed"},
		"Fatal after Run":    {events("run A", "fail A/x", "output A stop", "fail A", "fail", "pass A/x", "pass A", "pass"), "A/x=flaky A=failed"},
		"the whole parent":   {events("run A/x", failNow, "fail A/x", "fail A", "fail", "pass A/x", "pass A/y", "pass A", "pass"), "A/x=flaky A/y=passed A=flaky"},
		"in gotestsum's XML": {`<testsuite><property name="go.version"/><testcase name="A/x"><failure/></testcase><testcase name="A"><failure/></testcase><testcase name="A"/></testsuite>`, "A/x=failed A=failed"},
	} {
		if got := outcomes(read(t, c[0])); got != c[1] {
			t.Errorf("%s: %s, want %s", name, got, c[1])
		}
	}
	parent := read(t, events("fail A/x", "fail A", "fail", "pass A/x", "fail A", "fail")).Tests[1]
	if len(parent.Failures()) != 1 {
		t.Errorf("a parent that failed alone has %d failures of its own", len(parent.Failures()))
	}
}
