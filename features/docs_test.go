package features

import (
	"os"
	"strings"
	"testing"

	"neuroflake/internal/analysis/library"
)

func TestDocsCoverEveryRuleAndEffect(t *testing.T) {
	wanted := map[string][]string{"../docs/rules.md": convert(Rules(), func(r *Rule) string { return r.ID })}
	for effect := range library.NumEffects {
		wanted["../docs/library.md"] = append(wanted["../docs/library.md"], effect.String())
	}
	for page, names := range wanted {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range names {
			if !strings.Contains(string(text), "`"+name+"`") {
				t.Errorf("%s does not describe %s", page, name)
			}
		}
	}
}
