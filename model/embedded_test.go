package model

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"testing"

	"neuroflake/features"
)

func defaultModel(t *testing.T) *Model {
	t.Helper()
	m, err := Default()
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestDefaultModelOnTextbookCases(t *testing.T) {
	t.Parallel()
	m := defaultModel(t)
	plain := predict(t, m, method(t, "assertEquals(4, add(2, 2));"))
	if plain.Class != features.NonFlaky {
		t.Errorf("a plain test: %+v", plain)
	}
	for _, c := range []struct {
		cause      features.Class
		rule, body string
	}{
		{features.AsyncWait, "sleep-before-assertion", "mailer.send(); Thread.sleep(100); assertTrue(mailer.sent());"},
		{features.Concurrency, "unjoined-thread", "new Thread(() -> bump()).start(); assertEquals(1, count());"},
		{features.Time, "clock-in-assertion", "assertEquals(LocalDate.now(), invoice.issued());"},
		{features.UnorderedCollections, "hash-order", `assertEquals("[a, b]", new HashSet<>(tags()).toString());`},
		{features.OrderDependency, "system-state", `System.setProperty("mode", "fast"); assertTrue(fast());`},
	} {
		p := predict(t, m, method(t, c.body))
		rule, _ := features.RuleByID(c.rule)
		shown := slices.ContainsFunc(p.Evidence, func(e Evidence) bool { return e.Rule == c.rule && e.Span.Line == 2 })
		if p.Cause != c.cause || p.Risk <= plain.Risk || !shown || Fix(p) != rule.Fix {
			t.Errorf("%s: %+v", c.body, p)
		}
	}
}

// Evidence is the model's own arithmetic: without a definite finding, the contributions and the bias are the whole score.
func TestContributionsAddUpToTheRisk(t *testing.T) {
	t.Parallel()
	m, test := defaultModel(t), method(t, "server.start(); new Socket(host(), port()); Thread.sleep(100); client.get();")
	bias, c := m.stored.Linear[riskScore], &m.stored.Calibration
	score := bias[len(bias)-1]
	for _, contribution := range m.Explain(test) {
		score += contribution.Weight / c.oddsPerScore(test.Context)
	}
	if got, want := c.risk(score, test.Context), predict(t, m, test).Risk; math.Abs(got-want) > 1e-9 {
		t.Errorf("contributions give %v, and the risk is %v", got, want)
	}
}

func TestEmbeddedModelsAreSmallAndSayWhatTheyLearnedFrom(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"symbolic", "fused"} {
		text, _ := embedded.ReadFile("embedded/" + name + ".json")
		m, err := loadEmbedded(name)
		if err != nil {
			t.Fatal(err)
		}
		if info := m.Info(); len(text) > 5e6 || info.Name != name || len(info.Sources) == 0 || info.CalibratedOn != "reruns" {
			t.Errorf("%d bytes, %+v", len(text), info)
		}
	}
}

func projectTest(t *testing.T, files ...string) *features.Test {
	t.Helper()
	builder := features.NewBuilder(features.Options{})
	for i, source := range files {
		if _, err := builder.Add(fmt.Sprintf("File%d.java", i), []byte(source)); err != nil {
			t.Fatal(err)
		}
	}
	index, err := builder.Build()
	if err != nil {
		t.Fatal(err)
	}
	return index.Test(0)
}

func TestAnUnrelatedFileChangesNoPrediction(t *testing.T) {
	t.Parallel()
	const source = "class MailTest { @Test void sends() { server.start(); Thread.sleep(50); server.stop(); } }"
	m := defaultModel(t)
	alone, beside := predict(t, m, projectTest(t, source)), predict(t, m, projectTest(t, source, "class Other { int one() { return 1; } }"))
	if !reflect.DeepEqual(alone, beside) {
		t.Errorf("alone %+v, beside another file %+v", alone, beside)
	}
}

func TestAHazardInACalleeCountsAboutAsInTheBody(t *testing.T) {
	t.Parallel()
	m := defaultModel(t)
	inBody := predict(t, m, projectTest(t, `class TagsTest { @Test void prints() { assertEquals("[a, b]", new HashSet<>(tags()).toString()); } }`))
	inCallee := predict(t, m, projectTest(t, `class TagsTest { @Test void prints() { assertEquals("[a, b]", new Tags().print(tags())); } }`,
		"class Tags { String print(List<String> all) { return new HashSet<>(all).toString(); } }"))
	if inBody.Class != features.UnorderedCollections || inCallee.Class != inBody.Class || inCallee.Risk < 0.7*inBody.Risk {
		t.Errorf("in the body %+v, in a callee %+v", inBody, inCallee)
	}
}
