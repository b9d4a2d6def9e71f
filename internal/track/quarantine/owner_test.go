package quarantine

import (
	"slices"
	"testing"
)

func FuzzCodeOwners(f *testing.F) {
	f.Add("* @a\n/src/ @b # why\n[Section]\ndocs/* @c\nmy\\ dir/ @d\n")
	f.Fuzz(func(t *testing.T, rules string) {
		if got := codeOwners(rules+"\n/src/*.java @last\n", "src/A.java"); !slices.Equal(got, []string{"@last"}) {
			t.Errorf("the last matching rule did not win: %q", got)
		}
	})
}
