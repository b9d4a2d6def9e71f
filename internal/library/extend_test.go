package library

import (
	"strings"
	"testing"
)

func FuzzExtend(f *testing.F) {
	f.Add([]byte("class,method,arguments,effect,returns\nPacer a.B,rest* *Async,1+,sleeps,Instant\n"))
	f.Fuzz(func(t *testing.T, text []byte) {
		if table, err := Builtin().Extend("own.csv", text); table == nil && !strings.HasPrefix(err.Error(), "own.csv:") {
			t.Errorf("the error does not name the file: %v", err)
		}
	})
}
