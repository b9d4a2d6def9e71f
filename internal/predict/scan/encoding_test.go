package scan

import (
	"strings"
	"testing"

	"neuroflake/internal/base/textfile"
)

func TestSourcesInOtherEncodings(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		source, encoding, id string
		warns                bool
	}{
		"Latin-1 in a comment and a string":  {"// caf\xe9\nclass A { @Test void a() { f(\"\xe9\", '\xe8'); } }", "", "A#a", false},
		"Latin-1 in a name":                  {"class A { @Test void caf\xe9() {} }", "", "A#caf\ufffd", true},
		"the same, named":                    {"class A { @Test void caf\xe9() {} }", "ISO-8859-1", "A#café", false},
		"Shift_JIS that ends in a backslash": {"class A { @Test void a() {}\nString s = \"\x95\x5c\"; }", "", "A#a", true},
		"Shift_JIS, named":                   {"class A { @Test void \x95\x5c() { f(\"\x95\x5c\"); } }", "Shift_JIS", "A#表", false},
	} {
		input := sources("A.java", c.source)
		var err error
		input.Encoding, err = textfile.ParseEncoding(c.encoding)
		check(t, err)
		d := scanned(t, symbolic(t), input)
		if len(d.Tests) != 1 || d.Tests[0].ID != c.id || (len(d.Warnings) > 0) != c.warns {
			t.Errorf("%s: tests %+v, warnings %v", name, d.Tests, d.Warnings)
		} else if c.warns && !strings.Contains(d.Warnings[0].Message, "--encoding") {
			t.Errorf("%s: %s", name, d.Warnings[0].Message)
		}
	}
}
