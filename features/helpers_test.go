package features

import (
	"slices"
	"testing"
)

// project analyses files given as path, source, path, source, and returns the tests by id.
func project(t *testing.T, options Options, files ...string) map[string]*Test {
	t.Helper()
	b := NewBuilder(options)
	for pair := range slices.Chunk(files, 2) {
		if _, err := b.Add(pair[0], []byte(pair[1])); err != nil {
			t.Fatal(err)
		}
	}
	index, err := b.Build()
	if err != nil {
		t.Fatal(err)
	}
	tests := map[string]*Test{}
	for i := range index.Len() {
		tests[index.Entry(i).ID] = index.Test(i)
	}
	return tests
}

func factOf(test *Test, rule string) *Fact {
	if i := slices.IndexFunc(test.Facts, func(f Fact) bool { return f.Rule == rule }); i >= 0 {
		return &test.Facts[i]
	}
	return nil
}
