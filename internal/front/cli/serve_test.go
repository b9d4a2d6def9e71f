package cli

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"neuroflake/internal/testutil/encodertest"
	"neuroflake/internal/testutil/labeltest"
)

// serveInProcess starts the command, and checks at the end of the test that it stops cleanly.
func serveInProcess(t *testing.T, args ...string) (url string) {
	ctx, stop := context.WithCancel(t.Context())
	logs, stderr := io.Pipe()
	code := make(chan int, 1)
	go func() {
		defer stderr.Close()
		code <- run(ctx, append([]string{"serve", "--listen", "127.0.0.1:0", "--timeout", "5m"}, args...), strings.NewReader(""), io.Discard, stderr)
	}()
	t.Cleanup(func() {
		stop()
		if got := <-code; got != exitDone {
			t.Errorf("serve exits with %d", got)
		}
	})
	line, _ := bufio.NewReader(logs).ReadBytes('\n')
	go func() { _, _ = io.Copy(io.Discard, logs) }()
	var first struct{ URL string }
	if err := json.Unmarshal(line, &first); err != nil {
		t.Fatalf("serve says %s", line)
	}
	return first.URL
}

func served(t *testing.T, url, modelName, path string) string {
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	body, _ := json.Marshal(map[string]any{"model": modelName, "files": []map[string]string{{"path": path, "content": string(content)}}})
	response, err := http.Post(url+"/v1/scan", "application/json", bytes.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	answer, _ := io.ReadAll(response.Body)
	return string(answer)
}

func TestServeAndBudgetsWithARealRuntime(t *testing.T) {
	t.Setenv("NEUROFLAKE_ONNXRUNTIME", encodertest.Library(t))
	t.Setenv("NEUROFLAKE_CACHE_DIR", t.TempDir())
	encodertest.NewHub(t, encodertest.TinyCheckpoint(t, 1))
	head, source := filepath.Join(t.TempDir(), "head.model"), sleepingTest(t)
	outputOf(t, 0, "train", labeltest.Table(t, "rows.csv", labeltest.Rows("ant", "bee", "cat", "dog")), "--model", "fused", "--out", head, "--pull")

	scanWith := func(args ...string) string {
		return outputOf(t, 0, append([]string{"scan", source, "--no-history"}, args...)...)
	}
	if text := scanWith("--model", head, "--budget", "1ns"); !strings.Contains(text, "it scored 0 tests; symbolic scored the other 1") {
		t.Errorf("without time:\n%s", text)
	}
	url := serveInProcess(t, "--model", head)
	for name, flag := range map[string]string{"": head, "fused": head, "symbolic": "symbolic"} {
		if got, want := served(t, url, name, source), scanWith("--model", flag, "--format", "json"); got != want {
			t.Errorf("with model %q the service says\n%s\nand the command\n%s", name, got, want)
		}
	}
	if text := scanWith("--model", head, "--budget", "1ns"); !strings.Contains(text, "it scored 1 test;") {
		t.Errorf("without time, but cached:\n%s", text)
	}

	t.Setenv("NEUROFLAKE_CACHE_DIR", t.TempDir())
	wantRefusal(t, "model pull", "scan", source, "--model", head, "--budget", "1ns")
	wantRefusal(t, "model pull", "serve", "--listen", "127.0.0.1:0", "--model", head)
}
