package stock_test

import (
	"os"
	"slices"
	"testing"

	"example.com/depot/stock"
)

func filledShelf() *stock.Shelf {
	shelf := stock.NewShelf()
	shelf.Add("flour", 9)
	shelf.Add("oil", 6)
	shelf.Add("rice", 8)
	shelf.Add("salt", 2)
	shelf.Add("tea", 7)
	return shelf
}

// Flaky: the items come in the order of a map.
func TestItems(t *testing.T) {
	got, want := filledShelf().Items(), []string{"flour", "oil", "rice", "salt", "tea"}
	if !slices.Equal(got, want) {
		t.Fatalf("got %v, want %v", got, want)
	}
}

func TestCatalogue(t *testing.T) {
	got, want := filledShelf().Catalogue(), []string{"flour", "oil", "rice", "salt", "tea"}
	if !slices.Equal(got, want) {
		t.Fatalf("got %v, want %v", got, want)
	}
}

func TestIsLow(t *testing.T) {
	for item, want := range map[string]bool{"flour": false, "salt": true} {
		t.Run(item, func(t *testing.T) {
			if got := filledShelf().IsLow(item); got != want {
				t.Errorf("got %v, want %v", got, want)
			}
		})
	}
}

// Flaky: it fails after TestUnitInPounds, which leaves the variable set.
func TestDefaultUnit(t *testing.T) {
	if got := stock.Unit(); got != "kg" {
		t.Errorf("got %q, want kg", got)
	}
}

func TestUnitInTonnes(t *testing.T) {
	t.Setenv("DEPOT_UNIT", "t")
	if got := stock.Unit(); got != "t" {
		t.Errorf("got %q, want t", got)
	}
}

func TestUnitInPounds(t *testing.T) {
	os.Setenv("DEPOT_UNIT", "lb")
	if got := stock.Unit(); got != "lb" {
		t.Errorf("got %q, want lb", got)
	}
}
