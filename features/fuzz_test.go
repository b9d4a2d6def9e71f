package features

import (
	"os"
	"path/filepath"
	"testing"
)

func FuzzExtract(f *testing.F) {
	paths, _ := filepath.Glob("../internal/analysis/rules/testdata/*.java")
	for _, path := range paths {
		source, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(source)
	}
	f.Add([]byte(`void t() { l: for (int i = 0, j; ; i++) switch (x) { case 1: break l; default: a[i] += b::c; } try (var r = f()) {} catch (A | B e) {} }`))
	f.Fuzz(func(t *testing.T, source []byte) {
		tests, _ := Extract("A.java", source, Options{})
		for _, test := range tests {
			for _, edge := range test.Flow {
				if test.Tokens[edge.From].Kind != Variable || test.Tokens[edge.To].Kind != Variable {
					t.Fatalf("edge %v joins tokens that are not variables", edge)
				}
			}
			for _, fact := range test.Facts {
				if _, ok := RuleByID(fact.Rule); !ok || fact.Strength <= 0 || fact.Strength > 1 {
					t.Fatalf("bad fact %+v", fact)
				}
			}
		}
	})
}
