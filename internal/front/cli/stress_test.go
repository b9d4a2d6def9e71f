package cli

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"neuroflake/augment"
	"neuroflake/internal/testutil/labeltest"
)

// stressDocument holds the fields that scripts rely on.
type stressDocument struct {
	Schema        int `json:"schema"`
	Perturbations []struct {
		Name               string   `json:"name"`
		Unseen             bool     `json:"unseen"`
		ChangedPredictions *int     `json:"changed_predictions"`
		DropPP             *float64 `json:"drop_pp"`
	} `json:"perturbations"`
}

func stressJSON(t *testing.T, args ...string) (document stressDocument) {
	t.Helper()
	output := outputOf(t, exitDone, append([]string{"stress", "--format", "json"}, args...)...)
	if err := json.Unmarshal([]byte(output), &document); err != nil || document.Schema != 1 {
		t.Fatalf("%v: %s", err, output)
	}
	return document
}

func TestStressOfALabelledSet(t *testing.T) {
	t.Parallel()
	data := labeltest.Table(t, "tests", noisyRows())
	forms, document := augment.Forms(), stressJSON(t, data, "--augment", "--fold-count", "2", "--flaky-only")
	if len(document.Perturbations) != len(forms) {
		t.Fatalf("got %+v", document)
	}
	for i, p := range document.Perturbations {
		unmoved := *p.ChangedPredictions == 0 && *p.DropPP == 0
		if p.Name != forms[i].Name || p.Unseen != (forms[i].Group != augment.Training) || forms[i].Group != augment.Surviving && !unmoved {
			t.Errorf("%s: unseen %v, %d changed, drop %v", p.Name, p.Unseen, *p.ChangedPredictions, *p.DropPP)
		}
	}
	outputOf(t, exitBadInput, "stress", data, "--model", "mine.model")
	outputOf(t, exitBadInput, "stress", data, "--form", "nothing")
}

func TestStressOfATree(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	outputOf(t, exitBadInput, "stress", folder)
	listed := labeltest.Checkout(t, folder, labeltest.Rows("owl"))
	document := stressJSON(t, folder, "--form", "rename,training,print")
	if first := document.Perturbations[0]; len(document.Perturbations) != 7 || *first.ChangedPredictions != 0 || first.DropPP != nil {
		t.Errorf("got %+v", document)
	}

	labeltest.Write(t, filepath.Join(folder, "flaky-tests.csv"), "test,label\n"+strings.Join(listed, ""))
	outputOf(t, exitBadInput, "stress", folder)
	if text := outputOf(t, exitDone, "stress", folder, "--unlabelled", "--form", "layout"); !strings.Contains(text, "Tests: 12.") {
		t.Errorf("got %s", text)
	}
}
