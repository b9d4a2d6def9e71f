package distinct

import (
	"slices"
	"strings"
	"testing"
)

func TestTheFirstOfEachStaysInOrder(t *testing.T) {
	t.Parallel()
	words := []string{"b", "B", "a", "b"}
	if got := Of(words); !slices.Equal(got, []string{"b", "B", "a"}) {
		t.Errorf("Of gave %q", got)
	}
	if got := By(words, strings.ToLower); !slices.Equal(got, []string{"b", "a"}) {
		t.Errorf("By gave %q", got)
	}
	if !slices.Equal(words, []string{"b", "B", "a", "b"}) {
		t.Errorf("the input became %q", words)
	}
}
