package cli

import "testing"

func TestAnOutputGetsTheFormatOfItsName(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		text, given string
		want        outputFile
	}{
		{"a.SARIF", "", outputFile{"sarif", "a.SARIF"}},
		{"a.sarif.json", "", outputFile{"sarif", "a.sarif.json"}},
		{"gitlab=q.json", "", outputFile{"gitlab", "q.json"}},
		{"q.json", "gitlab", outputFile{"gitlab", "q.json"}},
		{"a.html", "json", outputFile{"html", "a.html"}},
		{"report", "csv", outputFile{"csv", "report"}},
		{"x=y.md", "", outputFile{"markdown", "x=y.md"}},
		{"report", "", outputFile{}},
		{"report", "github", outputFile{}},
		{"json=", "", outputFile{}},
	} {
		cmd := newScanCommand()
		if c.given != "" {
			if err := cmd.Flags().Set("format", c.given); err != nil {
				t.Fatal(err)
			}
		}
		if got, err := parseOutput(cmd, c.text); got != c.want || (err != nil) != (c.want == outputFile{}) {
			t.Errorf("%q with --format %q gave %v, %v", c.text, c.given, got, err)
		}
	}
}
