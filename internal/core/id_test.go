package core

import (
	"strings"
	"testing"
)

func TestComplete(t *testing.T) {
	ids := []string{"a.CartTest#adds", "a.CartTest#adds", "b.CartTest#clears", "c.CartTest#clears", "CartTest#clears", "a.Shop$Door#opens",
		"a.Shop#opens", "example.com/shop/cart#TestAdd", "cart.test.js#sums (two)"}
	for name, want := range map[string]string{
		"CartTest#adds":             "a.CartTest#adds",
		"a.CartTest.adds()":         "a.CartTest#adds",
		"adds":                      "a.CartTest#adds",
		"Shop.Door#opens":           "a.Shop$Door#opens",
		"cart#TestAdd":              "example.com/shop/cart#TestAdd",
		"CartTest#clears":           "CartTest#clears",
		"Test#adds":                 "Test#adds",
		"cart.test.js#sums (three)": "cart.test.js#sums (three)",
	} {
		if got, err := CompleteID(name, ids); got != want || err != nil {
			t.Errorf("%s gives %q, %v; want %q", name, got, err, want)
		}
	}
	if _, err := CompleteID("opens", ids); err == nil || !strings.Contains(err.Error(), "fits 2 tests") {
		t.Errorf("an end of two ids gives %v", err)
	}
}

func TestShortID(t *testing.T) {
	for id, want := range map[string]string{
		"a.b.CartTest#adds": "CartTest#adds", "example.com/shop/cart#TestAdd/a.b": "cart#TestAdd/a.b",
		"src/cart.test.js#sums #1": "cart.test.js#sums #1", "cart.test.ts#sums": "cart.test.ts#sums",
	} {
		if got := ShortID(id); got != want {
			t.Errorf("%s gives %s, want %s", id, got, want)
		}
	}
}
