package cli

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"neuroflake/internal/render/modelreport"
	"neuroflake/internal/testutil/encodertest"
	"neuroflake/internal/testutil/labeltest"
	"neuroflake/model"
)

// wantRefusal runs a command line that must exit with 2, print no result, and say why.
func wantRefusal(t *testing.T, reason string, args ...string) {
	t.Helper()
	var stdout, stderr bytes.Buffer
	code := run(t.Context(), args, strings.NewReader(""), &stdout, &stderr)
	if code != exitBadInput || stdout.Len() > 0 || !strings.Contains(stderr.String(), reason) {
		t.Errorf("%q exits with %d, want 2 and %q: %s%s", args, code, reason, &stdout, &stderr)
	}
}

func modelInfoOf(t *testing.T, args ...string) (info modelreport.Installed) {
	t.Helper()
	if err := json.Unmarshal([]byte(outputOf(t, 0, append([]string{"model", "info", "--format", "json"}, args...)...)), &info); err != nil {
		t.Fatal(err)
	}
	return info
}

func sleepingTest(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "WaitTest.java")
	labeltest.Write(t, path, "class WaitTest { @Test void waits() throws Exception { Job job = start(); Thread.sleep(50); assertTrue(job.done()); } }")
	return path
}

func TestOneCommandPullsAnEncoderAndTrainsAHead(t *testing.T) {
	t.Setenv("NEUROFLAKE_ONNXRUNTIME", encodertest.Library(t))
	t.Setenv("NEUROFLAKE_CACHE_DIR", t.TempDir())
	encodertest.NewHub(t, encodertest.TinyCheckpoint(t, 1))
	head, source := filepath.Join(t.TempDir(), "head.model"), sleepingTest(t)
	train := []string{"train", labeltest.Table(t, "rows.csv", labeltest.Rows("ant", "bee", "cat", "dog")), "--model", "fused", "--out", head}

	wantRefusal(t, "run `neuroflake model pull microsoft/graphcodebert-base`", train...)
	outputOf(t, 0, append(train, "--pull")...)
	status := modelInfoOf(t, head).Models[0]
	if !status.Ready || !strings.HasPrefix(status.Encoder, "microsoft/graphcodebert-base@") || !strings.HasSuffix(status.Encoder, "+int8+flow+v1") {
		t.Errorf("status = %+v", status)
	}
	if report := outputOf(t, 0, "scan", source, "--model", head, "--format", "json"); !strings.Contains(report, status.Encoder) {
		t.Errorf("the report does not name %s: %s", status.Encoder, report)
	}

	t.Setenv("NEUROFLAKE_CACHE_DIR", t.TempDir())
	wantRefusal(t, "is not installed", "scan", source, "--model", head)
	outputOf(t, 0, "model", "pull", "microsoft/graphcodebert-base", "--from", encodertest.TinyCheckpoint(t, 2))
	wantRefusal(t, "the head needs microsoft/graphcodebert-base with weights", "scan", source, "--model", head)
	if text := outputOf(t, 0, "model", "info", head); !strings.Contains(text, "lacks the int8 graph of microsoft/graphcodebert-base") {
		t.Errorf("model info says:\n%s", text)
	}
}

func TestABarePullServesTheBuiltInFusedModel(t *testing.T) {
	t.Setenv("NEUROFLAKE_CACHE_DIR", encodertest.CacheDir(t))
	t.Setenv("HF_HUB_OFFLINE", "1")
	head, err := model.DefaultFused()
	if err != nil {
		t.Fatal(err)
	}
	if got, want := outputOf(t, 0, "model", "pull"), head.Info().Encoder+" is ready\n"; got != want {
		t.Errorf("model pull says %q, want %q", got, want)
	}
	outputOf(t, 0, "scan", sleepingTest(t), "--model", "fused")
	info := modelInfoOf(t, "symbolic", "fused")
	if len(info.Models) != 2 || slices.ContainsFunc(info.Models, func(m modelreport.Status) bool { return !m.Ready }) || info.Embeddings.Count != 1 {
		t.Errorf("model info says %+v", info)
	}
}

func TestModelCommandsRefuseBadInput(t *testing.T) {
	t.Setenv("NEUROFLAKE_ONNXRUNTIME", encodertest.Library(t))
	t.Setenv("NEUROFLAKE_CACHE_DIR", t.TempDir())
	encodertest.NewHub(t, t.TempDir())
	wantRefusal(t, "is not a name on the hub", "model", "pull", "../outside")
	wantRefusal(t, "404 Not Found", "model", "pull", "owner/absent")
	wantRefusal(t, "config.json", "model", "pull", "owner/name", "--from", t.TempDir())
	wantRefusal(t, "is neither ONNX Runtime's library", "model", "pull", "owner/name", "--onnxruntime", t.TempDir())
	wantRefusal(t, "use one of int8, fp32", "model", "pull", "--precision", "int4")
	wantRefusal(t, "nothing to pull", "model", "pull", "symbolic")
	wantRefusal(t, "not a neuroflake model file", "model", "pull", sleepingTest(t))
	wantRefusal(t, "no model", "model", "info", "absent.model")
	wantRefusal(t, "unknown command", "model", "push")
}
