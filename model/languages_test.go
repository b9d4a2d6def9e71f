package model

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"neuroflake/features"
)

func pythonTest(t *testing.T, body string) *features.Test {
	t.Helper()
	tests, err := features.Extract("test_a.py", []byte("import time, threading, socket\ndef test_a():\n    "+body+"\n"), features.Options{})
	if err != nil || len(tests) != 1 {
		t.Fatalf("%d tests: %v", len(tests), err)
	}
	return tests[0]
}

func TestABuiltInModelHandsOnlyOtherLanguagesOn(t *testing.T) {
	t.Parallel()
	m, java, python := defaultModel(t), method(t, "run();"), pythonTest(t, "run()")
	if m.For(java) != m || m.For(python) != m.Others() || m.Others().Info().CalibratedOn != assumedRate {
		t.Errorf("Java goes to %s, and Python to %+v", m.For(java).Name(), m.For(python).Info())
	}
	if predict(t, m, java).Uncalibrated || !predict(t, m, python).Uncalibrated {
		t.Error("only Java's risk is calibrated")
	}
}

func TestWithoutCalibrationOnlyAFindingPutsATestAtRisk(t *testing.T) {
	t.Parallel()
	javaOnly, err := Load("embedded/symbolic.json")
	if err != nil {
		t.Fatal(err)
	}
	for _, m := range []*Model{javaOnly, defaultModel(t).Others()} {
		eager := *m
		eager.stored.Info.Threshold = 1e-6
		if p := predict(t, &eager, pythonTest(t, "socket.create_connection(host())")); !p.Uncalibrated || p.Class != features.NonFlaky {
			t.Errorf("%s, without a finding: %+v", m.Name(), p)
		}
		if p := predict(t, &eager, pythonTest(t, `assert list({"a", "b"}) == ["a", "b"]`)); p.Class != features.UnorderedCollections {
			t.Errorf("%s, with a finding: %+v", m.Name(), p)
		}
	}
}

// Half of these tests are flaky, by the draw alone, and Java's are far longer than Python's.
func TestDrawnLabelsGiveEachLanguageTheAssumedRate(t *testing.T) {
	t.Parallel()
	var examples []Example
	for i := range 40 {
		add := func(label features.Class, test *features.Test) {
			examples = append(examples, Example{Test: test, Label: label, Family: fmt.Sprint(test.Language(), i%4), Origin: features.Sampled})
		}
		long := method(t, fmt.Sprintf("new Socket(host(), port()); a%d(); b(); c(); d(); e(); f(); g();", i))
		add(features.NonFlaky, long)
		add(features.AsyncWait, method(t, "Thread.sleep(5); new Socket(host(), port()); a(); b(); c(); d(); e(); f(); g();"))
		add(features.NonFlaky, pythonTest(t, fmt.Sprintf("a%d()", i)))
		add(features.AsyncWait, pythonTest(t, "time.sleep(5)"))
	}
	config, _ := Preset("default")
	m, err := Train(t.Context(), examples, Training{Config: config})
	if err != nil {
		t.Fatal(err)
	}
	info := m.Info()
	if info.CalibratedOn != assumedRate || math.Abs(info.BaseRate-assumedBaseRate) > 1e-9 || !slices.Equal(info.Languages, []string{"java", "python"}) {
		t.Errorf("%+v", info)
	}
	if offsets := m.stored.Calibration.Offsets; offsets["python"] <= offsets["java"] {
		t.Errorf("the offsets %v do not make up for Java's length", offsets)
	}
}

func TestAFindingOutranksACleanTestInAnyLanguage(t *testing.T) {
	t.Parallel()
	others := defaultModel(t).Others()
	for rule, risk := range others.stored.Definite.ByRule {
		if risk < others.Info().Threshold {
			t.Errorf("a finding of %s has a risk of %.3f, which tests without one may pass", rule, risk)
		}
	}
}
