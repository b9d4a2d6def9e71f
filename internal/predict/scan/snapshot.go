package scan

import (
	"context"
	"hash/maphash"
	"slices"
	"sync"

	"neuroflake/features"
	"neuroflake/internal/base/textfile"
	"neuroflake/internal/core"
	"neuroflake/internal/lang/languages"
	"neuroflake/internal/lang/syntax"
)

// snapshot remembers what each test of the old tree ran. Comparing that, and not
// changed lines, ignores reformatting and notices a teardown that was deleted.
type snapshot struct {
	base  *Base
	tests map[testKey][]oldTest
	today *codeHashes
}

// testKey has no file for a test whose file is gone, and only the method for one whose file was renamed.
type testKey struct{ file, id string }

type oldTest struct {
	signature
	findings []Mark
}

type signature struct{ body, surroundings uint64 }

func (s *Scanner) snapshot(ctx context.Context, input *Input) (*snapshot, error) {
	seed := maphash.MakeSeed()
	snap := &snapshot{base: s.Base, tests: map[testKey][]oldTest{}, today: newCodeHashes(seed, s.Base, input)}
	if s.Base.isEmpty() {
		return snap, nil
	}
	before := s.Base.input(input)
	old, err := s.load(ctx, "reading the base", before, s.openCache(before))
	if err != nil {
		return nil, err
	}
	deleted := map[string]bool{}
	for _, source := range s.Base.deleted {
		deleted[source.Path] = true
	}
	hashes, positions := newCodeHashes(seed, s.Base, before), old.reported()
	var mu sync.Mutex
	return snap, s.each(ctx, "comparing", len(positions), func(i int) error {
		entry := old.index.entry(positions[i])
		key := snap.key(entry.File, entry.ID)
		if deleted[entry.File] {
			key.file = ""
		}
		if !s.wants(entry.ID) && !s.Base.renamed[entry.File] {
			return nil
		}
		// An old test that cannot be analysed makes today's count as added, which errs towards reporting.
		_ = guarded(func() error {
			test := old.index.test(positions[i])
			_, marks := Unsuppressed(old.exposures(test))
			then := oldTest{hashes.signature(test), marks}
			mu.Lock()
			defer mu.Unlock()
			snap.tests[key] = append(snap.tests[key], then)
			return nil
		})
		return nil
	})
}

func (s *snapshot) key(file, id string) testKey {
	if s.base.renamed[file] {
		id = core.NameOf(id)
	}
	return testKey{file, id}
}

// compare says how the change touches a test, or "" if it does not, and marks the findings that it gives the test.
func (s *snapshot) compare(test *features.Test, exposures []Exposure) Change {
	if s.base.isEmpty() {
		return ""
	}
	earlier := s.tests[s.key(test.File, test.ID)]
	if earlier == nil {
		earlier = s.tests[testKey{id: test.ID}]
	}
	var known []Mark
	for _, then := range earlier {
		known = append(known, then.findings...)
	}
	open, marks := Unsuppressed(exposures)
	gained := Gained(marks, known)
	for i, e := range open {
		e.New = gained[i]
	}
	switch now := s.today.signature(test); {
	case earlier == nil:
		return Added
	case !slices.Contains(gained, true) && slices.ContainsFunc(earlier, func(then oldTest) bool { return then.signature == now }):
		return ""
	case slices.ContainsFunc(earlier, func(then oldTest) bool { return then.body == now.body }):
		return Affected
	}
	return Modified
}

// codeHashes hashes ranges of source lines, without their layout and comments.
type codeHashes struct {
	seed maphash.Seed
	// changed parses a changed file when it is first needed. In the other files a position says enough.
	changed map[string]func() []leaf
}

type leaf struct {
	line int
	hash uint64
}

func newCodeHashes(seed maphash.Seed, base *Base, input *Input) *codeHashes {
	c := &codeHashes{seed, map[string]func() []leaf{}}
	for _, source := range input.Sources {
		if _, changed := base.old[source.Path]; changed || source.Content != nil {
			c.changed[source.Path] = sync.OnceValue(func() []leaf { return c.leaves(source, input.Encoding) })
		}
	}
	return c
}

// leaves ignores errors, since only a source that was parsed before has tests or helpers to ask about.
func (c *codeHashes) leaves(source Source, encoding textfile.Encoding) (leaves []leaf) {
	raw, _ := source.read()
	text, _ := encoding.Decode(raw)
	file, err := languages.For(source.Path).Parse(source.Path, text)
	if err != nil {
		return nil
	}
	defer file.Release()
	for n := range file.Leaves(file.Root) {
		leaves = append(leaves, leaf{int(n.Line), maphash.String(c.seed, file.Text(n))})
	}
	// Where indentation is syntax, a statement can leave a block while every token stays. So each block's length counts, at its heading.
	file.Root.Walk(func(n *syntax.Node) bool {
		for i := range n.Children {
			if block := &n.Children[i]; block.Is("block") && len(block.Children) > 0 && !block.Children[0].Is("{") {
				leaves = append(leaves, leaf{int(n.Line), uint64(len(block.Children))})
			}
		}
		return true
	})
	slices.SortStableFunc(leaves, func(a, b leaf) int { return a.line - b.line })
	return leaves
}

func (c *codeHashes) span(span features.Span) uint64 {
	parse := c.changed[span.File]
	if parse == nil {
		return maphash.Comparable(c.seed, span)
	}
	leaves, sum := parse(), uint64(0)
	first, _ := slices.BinarySearchFunc(leaves, span.Line, func(l leaf, line int) int { return l.line - line })
	for _, l := range leaves[first:] {
		if l.line > span.EndLine {
			break
		}
		sum = maphash.Comparable(c.seed, [2]uint64{sum, l.hash})
	}
	return sum
}

// signature adds hashes up, so that the order of members does not matter.
func (c *codeHashes) signature(test *features.Test) signature {
	sum := signature{body: c.span(test.Body), surroundings: maphash.Comparable(c.seed, test.Disabled)}
	for _, span := range test.Uses {
		sum.surroundings += c.span(span)
	}
	for _, fact := range test.Facts {
		sum.surroundings += maphash.Comparable(c.seed, [2]string{fact.Rule, string(fact.Scope)})
	}
	return sum
}
