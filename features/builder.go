package features

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/analysis/library"
	"neuroflake/internal/base/textfile"
	"neuroflake/internal/core"
	"neuroflake/internal/lang"
	"neuroflake/internal/lang/languages"
	"neuroflake/internal/lang/reuse"
	"neuroflake/internal/project/sourcetree"
)

// Options configures extraction. The zero value is what scanning uses.
type Options struct {
	// Raw keeps tokens as written, with comments and local names, and finds no facts or names. It is for ablations.
	Raw bool
	// SkipCallees does not follow calls into the code under test.
	SkipCallees bool
	// Library replaces the built-in description of library methods.
	Library *Library
	// Encoding names that of sources without a byte-order mark, such as "Shift_JIS". The default is UTF-8.
	Encoding string
	// Root is the folder from which the paths given to Add lead to the files on disk. Manifests around them,
	// such as go.mod, are then read for tests' ids and the meaning of imports. If it is empty, nothing is opened.
	Root string
}

// Library describes what methods outside the scanned code do.
type Library struct{ tables *libraryTables }

type libraryTables map[*lang.Platform]*library.Table

// ParseLibrary returns the built-in description extended by the rows of a CSV file. Errors begin with name.
func ParseLibrary(name string, text []byte) (*Library, error) {
	tables := libraryTables{}
	for _, platform := range languages.Platforms() {
		table, err := platform.Library().Extend(name, text)
		if err != nil {
			return nil, err
		}
		tables[platform] = table
	}
	return &Library{&tables}, nil
}

func (o Options) table(platform *lang.Platform) *library.Table {
	if o.Library != nil && o.Library.tables != nil {
		return (*o.Library.tables)[platform]
	}
	return platform.Library()
}

// FileInfo is what Add noticed about a file.
type FileInfo struct {
	// ErrorLine is the line of the first syntax error, or 0. The rest of the file is still analysed.
	ErrorLine int
	// Undecoded is set when some bytes were no characters of the encoding. In a comment or a string they do no harm.
	Undecoded bool
	// Comments holds the comments that contain "neuroflake".
	Comments []Comment
	// Directives holds what those of them say that have a line beginning with "neuroflake:".
	Directives []Directive
}

// Directive is a comment of the form "neuroflake:VERB REASON".
type Directive struct {
	Verb, Reason string
	Line         int
	// CodeLine is the line of code that the comment stands on or above, or 0.
	CodeLine int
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
	symbols   *ir.SymbolTable // Of those files.
	cache     *reuse.Cache
}

func init() {
	reuse.Attach = func(builder any, cache *reuse.Cache) { builder.(*Builder).cache = cache }
}

// NewBuilder returns an empty Builder.
func NewBuilder(options Options) *Builder { return &Builder{options: options} }

