package quarantine

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
)

// versionOne is a file of the first release, which must always load.
const versionOne = `# Our list.
version: 1
entries:
  # Waits for a ticket.
  - test: p.A#slow
    category: TIMING
    owner: '@handle'
    deadline: 2030-01-31
    signatures: ['E: late']
  - test: p.A#rows
    cases: ['[1]']
    category: CLOCK
    owner: handle@example.com
    deadline: "2030-01-31"
    signatures: ['E: late']
  - test: p#TestGo
    category: DATA_RACE
    owner: handle
    deadline: 2030-01-31
    signatures: ['a_test.go: late']
`

func TestInvalidFiles(t *testing.T) {
	t.Parallel()
	for _, c := range [][3]string{
		{"version: 1", "version: 3\nnew: field", "upgrade"},
		{"version: 1", "", "version: 1"},
		{"cases:", "case:", "line 11"},
		{"TIMING", "SLOW", "line 5: p.A#slow: the category"},
		{"'@handle'", "'@org/payments'", "team"},
		{"2030-01-31", "next sprint", "not a date"},
		{"2030-01-31", "2030-02-31", "not a date"},
		{"['E: late']", "[]", "signatures"},
		{"p.A#rows", "p.A#slow", "twice"},
		{"  - test: p#TestGo", "---\nentries:\n  - test: p#TestGo", "more than one"},
	} {
		if _, err := parse([]byte(strings.Replace(versionOne, c[0], c[1], 1))); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%q: error %v, want %q", c[1], err, c[2])
		}
	}
}

func TestEditsKeepCommentsAndEachOther(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "q.yaml")
	if err := os.WriteFile(path, []byte("\ufeff"+strings.ReplaceAll(versionOne, "\n", "\r\n")), 0o666); err != nil {
		t.Fatal(err)
	}
	var editors sync.WaitGroup
	for _, test := range []string{"a#1", "b#2: [x]\n- y", "z#3", "p.A#slow"} {
		editors.Go(func() {
			entry := &Entry{Test: test, Category: "CLOCK", Owner: "handle", Deadline: "2031-01-01", Signatures: []string{"# no comment"}}
			if err := Edit(path, func(l *List) error { return l.put(entry) }); err != nil {
				t.Error(err)
			}
		})
	}
	editors.Wait()
	list, err := Load(path)
	if err != nil {
		t.Fatal(err)
	}
	text, _ := os.ReadFile(path)
	if len(list.Entries) != 6 || !slices.Equal(list.ofTest("p.A#slow")[0].Signatures, []string{"# no comment"}) ||
		!strings.Contains(string(text), "# Our list.") || !strings.Contains(string(text), "# Waits for a ticket.") {
		t.Errorf("%s", text)
	}
}

func TestOwnerIsOnePerson(t *testing.T) {
	t.Parallel()
	for _, owner := range []string{"@handle", "handle@team.example.com", "Given Family", "steam", "Dev Family"} {
		if err := checkOwner(owner); err != nil {
			t.Error(err)
		}
	}
	for _, owner := range []string{"", "@", "@org/web", "Platform Team", "team-pay", "qa@example.com", "TBD", "@a @b", "a, b", "dependabot[bot]"} {
		if checkOwner(owner) == nil {
			t.Errorf("%q passes for a person", owner)
		}
	}
}

func TestCodeOwners(t *testing.T) {
	t.Parallel()
	const rules = "* @any\n*.java @java # note\n/docs/* @docs\nbuild/ @build\n/free/\n[Section]\n"
	for file, want := range map[string]string{"a.go": "@any", "x/A.java": "@java", "docs/a.md": "@docs", "docs/x/a.md": "@any", "x/build/y/A.java": "@build", "free/a": ""} {
		if got := strings.Join(CodeOwners{rules: parseCodeOwners(rules)}.Of(file), " "); got != want {
			t.Errorf("%s: %q, want %q", file, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(versionOne))
	f.Add([]byte("version: 1\nentries:\n"))
	f.Fuzz(func(t *testing.T, text []byte) {
		if list, err := parse(text); err == nil && slices.ContainsFunc(list.Entries, func(e *Entry) bool { return e.validate() != nil }) {
			t.Error("an invalid entry was loaded")
		}
	})
}
