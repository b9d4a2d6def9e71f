package library

import (
	"os"
	"strings"
	"testing"
)

func TestThePageDescribesEveryEffect(t *testing.T) {
	t.Parallel()
	text, err := os.ReadFile("../../../docs/library.md")
	if err != nil {
		t.Fatal(err)
	}
	for effect := range NumEffects {
		if !strings.Contains(string(text), "`"+effect.String()+"`") {
			t.Errorf("docs/library.md does not describe %q", effect)
		}
	}
	for use := range NumUses {
		if !strings.Contains(string(text), "`"+use.String()+"`") {
			t.Errorf("docs/library.md does not describe %q", use)
		}
	}
}
