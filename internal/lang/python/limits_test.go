package python_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"neuroflake/features"
	"neuroflake/internal/lang/syntax"
)

func TestLimits(t *testing.T) {
	t.Parallel()
	var heirs strings.Builder
	heirs.WriteString("class Base:\n")
	for i := range 400 {
		fmt.Fprintf(&heirs, "    def test_%d(self): pass\n", i)
	}
	for i := range 400 {
		fmt.Fprintf(&heirs, "class Test%d(Base): pass\n", i)
	}
	for want, source := range map[string]string{
		"nested deeper":          "x = " + strings.Repeat("[", syntax.MaxDepth) + strings.Repeat("]", syntax.MaxDepth),
		"larger than":            strings.Repeat(" ", syntax.MaxBytes+1),
		"inheritance multiplies": heirs.String(),
	} {
		if _, err := features.Extract("test_a.py", []byte(source), features.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzExtract(f *testing.F) {
	paths, _ := filepath.Glob("testdata/*/*.txtar")
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			f.Fatal(err)
		}
		for _, file := range archive.Files {
			f.Add(file.Data)
			f.Add(file.Data[:len(file.Data)/2])
		}
	}
	f.Add([]byte("class TestA(TestB):\n    class TestC(TestA): pass\nclass TestB(TestA): pass\nfrom test_a import *\nwith patch(): pop()\nlogging.disable()\nset_event_loop()"))
	f.Fuzz(func(t *testing.T, source []byte) {
		tests, _ := features.Extract("test_a.py", source, features.Options{})
		for _, test := range tests {
			if !strings.HasPrefix(test.ID, "test_a") || test.Line < 1 {
				t.Errorf("a test %q on line %d", test.ID, test.Line)
			}
		}
	})
}
