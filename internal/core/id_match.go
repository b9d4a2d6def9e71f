package core

import (
	"fmt"
	"slices"
	"strings"
)

const maxListed = 8

// separators lets Class.method and Outer.Inner#method, as other tools print them, name a test too.
var separators = strings.NewReplacer("#", ".", "$", ".", "/", ".")

// IDMatcher returns a function that reports whether name is an id, or its end.
func IDMatcher(name string) func(id string) bool {
	end := "." + separators.Replace(strings.TrimSuffix(name, "()"))
	last := end[strings.LastIndexByte(end, '.')+1:]
	return func(id string) bool {
		return id == name || strings.HasSuffix(id, last) && strings.HasSuffix("."+separators.Replace(id), end)
	}
}

// CompleteID returns the one id that name stands for, or name itself if it fits none. Fitting several is an error.
func CompleteID(name string, ids []string) (string, error) {
	fits := IDMatcher(name)
	fitting := slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return !fits(id) })
	slices.Sort(fitting)
	switch fitting = slices.Compact(fitting); {
	case len(fitting) == 0 || slices.Contains(fitting, name):
		return name, nil
	case len(fitting) == 1:
		return fitting[0], nil
	}
	return "", fmt.Errorf("%s fits %d tests; name one:%s", name, len(fitting), ListIDs(fitting))
}

// ListIDs puts the first few ids on lines of their own, to follow a colon.
func ListIDs(ids []string) string {
	if len(ids) > maxListed {
		ids = append(ids[:maxListed:maxListed], "...")
	}
	return "\n  " + strings.Join(ids, "\n  ")
}
