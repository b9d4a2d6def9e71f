package jvm

import (
	"slices"
	"strings"
	"testing"
)

func TestChangedConstants(t *testing.T) {
	t.Parallel()
	const before = `protected final String host = "a:80"; public static final int PORT = 80; private static final int OWN = 80; static final int SAME = 1; final Rule rule = on(80);`
	if got := changedConstants([]byte(before), []byte(strings.ReplaceAll(before, "80", "0"))); !slices.Equal(got, []string{"host", "PORT"}) {
		t.Errorf("got %v", got)
	}
}
