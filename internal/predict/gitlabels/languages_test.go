package gitlabels

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"neuroflake/datasets"
	"neuroflake/features"
	"neuroflake/internal/core"
)

// Each file takes the call that a repair adds to its flaky test. The history also has tests in Java, which must not be drawn.
func TestEachLanguageGivesRowsThatTrainReads(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ file, flaky, other, text string }{
		{"src/test/kotlin/MailTest.kt", "sends its mail", "counts",
			"import kotlin.test.Test\nclass MailTest {\n  @Test fun counts() { count() }\n  @Test fun `sends its mail`() {\n    %s()\n  }\n}\n"},
		{"tests/test_mail.py", "test_sends", "test_counts",
			"def test_counts():\n    count()\nclass test_mail:\n    def test_sends(self):\n        %s()\n"},
		{"mail/mail_test.go", "TestSends", "TestCounts",
			"package mail\nimport \"testing\"\nfunc TestCounts(t *testing.T) { count() }\nfunc TestSends(t *testing.T) {\n\t%s()\n}\n"},
		{"src/mail.test.js", "mail sends #1", "counts",
			"test('counts', () => { count(); });\ndescribe('mail', () => {\n  it('sends #1', () => {\n    %s();\n  });\n});\n"},
		{"src/mail.spec.ts", "mail sends", "counts",
			"test('counts', () => { count(); });\ndescribe('mail', () => {\n  it('sends', async () => {\n    %s<Mail>();\n  });\n});\n"},
	} {
		t.Run(c.file, func(t *testing.T) {
			h := newHistory(t)
			file, table := filepath.Join(h.repo.Root, c.file), filepath.Join(t.TempDir(), "mined.csv")
			h.check(os.MkdirAll(filepath.Dir(file), 0o755))
			for _, step := range [][2]string{{"Send mail", "send"}, {"Deflake a test", "awaitMail"}} {
				h.check(os.WriteFile(file, fmt.Appendf(nil, c.text, step[1]), 0o644))
				h.commit(step[0])
			}
			result := h.mine(5)
			h.wantRows(result, c.flaky+" async-wait changed", c.flaky+" fixed changed", c.other+" unlabelled sampled")
			h.check(Write(table, result.Rows))
			set, err := datasets.Load(table, datasets.Options{})
			h.check(err)
			var calls []string
			for _, row := range set.Rows {
				test, err := features.Method(row.Path, row.Source, row.Method, features.Options{})
				h.check(err)
				at := slices.IndexFunc(test.Tokens, func(t features.Token) bool { return strings.Contains(" send awaitMail count ", " "+t.Text+" ") })
				calls = append(calls, core.NameOf(test.ID)+": "+test.Tokens[max(at, 0)].Text)
			}
			if want := []string{c.flaky + ": send", c.flaky + ": awaitMail", c.other + ": count"}; !slices.Equal(calls, want) {
				t.Errorf("train reads %q, want %q", calls, want)
			}
		})
	}
}
