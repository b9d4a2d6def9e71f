package textfile

import (
	"bytes"
	"sort"
	"unicode/utf8"

	"golang.org/x/text/transform"
)

// Offsets maps positions in decoded text to positions in the file as saved. The zero value, which
// plain UTF-8 with LF gets, maps each to itself. It holds none of the text, and is safe for concurrent use.
type Offsets struct{ steps *steps }

type steps struct{ normalised, transcoded shifts }

// Offsets returns the mapping for the text that Decode makes of raw, which must be under 2 GiB.
func (e Encoding) Offsets(raw []byte) Offsets {
	var o steps
	text, _ := e.transcode(raw) // What Decode refuses has no text to point into.
	normalise(text, &o.normalised)
	if bytes.HasSuffix(raw, text) {
		o.transcoded.note(0, len(raw)-len(text), 1) // At most a byte-order mark was dropped.
	} else {
		o.transcoded = followDecoder(e.decoder(), raw)
	}
	if o.normalised == nil && o.transcoded == nil {
		return Offsets{}
	}
	return Offsets{&o}
}

// Saved returns where the character at an offset of the decoded text begins in the file. The text's length
// gives the file's. Both ends of a range can be mapped so: one that ends with its line leaves out the CR of a CRLF.
func (o Offsets) Saved(offset int) int {
	if o.steps == nil {
		return offset
	}
	return o.steps.transcoded.source(o.steps.normalised.source(offset))
}

// followDecoder runs a decoder one character at a time, by giving it no more room than one needs.
func followDecoder(decoder transform.Transformer, raw []byte) shifts {
	var changes shifts
	var character [2 * utf8.UTFMax]byte // Big5 has a few codes that stand for two.
	for decoded, saved, room := 0, 0, 0; saved < len(raw) && room <= len(character); {
		written, read, _ := decoder.Transform(character[:room], raw[saved:], true)
		if read == 0 {
			room++
			continue
		}
		decoded, saved, room = decoded+written, saved+read, 0
		changes.note(decoded, saved, max(read/max(written, 1), 1))
	}
	return changes
}

// shifts maps the output of one step of decoding to its input, in stretches ordered by offset.
type shifts []stretch

// stretch begins at an offset of the output and one of the input. Within it, each byte of the one is scale bytes of the other.
type stretch struct{ output, input, scale int32 }

// note begins a new stretch, unless the last one already maps output to input.
func (s *shifts) note(output, input, scale int) {
	if (*s)[max(len(*s)-1, 0):].source(output) != input {
		*s = append(*s, stretch{int32(output), int32(input), int32(scale)})
	}
}

func (s shifts) source(output int) int {
	next := sort.Search(len(s), func(i int) bool { return int(s[i].output) > output })
	if next == 0 {
		return output
	}
	within := s[next-1]
	return int(within.input) + (output-int(within.output))*int(within.scale)
}
