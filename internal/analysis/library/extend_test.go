package library

import (
	"strings"
	"testing"
)

func FuzzExtend(f *testing.F) {
	f.Add([]byte("class,method,arguments,effect,returns\nPacer a.B,rest* *Async,1+,sleeps,Instant\n"))
	f.Fuzz(func(t *testing.T, text []byte) {
		if table, err := Parse("own.csv", text); table == nil && !strings.HasPrefix(err.Error(), "own.csv:") {
			t.Errorf("the error does not name the file: %v", err)
		}
	})
}

func TestExtensionsOfOneTableStayApart(t *testing.T) {
	t.Parallel()
	extend := func(base *Table, rows string) *Table {
		table, err := base.Extend("own.csv", []byte("class,method,effect\n"+rows))
		if err != nil {
			t.Fatal(err)
		}
		return table
	}
	// Three rows leave spare room in their list.
	base := extend(&Table{classes: map[string]bool{}}, strings.Repeat("Pacer,rest,none\n", 3))
	sleeping := extend(base, "Pacer,rest,sleeps\n")
	extend(base, "Pacer,rest,waits\n")
	if row, _ := sleeping.Find("Pacer", "rest", 0); effectNames[row.Effect] != "sleeps" {
		t.Errorf("the effect became %s", effectNames[row.Effect])
	}
}
