package encoder

import "testing"

func TestSpecNames(t *testing.T) {
	for name, spec := range map[string]Spec{
		"FacebookAI/roberta-base@6fbbb06b67ed+int8+tokens+v1":    {RoBERTa, "6fbbb06b67ed", Int8, false},
		"microsoft/graphcodebert-base@0123456789ab+fp32+flow+v1": {GraphCodeBERT, "0123456789ab", FP32, true},
	} {
		if got, err := ParseSpec(name); got != spec || spec.String() != name {
			t.Errorf("%s: read as %+v (%v), written as %s", name, got, err, spec)
		}
	}
	for name, message := range map[string]string{
		"":                                     "not the name of an encoder",
		"FacebookAI/roberta-base":              "not the name of an encoder",
		"../up@0123456789ab+int8+tokens+v1":    "not the name of an encoder",
		"a/b@0123456789ab+int4+tokens+flow+v2": "newer release",
	} {
		_, err := ParseSpec(name)
		wantError(t, err, message)
	}
}

func TestOnlyGraphCodeBERTKnowsDataFlow(t *testing.T) {
	for model, want := range map[string]bool{GraphCodeBERT: true, "team/GraphCodeBERT-tuned": true, CodeBERT: false, RoBERTa: false} {
		if KnowsDataFlow(model) != want {
			t.Errorf("KnowsDataFlow(%s) = %v", model, !want)
		}
	}
}

func FuzzParseSpec(f *testing.F) {
	f.Add("a/b@0123456789ab+int8+tokens+v1")
	f.Fuzz(func(t *testing.T, name string) {
		if spec, err := ParseSpec(name); err == nil && spec.String() != name {
			t.Errorf("%q was read as %s", name, spec)
		}
	})
}
