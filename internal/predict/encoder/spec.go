package encoder

import (
	"fmt"
	"regexp"
	"strings"

	"neuroflake/internal/base/plaintext"
	"neuroflake/internal/predict/encoder/hub"
)

// Precision is the number type of the linear layers.
type Precision string

// The precisions.
const (
	Int8 Precision = "int8"
	FP32 Precision = "fp32"
)

// recipe names the way from a test to its vector: the slots, windows and pooling, and the
// int8 scheme with its calibration text. A change to any of them needs a new name beside this one.
const recipe = "v1"

const fingerprintDigits = 12

// Spec is everything that determines an encoder's vectors.
type Spec struct {
	// Model is a name on the hub.
	Model string
	// Fingerprint identifies the weights and the tokenizer. Empty means those that were pulled last.
	Fingerprint string
	Precision   Precision
	// DataFlow adds GraphCodeBERT's node slots to the input.
	DataFlow bool
}

// String is the name that heads and reports record, as in owner/name@0123456789ab+int8+flow+v1.
func (s Spec) String() string {
	input := "tokens"
	if s.DataFlow {
		input = "flow"
	}
	return fmt.Sprintf("%s@%s+%s+%s+%s", s.Model, s.Fingerprint, s.Precision, input, recipe)
}

// ParseSpec is the inverse of Spec.String.
func ParseSpec(name string) (Spec, error) {
	if at := strings.LastIndex(name, "+v"); at >= 0 && name[at+1:] != recipe {
		return Spec{}, fmt.Errorf("encoder %s is from a newer release; upgrade neuroflake", name)
	}
	pattern := fmt.Sprintf(`^(.+)@([0-9a-f]{%d})\+(int8|fp32)\+(tokens|flow)\+%s$`, fingerprintDigits, recipe)
	parts := regexp.MustCompile(pattern).FindStringSubmatch(name)
	if parts == nil || hub.CheckName(parts[1]) != nil {
		return Spec{}, fmt.Errorf("%q is not the name of an encoder", name)
	}
	return Spec{parts[1], parts[2], Precision(parts[3]), parts[4] == "flow"}, nil
}

// PullCommand is the command that installs what s needs.
func (s Spec) PullCommand() string {
	words := []string{"neuroflake", "model", "pull", s.Model}
	if s.Precision == FP32 {
		words = append(words, "--precision", string(FP32))
	}
	return plaintext.Command(words...)
}

// The models that neuroflake knows by name. The first three have RoBERTa-base's shape and vocabulary.
const (
	GraphCodeBERT = "microsoft/graphcodebert-base"
	CodeBERT      = "microsoft/codebert-base"
	RoBERTa       = "FacebookAI/roberta-base"
	MiniLM        = "sentence-transformers/all-MiniLM-L6-v2"
)

// KnownModels lists those models, the preferred first.
func KnownModels() []string { return []string{GraphCodeBERT, CodeBERT, RoBERTa, MiniLM} }

// pinnedRevision returns the commit to pull, or "" for an unknown model.
func pinnedRevision(model string) string {
	return map[string]string{
		GraphCodeBERT: "2b0488a7bb0eefc7041f1bb2cad1ab26b0da269d",
		CodeBERT:      "3b0952feddeffad0063f274080e3c23d75e7eb39",
		RoBERTa:       "e2da8e2f811d1448a5b465c236feacd80ffbac7b",
		MiniLM:        "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
	}[model]
}

// knowsCode guesses from a model's name whether it was pretrained on source code.
func knowsCode(model string) bool { return strings.Contains(strings.ToLower(model), "code") }

// KnowsDataFlow says whether a model was pretrained with node slots. To any other
// model they are tokens at a position that it never saw, which only cost time.
func KnowsDataFlow(model string) bool {
	return strings.Contains(strings.ToLower(model), "graphcodebert")
}
