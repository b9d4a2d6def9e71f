package scan

import (
	"context"
	"io"
	"os"
	"slices"

	"neuroflake/internal/base/textfile"
	"neuroflake/internal/lang"
	"neuroflake/internal/lang/languages"
	"neuroflake/internal/project/sourcetree"
)

// Source is one source file.
type Source struct {
	Path string
	// Content is nil for a file that is read from Path.
	Content []byte
	// ContextOnly marks a file that is read to understand the others. Its own tests are not reported.
	ContextOnly bool
	// Alone marks a source that has nothing to do with the others.
	Alone bool
}

// Input is what a scan reads. Its paths are distinct.
type Input struct {
	Sources []Source
	Skipped []Skipped
	// Encoding is that of the sources that have no byte-order mark.
	Encoding textfile.Encoding
	// Root is where the paths begin on disk. It is empty if they are only labels, and then no manifest is opened.
	Root string
}

// Find lists the sources under paths, and those under contextPaths as context.
func Find(ctx context.Context, paths, contextPaths []string, options sourcetree.Options) (*Input, error) {
	finder, err := languages.NewFinder(options)
	if err != nil {
		return nil, err
	}
	input := &Input{Root: "."}
	for i, group := range [][]string{paths, contextPaths} {
		files, omitted, err := finder.Find(ctx, group...)
		if err != nil {
			return nil, err
		}
		contextOnly := i > 0
		for _, file := range files {
			input.Sources = append(input.Sources, Source{Path: file, ContextOnly: contextOnly})
		}
		for _, o := range omitted {
			if !contextOnly {
				input.Skipped = append(input.Skipped, Skipped{o.Path, o.Reason, o.Excluded})
			}
		}
	}
	return input, nil
}

// AddStream adds a source from a stream. It replaces a file of the same path, as an editor's unsaved text does.
func (in *Input) AddStream(path string, r io.Reader) error {
	content, err := textfile.ReadBytes(r, lang.MaxSourceBytes)
	if err != nil {
		return err
	}
	in.Sources = slices.DeleteFunc(in.Sources, func(s Source) bool { return s.Path == path })
	in.Add(Source{Path: path, Content: content})
	return nil
}

// Add adds a source whose path is only a label, and is never opened.
func (in *Input) Add(source Source) {
	if reason := languages.Layouts().Unsupported(source.Path); reason != "" {
		in.Skipped = append(in.Skipped, Skipped{File: source.Path, Reason: reason})
		return
	}
	source.Content = orEmpty(source.Content)
	in.Sources = append(in.Sources, source)
}

// KeepLanguages leaves out the sources of all other languages. Those that the named ones can call into stay as context.
func (in *Input) KeepLanguages(names []string) {
	platforms := map[*lang.Platform]bool{}
	for _, name := range names {
		platforms[languages.For(languages.SnippetPath("file", name)).Platform()] = true
	}
	in.Sources = slices.DeleteFunc(in.Sources, func(s Source) bool { return !platforms[languages.For(s.Path).Platform()] })
	for i := range in.Sources {
		in.Sources[i].ContextOnly = in.Sources[i].ContextOnly || !slices.Contains(names, languages.NameOf(in.Sources[i].Path))
	}
	in.Skipped = slices.DeleteFunc(in.Skipped, func(s Skipped) bool {
		return languages.Supports(s.File) && !slices.Contains(names, languages.NameOf(s.File))
	})
}

// Text returns the decoded text of the source at path, from memory or else from disk. A nil Input reads from disk.
func (in *Input) Text(path string) ([]byte, error) {
	if in == nil {
		in = &Input{}
	}
	source := Source{Path: path}
	if i := slices.IndexFunc(in.Sources, func(s Source) bool { return s.Content != nil && s.Path == path }); i >= 0 {
		source = in.Sources[i]
	}
	if source.Content == nil {
		// A saved scan can name any path, and only sources may end up in a report.
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || !languages.Supports(path) {
			return nil, os.ErrNotExist
		}
	}
	raw, err := source.read()
	if err != nil {
		return nil, err
	}
	return in.Encoding.Decode(raw)
}

func (s Source) read() ([]byte, error) {
	if s.Content != nil {
		return s.Content, checkSize(int64(len(s.Content)))
	}
	info, err := os.Stat(s.Path)
	if err != nil {
		return nil, err
	}
	if err := checkSize(info.Size()); err != nil {
		return nil, err
	}
	return os.ReadFile(s.Path)
}

func checkSize(size int64) error {
	if size > lang.MaxSourceBytes {
		return textfile.TooLarge(lang.MaxSourceBytes)
	}
	return nil
}