// Add parses one file, in the language of its extension or else as Java; an error means that it is left
// out. It is safe for concurrent use, and does not keep source.
func (b *Builder) Add(path string, source []byte) (FileInfo, error) {
	encoding, err := textfile.ParseEncoding(b.options.Encoding)
	if err != nil {
		return FileInfo{}, err
	}
	file, notes, err := b.cache.Lower(path, source, func() textfile.Offsets { return encoding.Offsets(source) },
		func() (*ir.File, reuse.Notes, error) { return b.lower(path, source, encoding) })
	if err != nil {
		return FileInfo{}, err
	}
	info := FileInfo{ErrorLine: notes.ErrorLine, Undecoded: notes.Undecoded}
	for _, comment := range notes.Comments {
		info.Comments = append(info.Comments, Comment{comment.Text, comment.Line, comment.EndLine})
		if d := comment.Directive; d != nil {
			info.Directives = append(info.Directives, Directive{d.Verb, d.Reason, comment.Line, d.CodeLine})
		}
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.symbols == nil {
		b.symbols = &ir.SymbolTable{}
	}
	if file != nil { // Else the cache has it.
		b.symbols.Adopt(file)
		b.files = append(b.files, file)
	}
	return info, nil
}

func (b *Builder) lower(path string, source []byte, encoding textfile.Encoding) (*ir.File, reuse.Notes, error) {
	text, err := encoding.Decode(source)
	if err != nil {
		return nil, reuse.Notes{}, err
	}
	result, err := languages.For(path).Lower(path, text, lang.Options{Raw: b.options.Raw, AllTokens: b.allTokens})
	if err != nil {
		return nil, reuse.Notes{}, err
	}
	result.File.Offsets = encoding.Offsets(source)
	return result.File, reuse.Notes{ErrorLine: result.ErrorLine, Comments: result.Comments,
		Undecoded: textfile.LostBytes(source, text), Shifted: result.File.Offsets != textfile.Offsets{}}, nil
}

// Build links the files and empties the Builder. The order in which they were added does not matter.
// It refuses a project to which inheritance gives over 100,000 tests and over 20 for each of its methods.
func (b *Builder) Build() (*Index, error) {
	programs, err := b.link()
	if err != nil {
		return nil, err
	}
	return newIndex(programs, b.options, b.cache), nil
}

// link makes one program of the files of each platform, and finds its tests.
func (b *Builder) link() ([]*program, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	byPlatform := map[*lang.Platform][]*ir.File{}
	for _, file := range b.files {
		file.Symbols = b.symbols.Texts()
		platform := languages.For(file.Path).Platform()
		byPlatform[platform] = append(byPlatform[platform], file)
	}
	b.files, b.symbols = nil, nil
	var programs []*program
	tree := sourcetree.NewTree(b.options.Root)
	for _, platform := range languages.Platforms() {
		restored, err := b.cache.Restore(platform, tree)
		if err != nil {
			return nil, err
		}
		if files := append(byPlatform[platform], restored...); len(files) > 0 {
			p, err := newProgram(platform, files, b.options.table(platform), tree)
			if err != nil {
				return nil, err
			}
			programs = append(programs, p)
		}
	}
	return programs, nil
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
// as one. The name is "method", a test's id, or "" for the first.
func Method(path string, source []byte, name string, options Options) (*Test, error) {
	b := &Builder{options: options, allTokens: true}
	if _, err := b.Add(path, source); err != nil {
		return nil, err
	}
	programs, err := b.link()
	if err != nil {
		return nil, err
	}
	p := programs[0]
	candidates := slices.Clone(p.tests)
	for _, method := range p.linked.Methods {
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
		chosen = languages.For(path).AsTest(p.linked, chosen.Method)
		p.tests = append(p.tests, chosen)
	}
	p.analyse(options, nil)
	return p.test(slices.IndexFunc(p.tests, func(t ir.Test) bool {
		return t.Method == chosen.Method && t.Class == chosen.Class && t.ID == chosen.ID
	})), nil
}

var titleSeparators = strings.NewReplacer(" > ", " ", " › ", " ", "#", " ", ".", " ")

func sameTitles(a, b string) bool {
	return a != "" && titleSeparators.Replace(a) == titleSeparators.Replace(b)
}

func choose(candidates []ir.Test, name string) (ir.Test, bool) {
	method := core.NameOf(name)
	for _, matches := range []func(ir.Test) bool{
		func(t ir.Test) bool { return (t.Method.Name == method || t.ID != "") && testID(&t) == name },
		// How an id begins depends on the files around this one.
		func(t ir.Test) bool {
			return t.Method.Name == method && strings.HasSuffix(core.ContainerOf(name), "."+t.Class.Name)
		},
		func(t ir.Test) bool { return t.Method.Name == method || name == "" },
		// A script's test has only titles. How they are joined, and whether the suites' stand for its class, depends on a runner that one file does not show.
		func(t ir.Test) bool { return sameTitles(core.NameOf(t.ID), name) || sameTitles(t.ID, method) },
		func(t ir.Test) bool { return sameTitles(core.NameOf(t.ID), method) },
	} {
		if i := slices.IndexFunc(candidates, matches); i >= 0 {
			return candidates[i], true
		}
	}
	return ir.Test{}, false
}
