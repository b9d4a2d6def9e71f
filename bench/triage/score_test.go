package main

import (
	"maps"
	"math/rand/v2"
	"testing"
)

func TestOneConfidentMistakeMakesACaseWrong(t *testing.T) {
	for want, labels := range map[string][]string{testBug: {realBug, testBug}, realBug: {uncertain, realBug}, uncertain: nil} {
		if got := labelOfCase(labels, realBug); got != want {
			t.Errorf("%v: %s, want %s", labels, got, want)
		}
	}
}

func TestEveryFaultFitsEveryProject(t *testing.T) {
	for _, set := range []string{"development", "held-out"} {
		projects, err := loadProjects(set)
		if err != nil {
			t.Fatal(err)
		}
		for _, p := range projects {
			for _, f := range faults() {
				e := &editor{maps.Clone(p.files), rand.New(rand.NewPCG(1, 1)), p.Edits[f.kind]}
				if len(f.steps) > 0 && (!f.steps[0](e) || maps.Equal(e.tree, p.files)) {
					t.Errorf("%s does not change %s", f.kind, p.name)
				}
			}
		}
	}
}
