// Package reuse lets a scan skip what an earlier one did, with the same result.
//
// A source whose content is known is restored instead of parsed. The whole program is then linked as always,
// and each file gets a digest of its content and of what its names were linked to. Tests are analysed again only
// if they reach a file whose digest is new, or share state with a test that does.
package reuse

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"hash/crc32"
	"io"
	"sync"

	"github.com/vmihailenco/msgpack/v5"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/base/parallel"
	"neuroflake/internal/base/textfile"
	"neuroflake/internal/lang"
	"neuroflake/internal/lang/languages"
	"neuroflake/internal/project/sourcetree"
)

// Attach makes a *features.Builder use a Cache. That package sets it, so that its public API need not speak of caches.
var Attach func(builder any, cache *Cache)

// Cache holds what one scan saved, and what the present one has to save. It serves one Builder.
type Cache struct {
	// KeepsResults says that the caller can do without the tests of the files that Unchanged lists.
	KeepsResults bool

	identity   []byte
	saved      map[string]*entry
	answers    map[string]sourcetree.Seen
	hadResults bool

	mu        sync.Mutex
	entries   map[string]*entry
	parsed    int
	unchanged []string
	tree      *sourcetree.Tree
}

// entry is what is known of one file.
type entry struct {
	Path    string
	Content [sha256.Size]byte
	Notes   Notes
	Sizes   [2]int // Of code and results, which follow the list of entries.
	// Digest covers the content, and all that the rest of the program adds to its meaning.
	Digest uint64
	// Changes and Reads hold digests of the shared state that its tests touch.
	Changes, Reads []uint64

	code, results []byte
	offsets       textfile.Offsets
	isFresh       bool // It was parsed in this scan.
}

// Notes is what lowering says of a file beside its code.
type Notes struct {
	ErrorLine int
	Comments  []lang.Comment
	// Undecoded is set if some bytes were no characters, and Shifted if decoding moved any.
	Undecoded, Shifted bool
}

type contents struct {
	Answers    map[string]sourcetree.Seen
	Entries    []*entry
	HasResults bool
}

// format begins a cache. Its identity names the build that wrote it, so no other reads on.
const format = "neuroflake-scan-cache 1\n"

var checksums = crc32.MakeTable(crc32.Castagnoli)

// Open returns the cache that Write saved, if it is whole and has the same identity, and otherwise an empty one.
// The identity must cover the build of the program and every setting that changes a result.
func Open(saved, identity []byte) *Cache {
	c := &Cache{identity: append([]byte(format), identity...), saved: map[string]*entry{}, entries: map[string]*entry{}}
	end := len(saved) - crc32.Size
	if end < len(c.identity) || !bytes.HasPrefix(saved, c.identity) || crc32.Checksum(saved[:end], checksums) != binary.BigEndian.Uint32(saved[end:]) {
		return c
	}
	var list contents
	reader := bytes.NewReader(saved[len(c.identity):end])
	if msgpack.NewDecoder(reader).Decode(&list) != nil {
		return c
	}
	rest := saved[end-reader.Len() : end]
	for _, e := range list.Entries {
		e.code, e.results, rest = rest[:e.Sizes[0]], rest[e.Sizes[0]:][:e.Sizes[1]], rest[e.Sizes[0]+e.Sizes[1]:]
		c.saved[e.Path] = e
	}
	c.answers, c.hadResults = list.Answers, list.HasResults
	return c
}

// Write saves what the present scan found.
func (c *Cache) Write(w io.Writer) error {
	list := contents{Answers: c.tree.Asked(), HasResults: c.KeepsResults}
	for _, e := range c.entries {
		e.Sizes, list.Entries = [2]int{len(e.code), len(e.results)}, append(list.Entries, e)
	}
	head, err := Encode(&list)
	parts := [][]byte{c.identity, head}
	for _, e := range list.Entries {
		parts = append(parts, e.code, e.results)
	}
	sum := crc32.New(checksums)
	for i := 0; i < len(parts) && err == nil; i++ {
		_, err = io.MultiWriter(w, sum).Write(parts[i])
	}
	if err == nil {
		_, err = w.Write(sum.Sum(nil))
	}
	return err
}

// Encode returns a value in the compact form that a cache uses. msgpack.Unmarshal reads it.
func Encode(value any) ([]byte, error) {
	var out bytes.Buffer
	encoder := msgpack.NewEncoder(&out)
	encoder.UseArrayEncodedStructs(true)
	encoder.UseCompactInts(true)
	err := encoder.Encode(value)
	return out.Bytes(), err
}

// IsEmpty reports whether nothing was saved that can be used.
func (c *Cache) IsEmpty() bool { return len(c.saved) == 0 }

// Lower calls lower and keeps its result, unless the source is known. It then returns no file, and leaves that to Restore.
// It is safe for concurrent use. A nil Cache knows no source.
func (c *Cache) Lower(path string, source []byte, offsets func() textfile.Offsets, lower func() (*ir.File, Notes, error)) (file *ir.File, notes Notes, err error) {
	if c == nil {
		return lower()
	}
	e := &entry{Path: path, Content: sha256.Sum256(source)}
	if old := c.saved[path]; old != nil && old.Content == e.Content {
		if *e = *old; e.Notes.Shifted {
			e.offsets = offsets()
		}
	} else if file, e.Notes, err = lower(); err == nil {
		e.code, err = file.Store()
	}
	if err != nil {
		return nil, Notes{}, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.entries[path], e.isFresh = e, file != nil; e.isFresh {
		c.parsed++
	}
	return file, e.Notes, nil
}

// Restore returns the files of a platform for which Lower returned none. If nothing on that platform
// has changed and its results are known, it returns none either.
func (c *Cache) Restore(platform *lang.Platform, tree *sourcetree.Tree) ([]*ir.File, error) {
	if c == nil {
		return nil, nil
	}
	c.tree = tree
	var known []*entry
	isSame := c.resultsHold()
	for path, e := range c.entries {
		if languages.For(path).Platform() == platform {
			if isSame = isSame && !e.isFresh; !e.isFresh {
				known = append(known, e)
			}
		}
	}
	for path := range c.saved {
		isSame = isSame && (c.entries[path] != nil || languages.For(path).Platform() != platform)
	}
	if isSame {
		for _, e := range known {
			c.keep(e)
		}
		return nil, nil
	}
	files := make([]*ir.File, len(known))
	return files, parallel.Try(context.Background(), len(known), func(i int) (err error) {
		if files[i], err = ir.Restore(known[i].code, languages.For(known[i].Path).Dialect()); err == nil {
			files[i].Offsets = known[i].offsets
		}
		return err
	})
}

// resultsHold reports whether the saved results are wanted, and the manifests are as they were.
func (c *Cache) resultsHold() bool {
	for name, then := range c.answers {
		if text, exists := c.tree.Read(name); text != then.Text || exists != then.Exists {
			return false
		}
	}
	return c.KeepsResults && c.hadResults
}

func (c *Cache) keep(e *entry) {
	if len(e.results) > 0 {
		c.unchanged = append(c.unchanged, e.Path)
	}
}

// Parsed returns how many sources were not restored.
func (c *Cache) Parsed() int { return c.parsed }

// Unchanged lists the files whose tests were left out, because Results still hold for them.
func (c *Cache) Unchanged() []string { return c.unchanged }

// Results returns what SetResults was given for a file.
func (c *Cache) Results(path string) []byte { return c.entries[path].results }

// SetResults keeps what the caller made of all tests in a file.
func (c *Cache) SetResults(path string, results []byte) { c.entries[path].results = results }
