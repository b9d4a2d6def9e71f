package scan

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"

	"neuroflake/features"
	"neuroflake/internal/base/textfile"
	"neuroflake/internal/lang/reuse"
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
	// digest covers the sources. Only shards need it.
	digest []byte
}

type loadedFile struct {
	err        error
	warnings   []Warning
	directives []*directive
	digest     [sha256.Size]byte
	// own is the index of a source that stands alone.
	own *features.Index
}

func (s *Scanner) load(ctx context.Context, stage string, input *Input, cache *reuse.Cache) (*project, error) {
	builder := s.newBuilder(input.Encoding, input.Root)
	reuse.Attach(builder, cache)
	loaded := make([]loadedFile, len(input.Sources))
	err := s.each(ctx, stage, len(loaded), func(i int) error {
		loaded[i].err = guarded(func() error { return s.loadFile(builder, input.Sources[i], input.Encoding, &loaded[i]) })
		return nil
	})
	if err != nil {
		return nil, err
	}
	p := &project{contextOnly: map[string]bool{}, directives: map[string][]*directive{}, skipped: slices.Clone(input.Skipped), anchors: newAnchors(input)}
	for i, source := range input.Sources {
		p.record(source, &loaded[i])
	}
	return p, guarded(func() error {
		index, err := builder.Build()
		if err == nil {
			p.index.add(index)
		}
		return err
	})
}

func (s *Scanner) newBuilder(encoding textfile.Encoding, root string) *features.Builder {
	return features.NewBuilder(features.Options{Library: s.Library, Encoding: encoding.String(), Root: root})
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
		builder = s.newBuilder(encoding, "")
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
	if info.ErrorLine > 0 {
		file.warnings = append(file.warnings, Warning{source.Path, info.ErrorLine, describeSyntaxError(info, encoding)})
	}
	return nil
}

func describeSyntaxError(info features.FileInfo, encoding textfile.Encoding) string {
	if info.Undecoded {
		return fmt.Sprintf("syntax error in a file that is not %s, so names may be wrong; name its encoding with --encoding, or in the settings", encoding)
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
