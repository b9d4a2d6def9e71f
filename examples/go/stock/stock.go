// Package stock counts what is on the shelves.
package stock

import (
	"os"
	"sort"
)

// LowMark is the count below which an item must be ordered again.
var LowMark = 5

// Shelf holds items by name.
type Shelf struct{ counts map[string]int }

// NewShelf returns an empty shelf.
func NewShelf() *Shelf { return &Shelf{counts: map[string]int{}} }

// Add puts some of an item on the shelf.
func (s *Shelf) Add(item string, count int) { s.counts[item] += count }

// IsLow reports whether an item must be ordered again.
func (s *Shelf) IsLow(item string) bool { return s.counts[item] < LowMark }

// Items lists what is on the shelf, in no particular order.
func (s *Shelf) Items() []string {
	var items []string
	for item := range s.counts {
		items = append(items, item)
	}
	return items
}

// Catalogue lists the same by name.
func (s *Shelf) Catalogue() []string {
	items := s.Items()
	sort.Strings(items)
	return items
}

// Unit returns the unit in which goods are weighed.
func Unit() string {
	if unit := os.Getenv("DEPOT_UNIT"); unit != "" {
		return unit
	}
	return "kg"
}
