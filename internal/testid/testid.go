// Package testid lets every command take a test's name in the same ways: its
// id, or any end of it that fits no other.
package testid

import (
	"fmt"
	"slices"
	"strings"
)

const maxListed = 8

// Short drops the package of a Java test's id.
func Short(id string) string {
	class, _, _ := strings.Cut(id, "#")
	return id[strings.LastIndexByte(class, '.')+1:]
}

// separators lets Class.method and Outer.Inner#method, as other tools print them, name a test too.
var separators = strings.NewReplacer("#", ".", "$", ".", "/", ".")

// Matcher returns a function that reports whether name is an id, or its end.
func Matcher(name string) func(id string) bool {
	end := "." + separators.Replace(strings.TrimSuffix(name, "()"))
	last := end[strings.LastIndexByte(end, '.')+1:]
	return func(id string) bool {
		return id == name || strings.HasSuffix(id, last) && strings.HasSuffix("."+separators.Replace(id), end)
	}
}

// Complete returns the one id that name stands for, or name itself if it fits none. Fitting several is an error.
func Complete(name string, ids []string) (string, error) {
	fits := Matcher(name)
	fitting := slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return !fits(id) })
	slices.Sort(fitting)
	switch fitting = slices.Compact(fitting); {
	case len(fitting) == 0 || slices.Contains(fitting, name):
		return name, nil
	case len(fitting) == 1:
		return fitting[0], nil
	}
	return "", fmt.Errorf("%s fits %d tests; name one:%s", name, len(fitting), List(fitting))
}

// List puts the first few ids on lines of their own, to follow a colon.
func List(ids []string) string {
	if len(ids) > maxListed {
		ids = append(ids[:maxListed:maxListed], "...")
	}
	return "\n  " + strings.Join(ids, "\n  ")
}
