package quarantine

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"neuroflake/internal/base/atomicfile"
	"neuroflake/internal/base/textfile"
	"neuroflake/internal/core"
	"neuroflake/internal/track/history"
	"neuroflake/internal/track/testreport"
)

const (
	// fileVersion is the newest. Version 2 added any_failure, and only a file that uses it says so: older releases read the rest.
	fileVersion  = 2
	maxFileBytes = 16 << 20
	emptyFile    = "# Flaky tests whose known failures do not fail the build. They keep running.\nversion: 1\nentries: []\n"
)

// InputError is a fault in the file or in a request, as opposed to a failure of the system.
type InputError struct{ error }

// DefaultPath returns where the project at root keeps its quarantine.
func DefaultPath(root string) string { return filepath.Join(root, ".neuroflake-quarantine.yaml") }

// List is the content of a quarantine file. Editing it keeps the file's comments.
type List struct {
	Entries  []*Entry
	document yaml.Node
	// nodes is the sequence whose items stand for Entries.
	nodes *yaml.Node
}

// Load reads and validates a file. A missing file is an empty list.
func Load(path string) (*List, error) {
	text, err := textfile.ReadStrict(path, maxFileBytes)
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(bytes.TrimSpace(text)) == 0 {
		text = []byte(emptyFile)
	} else if err != nil {
		return nil, InputError{err}
	}
	list, err := parse(text)
	if err != nil {
		return nil, InputError{fmt.Errorf("%s: %w", path, err)}
	}
	return list, nil
}

func parse(text []byte) (*List, error) {
	var header struct{ Version int }
	if err := yaml.Unmarshal(text, &header); err != nil {
		return nil, fmt.Errorf("it must be YAML with a `version` number and `entries`: %w", textfile.DiagnoseYAML(text, err))
	}
	if header.Version > fileVersion {
		return nil, fmt.Errorf("version %d is newer than the %d that this program reads; upgrade neuroflake", header.Version, fileVersion)
	} else if header.Version < 1 {
		return nil, errors.New("it needs the line `version: 1`")
	}
	var content struct {
		Version int
		Entries []*Entry
	}
	// A misspelt `cases` would widen an entry, so unknown fields are errors.
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	decoder.KnownFields(true)
	if err := decoder.Decode(&content); err != nil {
		return nil, err
	}
	var second any
	if err := decoder.Decode(&second); second != nil || err != nil && !errors.Is(err, io.EOF) {
		return nil, errors.New("it holds more than one YAML document")
	}
	list := &List{Entries: content.Entries}
	if err := yaml.Unmarshal(text, &list.document); err != nil {
		return nil, err
	}
	if list.nodes = entriesNode(list.document.Content[0]); len(list.nodes.Content) != len(list.Entries) {
		return nil, errors.New("`entries` must be a plain list")
	}
	for _, entry := range list.Entries {
		if entry != nil && entry.Signatures == nil {
			entry.Signatures = []string{}
		}
	}
	return list, list.validate()
}

func entriesNode(root *yaml.Node) *yaml.Node {
	at := 0
	for at < len(root.Content) && root.Content[at].Value != "entries" {
		at += 2
	}
	if at == len(root.Content) {
		root.Content = append(root.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: "entries"}, &yaml.Node{})
	}
	node := root.Content[at+1]
	node.Kind, node.Tag, node.Value, node.Style = yaml.SequenceNode, "", "", 0
	return node
}

func (l *List) validate() error {
	var problems []error
	seen := map[history.Key]bool{}
	for i, entry := range l.Entries {
		line := l.nodes.Content[i].Line
		if entry == nil {
			return fmt.Errorf("line %d: the entry is empty", line)
		}
		key, err := history.Key{ID: entry.Test, Module: entry.Module}, entry.validate()
		if seen[key] {
			err = errors.Join(err, errors.New("it is listed twice"))
		}
		seen[key] = true
		if err != nil {
			problems = append(problems, fmt.Errorf("line %d: %s: %s", line, entry.Test, strings.ReplaceAll(err.Error(), "\n", "; ")))
		}
	}
	return errors.Join(problems...)
}

