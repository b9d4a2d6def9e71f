package features

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"neuroflake/internal/analysis/flow"
	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/analysis/library"
	"neuroflake/internal/base/textfile"
	"neuroflake/internal/lang/java"
)

// Options configures extraction. The zero value is what scanning uses.
type Options struct {
	// Raw keeps tokens as written, with comments and local names, and finds no facts or names. It is for ablations.
	Raw bool
	// SkipCallees does not follow calls into the code under test.
	SkipCallees bool
	// Library replaces the built-in description of library methods.
	Library *Library
}

// Library describes what methods outside the scanned code do.
type Library struct{ table *library.Table }

// ParseLibrary returns the built-in description extended by the rows of a CSV file. Errors begin with name.
func ParseLibrary(name string, text []byte) (*Library, error) {
	table, err := library.Builtin().Extend(name, text)
	if err != nil {
		return nil, err
	}
	return &Library{table}, nil
}

func (o Options) table() *library.Table {
	if o.Library != nil && o.Library.table != nil {
		return o.Library.table
	}
	return library.Builtin()
}

// FileInfo is what Add noticed about a file.
type FileInfo struct {
	// ErrorLine is the line of the first syntax error, or 0. The rest of the file is still analysed.
	ErrorLine int
	// Comments holds the comments that contain "neuroflake".
	Comments []Comment
}

// Comment is a source comment, with its delimiters.
type Comment struct {
	Text          string
	Line, EndLine int
}

// Builder collects the files of a project.
type Builder struct {
	options   Options
	allTokens bool
	mu        sync.Mutex
	files     []*ir.File
}

// NewBuilder returns an empty Builder.
func NewBuilder(options Options) *Builder { return &Builder{options: options} }

// Add parses one file in any common encoding; an error means that it is left
// out. It is safe for concurrent use, and does not keep source.
func (b *Builder) Add(path string, source []byte) (FileInfo, error) {
	text, err := textfile.Decode(source)
	if err != nil {
		return FileInfo{}, err
	}
	result, err := java.Lower(path, text, java.Options{Raw: b.options.Raw, AllTokens: b.allTokens})
	if err != nil {
		return FileInfo{}, err
	}
	info := FileInfo{ErrorLine: result.ErrorLine}
	for _, comment := range result.Comments {
		info.Comments = append(info.Comments, Comment(comment))
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.files = append(b.files, result.File)
	return info, nil
}

// Build links the files and empties the Builder. The order in which they were added does not matter.
// It refuses a project to which inheritance gives over 100,000 tests and over 20 for each of its methods.
func (b *Builder) Build() (*Index, error) {
	p := b.link()
	tests, err := java.Tests(p)
	if err != nil {
		return nil, err
	}
	return b.index(p, tests), nil
}

func (b *Builder) link() *ir.Program {
	b.mu.Lock()
	defer b.mu.Unlock()
	files := b.files
	b.files = nil
	return ir.Build(files, b.options.table())
}

func (b *Builder) index(p *ir.Program, tests []ir.Test) *Index {
	slices.SortStableFunc(tests, func(a, b ir.Test) int {
		if a.Class.File != b.Class.File {
			return strings.Compare(a.Class.File.Path, b.Class.File.Path)
		}
		return cmp.Or(cmp.Compare(listedLine(&a), listedLine(&b)), strings.Compare(a.Method.Name, b.Method.Name))
	})
	return &Index{tests: tests, severalFiles: len(p.Files) > 1, analysis: flow.New(p, tests, b.options.table(), !b.options.SkipCallees)}
}

// Extract returns the tests of one file. Methods outside any class count as tests too.
func Extract(path string, source []byte, options Options) ([]*Test, error) {
	b := NewBuilder(options)
	if _, err := b.Add(path, source); err != nil {
		return nil, err
	}
	index, err := b.Build()
	if err != nil {
		return nil, err
	}
	tests := make([]*Test, index.Len())
	for i := range tests {
		tests[i] = index.Test(i)
	}
	return tests, nil
}

// Method analyses one method of a file as a test, whether or not it is marked
// as one. The name is "method", "package.Class#method", or "" for the first.
func Method(path string, source []byte, name string, options Options) (*Test, error) {
	b := &Builder{options: options, allTokens: true}
	if _, err := b.Add(path, source); err != nil {
		return nil, err
	}
	p := b.link()
	tests, err := java.Tests(p)
	if err != nil {
		return nil, err
	}
	candidates := slices.Clone(tests)
	for _, method := range p.Methods {
		if method.Name != ir.Constructor && !method.Is(ir.Abstract) {
			candidates = append(candidates, ir.Test{Class: method.Class, Method: method})
		}
	}
	chosen, ok := choose(candidates, name)
	switch {
	case !ok && name == "":
		return nil, errors.New("no method found")
	case !ok:
		return nil, fmt.Errorf("no method %s found", name)
	case chosen.Fixtures == nil:
		chosen = java.AsTest(p, chosen.Method)
		tests = append(tests, chosen)
	}
	index := b.index(p, tests)
	return index.Test(slices.Index(index.tests, chosen)), nil
}

func choose(candidates []ir.Test, name string) (ir.Test, bool) {
	method := name[strings.LastIndexByte(name, '#')+1:]
	for _, matches := range []func(ir.Test) bool{
		func(t ir.Test) bool { return t.Method.Name == method && testID(&t) == name },
		func(t ir.Test) bool { return t.Method.Name == method || name == "" },
	} {
		if i := slices.IndexFunc(candidates, matches); i >= 0 {
			return candidates[i], true
		}
	}
	return ir.Test{}, false
}
