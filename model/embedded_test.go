package model

import (
	"math"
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
		if p.Cause != c.cause || p.Risk <= plain.Risk || p.Evidence[0].Rule != c.rule || p.Evidence[0].Span.Line != 2 || Fix(p) != rule.Fix {
			t.Errorf("%s: %+v", c.body, p)
		}
	}
}

// Evidence is the model's own arithmetic: with the bias, the contributions are the whole score.
func TestContributionsAddUpToTheRisk(t *testing.T) {
	t.Parallel()
	m, test := defaultModel(t), method(t, "server.start(); Thread.sleep(100); assertEquals(LocalDate.now(), client.get().toString());")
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

// The analysis keeps code that may not run at a faint strength, which must stay below what the model doubts.
func TestADecoyInAnUnusedLambdaIsFoundButDoubted(t *testing.T) {
	t.Parallel()
	test := method(t, "Runnable later = () -> { new Thread(task).start(); };")
	if len(test.Facts) == 0 {
		t.Fatal("the decoy was not found")
	}
	for _, fact := range test.Facts {
		if beyondDoubt(fact.Strength) > 0 {
			t.Errorf("%s counts with strength %g", fact.Rule, fact.Strength)
		}
	}
}
