package model

import (
	"bytes"
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"neuroflake/features"
)

func TestSaveAndLoad(t *testing.T) {
	t.Parallel()
	c, path := preset(t, "default"), filepath.Join(t.TempDir(), "m.json")
	c.Channels, c.NetworkShare = Fused, 0.5
	m, test := train(t, inventedExamples(t, 6), c), method(t, "apple(); Thread.sleep(1);")
	if err := m.Save(path); err != nil {
		t.Fatal(err)
	}
	loaded, err := Load(path)
	if err != nil {
		t.Fatal(err)
	}
	if !reflect.DeepEqual(predict(t, loaded, test), predict(t, m, test)) || !reflect.DeepEqual(loaded.Info(), m.Info()) {
		t.Error("the loaded model differs")
	}
}

func readSample(t testing.TB) []byte {
	t.Helper()
	text, err := os.ReadFile("testdata/version1.json")
	if err != nil {
		t.Fatal(err)
	}
	return text
}

// testdata/version1.json must never be regenerated: it stands for users' files.
func TestVersion1StillOpensAndPredicts(t *testing.T) {
	t.Parallel()
	var indented bytes.Buffer
	if err := json.Indent(&indented, readSample(t), "", "\t"); err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "m.json")
	if err := os.WriteFile(path, []byte("\ufeff"+strings.ReplaceAll(indented.String(), "\n", "\r\n")), 0o600); err != nil {
		t.Fatal(err)
	}
	m, err := Load(path)
	if err != nil {
		t.Fatal(err)
	}
	if p := predict(t, m, method(t, "apple(); Thread.sleep(1); assertTrue(done());")); math.Abs(p.Risk-0.995688) > 1e-6 || p.Cause != "async-wait" {
		t.Errorf("got %+v", p)
	}
}

// Nor must testdata/version2.json be.
func TestVersion2StillOpensAndPredicts(t *testing.T) {
	t.Parallel()
	m, err := Load("testdata/version2.json")
	if err != nil {
		t.Fatal(err)
	}
	port := &features.Test{Context: features.ClassContext, Findings: []features.Finding{{Rule: "fixed-port", Cause: features.AsyncWait, Definite: true}}}
	if p := predict(t, m, port); math.Abs(p.Risk-0.656854) > 1e-6 || p.Class != features.AsyncWait {
		t.Errorf("got %+v", p)
	}
}

func TestDamagedFilesAreRefused(t *testing.T) {
	t.Parallel()
	good := string(readSample(t))
	for want, text := range map[string]string{
		"not a neuroflake model":  `{"schema": 1}`,
		"cut short":               good[:len(good)/2],
		"checksum does not match": strings.Replace(good, `"name":"test"`, `"name":"best"`, 1),
		"format version 3":        strings.Replace(good, `"version":1`, `"version":3`, 1),
	} {
		if _, err := parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error = %v, want %q", err, want)
		}
	}
}

// FuzzRestore goes behind the checksum: whatever is accepted must predict without a panic.
func FuzzRestore(f *testing.F) {
	var file envelope
	if err := json.Unmarshal(readSample(f), &file); err != nil {
		f.Fatal(err)
	}
	f.Add([]byte(file.Model))
	test := method(f, "apple(); Thread.sleep(1);")
	f.Fuzz(func(t *testing.T, content []byte) {
		if m := (&Model{}); m.restore(content) == nil {
			if p, err := m.Predict(t.Context(), test, wordEncoder("words")); err == nil && (p.Risk < 0 || p.Risk > 1) {
				t.Errorf("risk = %v", p.Risk)
			}
		}
	})
}
