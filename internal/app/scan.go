package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"runtime"
	"slices"

	"neuroflake/internal/base/distinct"
	"neuroflake/internal/base/textfile"
	"neuroflake/internal/lang/languages"
	"neuroflake/internal/predict/scan"
	"neuroflake/internal/project/sourcetree"
)

// Sources say what scan and explain read.
type Sources struct {
	sourcetree.Options
	// Paths are files and folders. Context is read too, to follow calls into it, but its tests are not reported.
	Paths, Context []string
	// Encoding names that of files without a byte-order mark; the default is UTF-8.
	Encoding string
	// Languages, if set, names the only ones whose tests are reported. A lone one is also that of a Stdin whose name does not say.
	Languages []string
	// Stdin, if set, is one more source, reported under StdinName.
	Stdin     io.Reader
	StdinName string
	// InMemory, if set, takes the place of all those. Its paths are only labels, and are never opened.
	InMemory []scan.Source
}

// ScanOptions are the options of Scan.
type ScanOptions struct {
	Scanner *Scanner
	Sources Sources
	// Changed is a git ref. Only the tests that were added or affected since leaving it are reported.
	Changed string
	// PreCommit, if set, narrows the report to what the pre-commit framework asks about.
	PreCommit *PreCommit
	// Shard is "I/N", to score one part of the tests.
	Shard string
	// MaxTests, if set, makes more tests fail with scan.ErrTooManyTests.
	MaxTests int
	// MaxJobs, if set, caps the files in work at once, and with them the memory.
	MaxJobs int
	// Cache, if set, keeps work for the next scan of the same sources.
	Cache    *ScanCache
	Review   ScanReview
	Progress func(stage string, done, total int)
}

// Scan ranks tests by their risk of flakiness.
func Scan(ctx context.Context, options ScanOptions) (*ScanResult, error) {
	reviewer, err := newScanReviewer(options.Review)
	if err != nil {
		return nil, BadInput(err)
	}
	input, err := options.Sources.find(ctx)
	if err != nil {
		return nil, BadInput(err)
	}
	var reportedFiles []string
	if options.PreCommit != nil {
		if options.Review.WriteBaseline != "" {
			return nil, BadInput(errPartialBaseline)
		}
		if options.Changed, reportedFiles, err = options.PreCommit.scope(ctx, options.Changed); err != nil {
			return nil, BadInput(err)
		}
	}
	scanner, err := options.scannerFor(ctx, input)
	if err != nil {
		return nil, BadInput(err)
	}
	document, err := scanner.Scan(ctx, input)
	if err != nil {
		return nil, err
	}
	if reportedFiles != nil {
		keepTestsIn(document, reportedFiles)
	}
	return reviewer.review(ctx, document, input, options.Sources.Paths)
}

// scannerFor returns a copy of the shared scanner that is narrowed to this scan's tests.
func (o ScanOptions) scannerFor(ctx context.Context, input *scan.Input) (scanner scan.Scanner, err error) {
	scanner = o.Scanner.settings
	scanner.MaxTests, scanner.Progress = o.MaxTests, o.Progress
	if o.MaxJobs > 0 {
		scanner.Jobs = min(o.MaxJobs, cmp.Or(scanner.Jobs, runtime.GOMAXPROCS(0)))
	}
	if scanner.Cache, err = o.Cache.open(o.Sources); err != nil {
		return scanner, err
	}
	if o.Shard != "" {
		if scanner.Shard, err = scan.ParseShard(o.Shard); err != nil {
			return scanner, err
		}
	}
	if o.Changed == "" {
		return scanner, nil
	}
	if o.Sources.Stdin != nil {
		return scanner, errors.New("--changed compares files in a checkout, and cannot read stdin")
	}
	scanner.Base, err = scan.FindBase(ctx, o.Changed, input, slices.Concat(o.Sources.Paths, o.Sources.Context))
	return scanner, err
}

func (s Sources) find(ctx context.Context) (input *scan.Input, err error) {
	if s.InMemory != nil {
		input = &scan.Input{}
		for _, source := range s.InMemory {
			input.Add(source)
		}
		return input, nil
	}
	encoding, err := textfile.ParseEncoding(s.Encoding)
	if err != nil {
		return nil, err
	}
	names, err := s.languageNames()
	if err != nil {
		return nil, err
	}
	if input, err = scan.Find(ctx, s.Paths, s.Context, s.Options); err != nil {
		return nil, err
	}
	input.Encoding = encoding
	if s.Stdin != nil {
		name, err := s.stdinPath(names)
		if err == nil {
			err = input.AddStream(name, s.Stdin)
		}
		if err != nil {
			return nil, fmt.Errorf("stdin: %w", err)
		}
	}
	if names != nil {
		input.KeepLanguages(names)
	}
	return input, nil
}

func (s Sources) languageNames() (names []string, err error) {
	for _, text := range s.Languages {
		name, err := languages.ParseName(text)
		if err != nil {
			return nil, err
		}
		names = append(names, name)
	}
	return distinct.Of(names), nil
}

// stdinPath refuses a stream that the choice of languages would drop, since nothing else would then be checked.
func (s Sources) stdinPath(names []string) (string, error) {
	name := filepath.ToSlash(filepath.Clean(s.StdinName))
	switch language := languages.NameOf(name); {
	case names == nil || slices.Contains(names, language):
		return name, nil
	case languages.Supports(name):
		return "", fmt.Errorf("%s is %s, which --language leaves out", name, languages.Title(language))
	case len(names) > 1:
		return "", errors.New("give one --language, or a --stdin-name with the language's extension")
	}
	return languages.SnippetPath(name, names[0]), nil
}
