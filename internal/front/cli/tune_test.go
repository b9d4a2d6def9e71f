package cli

import (
	"path/filepath"
	"strings"
	"testing"

	"neuroflake/internal/testutil/encodertest"
	"neuroflake/internal/testutil/labeltest"
)

// tinyTuning installs a tiny encoder, and returns labelled rows with the flags that tune it on them.
func tinyTuning(t *testing.T) []string {
	t.Setenv("NEUROFLAKE_ONNXRUNTIME", encodertest.Library(t))
	t.Setenv("NEUROFLAKE_CACHE_DIR", t.TempDir())
	t.Setenv("NEUROFLAKE_PYTHON", encodertest.Python(t))
	outputOf(t, 0, "model", "pull", "example/tiny", "--from", encodertest.TinyCheckpoint(t, 1))
	return []string{labeltest.Table(t, "rows", labeltest.Rows("ant", "bee", "cat", "dog")), "--tune", "--encoder", "example/tiny", "--encoder-threads", "1"}
}

func TestATunedModelScansWithoutPyTorch(t *testing.T) {
	flags, tuned, source := tinyTuning(t), filepath.Join(t.TempDir(), "tuned.model"), sleepingTest(t)
	outputOf(t, 0, append([]string{"train", "--output", tuned}, flags...)...)

	t.Setenv("NEUROFLAKE_PYTHON", "absent")
	if report := outputOf(t, 0, "scan", source, "--model", tuned, "--format", "json"); !strings.Contains(report, "example/tiny@") {
		t.Errorf("the report does not name the encoder: %s", report)
	}
	outputOf(t, 0, "eval", flags[0], "--against", tuned)

	t.Setenv("NEUROFLAKE_CACHE_DIR", t.TempDir())
	wantRefusal(t, "run `neuroflake model pull example/tiny`", "scan", source, "--model", tuned)
	outputOf(t, 0, "model", "pull", "example/tiny", "--from", encodertest.TinyCheckpoint(t, 2))
	wantRefusal(t, "needs example/tiny with weights", "scan", source, "--model", tuned)
	wantRefusal(t, "needs example/tiny with weights", "model", "pull", tuned, "--from", encodertest.TinyCheckpoint(t, 2))
	outputOf(t, 0, "model", "pull", tuned, "--from", encodertest.TinyCheckpoint(t, 1))
	outputOf(t, 0, "scan", source, "--model", tuned)
}

func TestTheBuiltInTunedModelScans(t *testing.T) {
	t.Setenv("NEUROFLAKE_CACHE_DIR", encodertest.CacheDir(t))
	t.Setenv("HF_HUB_OFFLINE", "1")
	name, _ := strings.CutSuffix(outputOf(t, 0, "model", "pull", "tuned"), " is ready\n")
	report := outputOf(t, 0, "scan", sleepingTest(t), "--model", "tuned", "--format", "json")
	if !strings.Contains(report, name) || !strings.Contains(report, `"async-wait"`) || modelInfoOf(t).Embeddings.Count != 1 {
		t.Errorf("with %s, the report is %s", name, report)
	}
}

func TestEvalAndStressTuneEachFoldAfresh(t *testing.T) {
	flags := append(tinyTuning(t), "--preset", "light", "--fold-count", "2")
	for _, command := range [][]string{{"eval"}, {"stress", "--flaky-only"}} {
		var stdout, stderr strings.Builder
		code := run(t.Context(), append(command, flags...), strings.NewReader(""), &stdout, &stderr)
		// The second command finds the tunings of the first.
		tunings := map[string]int{"eval": 2}[command[0]]
		if log := stderr.String(); code != 0 || strings.Count(log, " on 10 tests") != tunings || strings.Count(log, "agrees with PyTorch") != 2 {
			t.Errorf("%s exits with %d: %s", command[0], code, log)
		}
	}
}

func TestTuningRefusesBadInput(t *testing.T) {
	train := append([]string{"train", "--output", filepath.Join(t.TempDir(), "m")}, tinyTuning(t)...)
	for reason, flags := range map[string][]string{
		"a symbolic model does not have": {"--model", "symbolic"},
		"absent cannot run it":           {"--python", "absent"},
		"has 2 layers, so 3 cannot run":  {"--tune-depth", "3"},
		"the adapters' rank is -1":       {"--tune-rank", "-1"},
	} {
		wantRefusal(t, reason, append(train, flags...)...)
	}
}
