package gitlabels

import (
	"crypto/sha256"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"neuroflake/features"
	"neuroflake/internal/base/textfile"
	"neuroflake/internal/lang/languages"
)

// foreignFolders hold other projects' tests, or code that only serves as a test's input.
var foreignFolders = []string{"vendor", "_vendor", "third_party", "node_modules", "site-packages", "testdata"}

// mayHoldTests goes by the path alone. It spares reading most sources; the front end says what is a test.
func mayHoldTests(file string) bool {
	lower := strings.ToLower(file)
	isForeign := languages.For(file) != languages.Default &&
		slices.ContainsFunc(strings.Split(path.Dir(file), "/"), func(folder string) bool { return slices.Contains(foreignFolders, folder) })
	return languages.Supports(file) && !isForeign && (strings.Contains(lower, "test") || strings.Contains(lower, "spec"))
}

// version is a file as one commit has it.
type version struct {
	path  string
	lines []string
	index *features.Index
	// code returns the text that a label carries.
	code func() string
}

func parseVersion(file string, content []byte, encoding textfile.Encoding) (*version, error) {
	text, err := encoding.Decode(content)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	builder := features.NewBuilder(features.Options{})
	if _, err := builder.Add(file, text); err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	index, err := builder.Build()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	lines := strings.SplitAfter(string(text), "\n")
	return &version{file, lines, index, sync.OnceValue(func() string { return Unmarked(strings.Join(lines, "")) })}, nil
}

// state is a test as one commit has it.
type state struct {
	*features.Test
	*version
	// body and surroundings are digests of the test's own code, and of the fixtures and helpers in its file.
	body, surroundings string
	annotations        string
}

// states returns the file's tests by id, and the ids in the order of the source. Overloads share an id, and the first stands for it.
func (v *version) states() (byID map[string]*state, ids []string) {
	byID = map[string]*state{}
	for i := range v.index.Len() {
		if id := v.index.Entry(i).ID; byID[id] == nil {
			byID[id], ids = v.state(i), append(ids, id)
		}
	}
	return byID, ids
}

func (v *version) state(i int) *state {
	test := v.index.Test(i)
	s := &state{Test: test, version: v, body: test.Digest()}
	for _, line := range v.text(test.Body) {
		if line = strings.TrimSpace(line); strings.HasPrefix(line, "@") {
			s.annotations += line
		}
	}
	hash := sha256.New()
	for _, span := range test.Uses {
		hash.Write([]byte(strings.Join(strings.Fields(strings.Join(v.text(span), "")), "")))
	}
	s.surroundings = string(hash.Sum(nil))
	return s
}

func (v *version) text(span features.Span) []string {
	last := min(span.EndLine, len(v.lines))
	return v.lines[min(max(span.Line-1, 0), last):last]
}

func (s *state) runsSameCode(other *state) bool {
	return s.body == other.body && s.surroundings == other.surroundings
}
