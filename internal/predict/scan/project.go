package scan

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"neuroflake/features"
	"neuroflake/internal/base/textfile"
	"neuroflake/internal/project/sourcetree"
)

// project is an Input that was parsed and indexed.
type project struct {
	index       index
	contextOnly map[string]bool
	files       int
	skipped     []Skipped
	warnings    []Warning
	directives  map[string][]*directive
	anchors     *anchors
	// guessed holds the files that parsed well although some of their bytes were no text.
	guessed map[string]bool
	// digest covers the sources. Only shards need it.
	digest []byte
}

type loadedFile struct {
	err        error
	warnings   []Warning
	directives []*directive
	isGuessed  bool
	digest     [sha256.Size]byte
	// own is the index of a source that stands alone.
	own *features.Index
}

func (s *Scanner) load(ctx context.Context, stage string, input *Input) (*project, error) {
	builder := s.newBuilder(input.Encoding)
	loaded := make([]loadedFile, len(input.Sources))
	err := s.each(ctx, stage, len(loaded), func(i int) error {
		loaded[i].err = guarded(func() error { return s.loadFile(builder, input.Sources[i], input.Encoding, &loaded[i]) })
		return nil
	})
	if err != nil {
		return nil, err
	}
	p := &project{contextOnly: map[string]bool{}, guessed: map[string]bool{},
		directives: map[string][]*directive{}, skipped: slices.Clone(input.Skipped), anchors: newAnchors(input)}
	for i, source := range input.Sources {
		p.record(source, &loaded[i])
	}
	return p, guarded(func() error {
		index, err := builder.Build()
		if err == nil {
			p.index.add(index)
			p.warnOfGuessedNames(input.Encoding)
		}
		return err
	})
}

func (s *Scanner) newBuilder(encoding textfile.Encoding) *features.Builder {
	return features.NewBuilder(features.Options{Library: s.Library, Encoding: encoding.String()})
}

func (s *Scanner) loadFile(builder *features.Builder, source Source, encoding textfile.Encoding, file *loadedFile) error {
	content, err := source.read()
	if err != nil {
		return err
	}
	if s.Shard != nil {
		file.digest = sourceDigest(source, encoding, content)
	}
	if source.Alone {
		builder = s.newBuilder(encoding)
	}
	info, err := builder.Add(source.Path, content)
	if err != nil {
		return err
	}
	if source.Alone {
		if file.own, err = builder.Build(); err != nil {
			return err
		}
	}
	file.directives, file.warnings = readDirectives(source.Path, info.Directives)
	file.isGuessed = info.Undecoded && info.ErrorLine == 0
	if info.ErrorLine > 0 {
		file.warnings = append(file.warnings, Warning{source.Path, info.ErrorLine, describeSyntaxError(info, encoding)})
	}
	return nil
}

const nameTheEncoding = "name its encoding with --encoding, or in the settings"

// warnOfGuessedNames warns once for each file in which the guess at an encoding decides a test's id.
func (p *project) warnOfGuessedNames(encoding textfile.Encoding) {
	for i := 0; i < p.index.length && len(p.guessed) > 0; i++ {
		test := p.index.entry(i)
		if p.guessed[test.File] && strings.ContainsFunc(test.ID, func(r rune) bool { return r > unicode.MaxASCII }) {
			delete(p.guessed, test.File)
			p.warnings = append(p.warnings, Warning{test.File, test.Line, fmt.Sprintf("the file is not %s, so names may be wrong; %s", encoding, nameTheEncoding)})
		}
	}
}

func describeSyntaxError(info features.FileInfo, encoding textfile.Encoding) string {
	if info.Undecoded {
		return fmt.Sprintf("syntax error in a file that is not %s, so names may be wrong; %s", encoding, nameTheEncoding)
	}
	return "syntax error; the rest of the file was analysed"
}

func sourceDigest(source Source, encoding textfile.Encoding, content []byte) [sha256.Size]byte {
	if encoding != (textfile.Encoding{}) {
		content, _ = encoding.Decode(content) // Shards that read other text are not parts of one scan.
	}
	return sha256.Sum256(fmt.Appendf(nil, "%q %t %x", source.Path, source.ContextOnly, sha256.Sum256(content)))
}

func (p *project) record(source Source, file *loadedFile) {
	// XOR makes the digest independent of the order in which paths were named.
	if p.digest == nil {
		p.digest = make([]byte, sha256.Size)
	}
	for i, b := range file.digest {
		p.digest[i] ^= b
	}
	if file.err != nil {
		p.skipped = append(p.skipped, Skipped{File: source.Path, Reason: sourcetree.Cause(file.err)})
		return
	}
	p.files++
	if file.own != nil {
		p.index.add(file.own)
	}
	if len(file.directives) > 0 {
		p.directives[source.Path] = file.directives
	}
	if source.ContextOnly {
		p.contextOnly[source.Path] = true
	} else {
		p.warnings = append(p.warnings, file.warnings...)
		if file.isGuessed {
			p.guessed[source.Path] = true
		}
	}
}

// reported returns the positions in the index of the tests outside context files.
func (p *project) reported() []int {
	positions := make([]int, 0, p.index.length)
	for i := range p.index.length {
		if !p.contextOnly[p.index.entry(i).File] {
			positions = append(positions, i)
		}
	}
	return positions
}
