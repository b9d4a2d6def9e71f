package perturbtree

import (
	"strings"
	"testing"

	"neuroflake/augment"
	"neuroflake/internal/base/textfile"
)

func TestACopyNeverLosesCharacters(t *testing.T) {
	t.Parallel()
	source := []byte("void a() { f(\"caf\xe9\"); }")
	if err := NewReport("print", augment.Options{}, textfile.Encoding{}).Add("A.java", source); err == nil || !strings.Contains(err.Error(), "--encoding") {
		t.Errorf("read as UTF-8: %v", err)
	}
	latin1, _ := textfile.ParseEncoding("latin1")
	report := NewReport("print", augment.Options{}, latin1)
	if err := report.Add("A.java", source); err != nil || !strings.Contains(report.Files[0].Source, "café") {
		t.Errorf("read as Latin-1: %+v, %v", report.Files, err)
	}
}
