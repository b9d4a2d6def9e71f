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
)

const (
	fileVersion  = 1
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
	} else if header.Version != fileVersion {
		return nil, fmt.Errorf("it needs the line `version: %d`", fileVersion)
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

// Renew adds an entry, or joins it with the one for its test. Entries go in the order
// of their tests, which keeps branches from conflicting at the end of the file.
func (l *List) Renew(entry *Entry) error {
	i := l.index(entry.Test, entry.Module)
	if i >= 0 {
		entry.inherit(l.Entries[i])
	}
	node := &yaml.Node{}
	if err := node.Encode(entry); err != nil {
		return err
	}
	if i >= 0 {
		node.HeadComment = l.nodes.Content[i].HeadComment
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
	return atomicfile.Write(path, func(w io.Writer) error {
		encoder := yaml.NewEncoder(w)
		encoder.SetIndent(2)
		return errors.Join(encoder.Encode(&list.document), encoder.Close())
	})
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
