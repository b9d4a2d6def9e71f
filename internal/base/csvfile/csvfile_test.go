package csvfile

import (
	"bytes"
	"encoding/csv"
	"errors"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func columns() []Column {
	return []Column{{Name: "test_name", Aliases: []string{"test"}, Required: true}, {Name: "code"}}
}

func cells(records []Record) [][2]string {
	var table [][2]string
	for _, r := range records {
		table = append(table, [2]string{r.Get("test_name"), r.Raw("code")})
	}
	return table
}

func TestSpellingsOfOneTable(t *testing.T) {
	t.Parallel()
	const clean = "test_name,code\ncafé,\"f(1, 2);\ng();\"\nb,h\n"
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	if err != nil {
		t.Fatal(err)
	}
	want := [][2]string{{"café", "f(1, 2);\ng();"}, {"b", "h"}}
	for name, text := range map[string]string{
		"clean":            clean,
		"byte-order mark":  "\ufeff" + clean,
		"CRLF":             strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":               strings.ReplaceAll(clean, "\n", "\r"),
		"UTF-16":           wide,
		"title":            "Our \"flaky\" tests, 2024\n\n" + clean,
		"semicolons":       "sep=;\nTest Name;Code\ncafé;\"f(1, 2);\ng();\"\nb;h",
		"tabs":             "TEST\tcode\ncafé\t\"f(1, 2);\ng();\"\nb\th\t\n",
		"padded":           "test_name, code\ncafé, \"f(1, 2);\ng();\"\nb, h\n",
		"blank rows":       strings.Replace(clean, "b,h", ",\n\n  \nb,h", 1) + ",,\n",
		"repeated header":  strings.Replace(clean, "b,h", "test_name,code\nb,h", 1),
		"reordered, wider": "note,code,test_name\nx,\"f(1, 2);\ng();\",café\n,h,b\n",
	} {
		records, err := Parse([]byte(text), columns()...)
		if got := cells(records); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestLinesAndCarriageReturns(t *testing.T) {
	t.Parallel()
	records, err := Parse([]byte("title\r\ntest,code\r\na,\"1\n2\"\r\n\r\nb,\"1\r\n2\"\r\n"), columns()...)
	if err != nil || len(records) != 2 {
		t.Fatal(records, err)
	}
	if a, b := records[0], records[1]; a.Line != 3 || a.CarriageReturns || b.Line != 6 || !b.CarriageReturns {
		t.Errorf("got %+v", records)
	}
}

func TestRefusals(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"name,code\na,b\n":          "no header row with a column named test_name",
		"test,code\na,b\nc,d,e\n":   "line 3: 3 cells under a header of 2",
		"test,code\na,b\nc,\"d\n\n": "line 3: extraneous or missing",
		"test,code,Code\na,b,c\n":   `two columns are named "code"`,
		"PK\x03\x04....":            "save the table as CSV",
		"test,code\ncaf\xe9,b\n":    "line 2: the encoding is not UTF-8",
	} {
		if _, err := Parse([]byte(text), columns()...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
	if _, err := Parse(nil, columns()...); !errors.As(err, new(*HeaderError)) {
		t.Errorf("an empty table gave %v", err)
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte("x\ntest;code\n\"a\"\"\";b\n"), "f(\"a,b\");\n")
	f.Fuzz(func(t *testing.T, raw []byte, code string) {
		_, _ = Parse(raw, columns()...) // Any bytes must give records or an error.
		code = strings.NewReplacer("\r", "", "\x00", "").Replace(strings.ToValidUTF8(code, "?"))
		var written bytes.Buffer
		if err := csv.NewWriter(&written).WriteAll([][]string{{"test", "code"}, {"a", code}}); err != nil {
			t.Fatal(err)
		}
		records, err := Parse(written.Bytes(), columns()...)
		if err != nil || len(records) != 1 || records[0].Raw("code") != code {
			t.Fatalf("%q came back as %q, %v", code, cells(records), err)
		}
	})
}