// put adds an entry, or replaces the one for its test. Entries go in the order
// of their tests, which keeps branches from conflicting at the end of the file.
func (l *List) put(entry *Entry) error {
	node := &yaml.Node{}
	if err := node.Encode(entry); err != nil {
		return err
	}
	if i := l.index(entry.Test, entry.Module); i >= 0 {
		keepWriting(node, l.nodes.Content[i])
		l.Entries[i], l.nodes.Content[i] = entry, node
		return nil
	}
	at := slices.IndexFunc(l.Entries, func(other *Entry) bool { return other.Name() > entry.Name() })
	if at < 0 {
		at = len(l.Entries)
	}
	l.Entries, l.nodes.Content = slices.Insert(l.Entries, at, entry), slices.Insert(l.nodes.Content, at, node)
	return nil
}

func (l *List) index(test, module string) int {
	return slices.IndexFunc(l.Entries, func(e *Entry) bool { return e.Test == test && e.Module == module })
}

// Remove takes out a test's entry. An empty module stands for the only one that has the test.
func (l *List) Remove(test, module string) (*Entry, error) {
	test = history.Respell(test, l.Tests())
	if id, _ := testreport.SplitID(test); !slices.ContainsFunc(l.Tests(), core.IDMatcher(test)) {
		// One entry holds all cases of a test.
		test = id
	}
	test, err := core.CompleteID(test, l.Tests())
	if err != nil {
		return nil, InputError{err}
	}
	i := l.index(test, module)
	if others := l.ofTest(test); i < 0 && module == "" && len(others) == 1 {
		i = l.index(test, others[0].Module)
	} else if i < 0 && len(others) > 0 {
		return nil, InputError{fmt.Errorf("%s is quarantined in another module, such as %q; choose with --module", test, others[0].Module)}
	} else if i < 0 {
		return nil, InputError{fmt.Errorf("%s is not quarantined", test)}
	}
	entry := l.Entries[i]
	l.Entries, l.nodes.Content = slices.Delete(l.Entries, i, i+1), slices.Delete(l.nodes.Content, i, i+1)
	return entry, nil
}

func (l *List) ofTest(test string) []*Entry {
	return slices.DeleteFunc(slices.Clone(l.Entries), func(e *Entry) bool { return e.Test != test })
}

// Tests returns the ids of the entries' tests.
func (l *List) Tests() []string {
	ids := make([]string, len(l.Entries))
	for i, entry := range l.Entries {
		ids[i] = entry.Test
	}
	return ids
}

// RecordedAs returns the ids under which a history may hold the entries' tests.
func (l *List) RecordedAs() []string {
	var ids []string
	for _, entry := range l.Entries {
		ids = append(ids, entry.recordedAs()...)
	}
	return ids
}

// Edit loads a file, changes it and saves it, while other editors wait.
func Edit(path string, change func(*List) error) error {
	unlock, err := lock(path + ".lock")
	if err != nil {
		return err
	}
	defer unlock()
	list, err := Load(path)
	if err != nil {
		return err
	}
	if err := change(list); err != nil {
		return err
	}
	text, err := list.encode()
	if err != nil {
		return fmt.Errorf("%s is unchanged: %w", path, err)
	}
	return atomicfile.WriteBytes(path, text)
}

// lock waits for a folder's name to be free. An edit takes milliseconds, so a
// lock that stays was left by a process that died.
func lock(path string) (unlock func(), err error) {
	const abandonedAfter = 20 * time.Second
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, err
	}
	for {
		if err = os.Mkdir(path, 0o777); !errors.Is(err, fs.ErrExist) {
			return func() { os.Remove(path) }, err
		}
		if info, err := os.Stat(path); err == nil && time.Since(info.ModTime()).Abs() > abandonedAfter {
			if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return nil, err
			}
		}
		time.Sleep(10 * time.Millisecond)
	}
}
