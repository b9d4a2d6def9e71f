package textfile

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"
)

func TestSlipsAreNamedWithTheirLine(t *testing.T) {
	for text, want := range map[string]string{
		"":                                 "line 1: the file is empty",
		"[\n1,\n]":                         "line 2: JSON allows no comma",
		"[\n<<<<<<< HEAD\n1\n=======\n2\n": "line 2: a merge conflict",
		"[\n1\n2]":                         "line 3: invalid character",
	} {
		if err := DiagnoseJSON([]byte(text), json.Unmarshal([]byte(text), new(any))); !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: %v, want %s", text, err, want)
		}
	}
	for text, want := range map[string]string{
		"a:\n\tb: 1":         "line 2: YAML is indented with spaces",
		"a: 1\nb:\u00a02":    "line 2: a no-break space",
		"```yaml\na: 1\n```": "line 1: a Markdown fence",
		"a: [":               "refused",
	} {
		if err := DiagnoseYAML([]byte(text), errors.New("refused")); !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: %v, want %s", text, err, want)
		}
	}
}
