package encoder

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"neuroflake/internal/predict/encoder/checksum"
	"neuroflake/internal/testutil/encodertest"
)

func TestPullFromTheHub(t *testing.T) {
	settings, source := emptySettings(t), encodertest.TinyCheckpoint(t, 1)
	hub := encodertest.NewHub(t, source)
	hub.Commit = pinnedRevision(GraphCodeBERT)
	wanted := Spec{Model: GraphCodeBERT, Precision: Int8, DataFlow: true}
	spec := must(Pull(t.Context(), settings, wanted, PullOptions{}))
	check(t, Check(t.Context(), settings, spec))

	installed := must(findInstallation(settings, spec))
	sum := must(checksum.Of(filepath.Join(source, "model.safetensors")))
	if installed.Revision != hub.Commit || installed.Checkpoint["model.safetensors"] != sum || len(installed.Checkpoint) != 4 {
		t.Errorf("recorded %+v", installed)
	}
	requests := hub.Requests()
	if slices.ContainsFunc(requests, func(request string) bool { return !strings.Contains(request, hub.Commit) }) {
		t.Errorf("not all requests were for the pinned revision: %q", requests)
	}
	if again := must(Pull(t.Context(), settings, wanted, PullOptions{})); again != spec || len(hub.Requests()) != len(requests) {
		t.Errorf("a second pull gave %s after %q", again, hub.Requests()[len(requests):])
	}
}

func TestPullSaysWhenThePinIsNotServed(t *testing.T) {
	settings := emptySettings(t)
	hub := encodertest.NewHub(t, encodertest.TinyCheckpoint(t, 1))
	var warning string
	settings.Warn = func(message string) { warning = message }
	must(Pull(t.Context(), settings, Spec{Model: CodeBERT, Precision: FP32}, PullOptions{}))
	if !strings.Contains(warning, "using main, at "+hub.Commit) {
		t.Errorf("warning = %q", warning)
	}

	// Neither a revision that the user named nor the weights that a head needs have a stand-in.
	_, err := Pull(t.Context(), settings, Spec{Model: CodeBERT, Precision: FP32}, PullOptions{Revision: "v2"})
	wantError(t, err, "404")
	_, err = Pull(t.Context(), settings, Spec{RoBERTa, encodertest.Fingerprint, FP32, false}, PullOptions{})
	wantError(t, err, "the head needs FacebookAI/roberta-base with weights "+encodertest.Fingerprint)
	if got := DefaultModel(settings); got != CodeBERT {
		t.Errorf("the default is %s", got)
	}
}

func TestNewWeightsLeaveOldHeadsWorking(t *testing.T) {
	settings := emptySettings(t)
	old, recent := pullTiny(t, settings, FP32, 1), pullTiny(t, settings, FP32, 2)
	if old == recent {
		t.Fatalf("different weights are both %s", old)
	}
	if got := open(t, settings, old).Name(); got != old.String() {
		t.Errorf("opened %s, want %s", got, old)
	}
	if got := open(t, settings, Spec{Model: old.Model, Precision: FP32}).Name(); got != recent.String() {
		t.Errorf("opened %s, want the last pulled, %s", got, recent)
	}
}

func TestDamageIsFoundAndRepaired(t *testing.T) {
	settings := emptySettings(t)
	spec := pullTiny(t, settings, Int8, 1)
	dir := must(findInstallation(settings, spec)).dir
	draft := filepath.Join(dir, ".draft-1")
	check(t, errors.Join(os.Truncate(filepath.Join(dir, "int8.onnx"), 100), os.WriteFile(draft, nil, 0o644)))

	wantError(t, Check(t.Context(), settings, spec), "int8.onnx is damaged")
	inventory := must(TakeInventory(settings))
	if len(inventory.Problems) != 1 || !slices.Equal(inventory.Missing(spec), []string{"the int8 graph of example/tiny"}) {
		t.Errorf("problems %q, missing %q", inventory.Problems, inventory.Missing(spec))
	}

	pullTiny(t, settings, Int8, 1)
	check(t, Check(t.Context(), settings, spec))
	if _, err := os.Stat(draft); err == nil || len(must(TakeInventory(settings)).Missing(spec)) > 0 {
		t.Error("the repair left something behind")
	}
}

func TestABadCheckpointInstallsNothing(t *testing.T) {
	for message, edit := range map[string][3]string{
		"tensor encoder.layer.2.attention.self.query.weight is missing": {"config.json", `layers": 2`, `layers": 3`},
		"has 1000 ids, but the model only 263":                          {"vocab.json", `"aa":260`, `"aa":999`},
		`"<s>" and "aa" both have id 0`:                                 {"vocab.json", `"aa":260`, `"aa":null`},
		"not a RoBERTa vocabulary":                                      {"vocab.json", `"z":`, `"zz":`},
	} {
		settings, source := emptySettings(t), encodertest.TinyCheckpoint(t, 1)
		path := filepath.Join(source, edit[0])
		check(t, os.WriteFile(path, []byte(strings.Replace(string(must(os.ReadFile(path))), edit[1], edit[2], 1)), 0o644))
		_, err := Pull(t.Context(), settings, Spec{Model: "example/tiny", Precision: Int8}, PullOptions{From: source})
		wantError(t, err, message)
		if !errors.As(err, &InputError{}) || len(must(TakeInventory(settings)).Encoders) > 0 {
			t.Errorf("%v: not blamed on the input, or installed anyway", err)
		}
	}
}

func TestManifestVersions(t *testing.T) {
	installed := must(readInstallation("testdata/installation-v1/6fbbb06b67ed"))
	if installed.Model != RoBERTa || installed.Revision != pinnedRevision(RoBERTa) || len(installed.Files) != 4 || installed.Pulled.IsZero() {
		t.Errorf("read %+v", installed)
	}
	dir := t.TempDir()
	check(t, os.WriteFile(filepath.Join(dir, manifestFile), []byte(`{"schema": 2, "files": []}`), 0o644))
	_, err := readInstallation(dir)
	wantError(t, err, "newer release")
}
