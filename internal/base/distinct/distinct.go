// Package distinct drops the repeats from a list, and keeps its order.
package distinct

import "slices"

// By returns the first item of each key, in a new slice.
func By[T any, K comparable](items []T, key func(T) K) []T {
	seen := map[K]bool{}
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool {
		k := key(item)
		repeated := seen[k]
		seen[k] = true
		return repeated
	})
}

// Of returns the first of each value, in a new slice.
func Of[T comparable](values []T) []T { return By(values, func(value T) T { return value }) }
