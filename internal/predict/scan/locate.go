package scan

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"path/filepath"
	"slices"

	"neuroflake/internal/project/gitrepo"
)

// Locator turns a document's paths into paths from the top of the checkout, which
// is how CI systems and baselines name files. It is not safe for concurrent use.
type Locator struct {
	// Root is the top of the checkout that holds the working folder, or else that folder.
	Root  string
	known map[string]string
}

// NewLocator returns the Locator of the working folder.
func NewLocator() *Locator {
	root := gitrepo.FindRoot(".")
	if root == "" {
		root = gitrepo.RealPath(".")
	}
	return &Locator{Root: root, known: map[string]string{}}
}

// Locate returns a path from Root, or from the top of the other checkout that holds the file, or else the path as it is.
func (l *Locator) Locate(file string) string {
	located, known := l.known[file]
	if !known {
		located = l.locate(file)
		l.known[file] = located
	}
	return located
}

func (l *Locator) locate(file string) string {
	// Only the folder is resolved: a file that is a link keeps its own name.
	dir, name := filepath.Split(filepath.FromSlash(file))
	relative, inside := (&gitrepo.Repo{Root: l.Root}).Relative(dir + ".")
	if !inside {
		relative, inside = (&gitrepo.Repo{Root: gitrepo.FindRoot(dir + ".")}).Relative(dir + ".")
	}
	if !inside {
		return file
	}
	return filepath.ToSlash(filepath.Join(relative, name))
}

// FindingFingerprints returns a distinct, lasting identifier for each finding. It depends on the rule,
// the file and the code of the line, so it survives moved lines and a change of the tests at risk.
func (l *Locator) FindingFingerprints(findings []*Finding) []string {
	return fingerprints(len(findings), func(i int) (string, int) {
		f := findings[i]
		return l.Locate(f.File) + "\n" + f.Rule + "\n" + f.Exposed[0].Anchor, f.Line
	})
}

// Fingerprints returns a distinct, lasting identifier for each test. It depends on
// the test's id and file alone, so it survives reformatting and moved lines.
func (l *Locator) Fingerprints(tests []*Test) []string {
	return fingerprints(len(tests), func(i int) (string, int) { return l.Locate(tests[i].File) + "\n" + tests[i].ID, tests[i].Line })
}

// fingerprints tells equal keys apart, such as the ids of overloaded methods, by the order of their lines.
func fingerprints(n int, describe func(i int) (key string, line int)) []string {
	byLine, keys, lines := make([]int, n), make([]string, n), make([]int, n)
	for i := range byLine {
		byLine[i] = i
		keys[i], lines[i] = describe(i)
	}
	slices.SortStableFunc(byLine, func(a, b int) int { return lines[a] - lines[b] })
	fingerprints, seen := make([]string, n), map[string]int{}
	for _, i := range byLine {
		key := keys[i]
		seen[key]++
		sum := sha256.Sum256(fmt.Appendf(nil, "%s\n%d", key, seen[key]))
		fingerprints[i] = hex.EncodeToString(sum[:16])
	}
	return fingerprints
}
