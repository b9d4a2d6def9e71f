// Package textfile reads text as people save it: with a byte-order mark, in
// UTF-16, UTF-32 or Windows-1252, and with any line ending.
package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

var errBinary = errors.New("not a text file: it contains NUL bytes")

// Read returns the decoded text of a file of at most limit bytes. Its errors name the file.
func Read(path string, limit int64) ([]byte, error) {
	file, err := Open(path, limit)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := ReadFrom(file, limit)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return text, nil
}

// Open refuses a file above limit bytes without reading it. The reader must still count, for a pipe has no size.
func Open(path string, limit int64) (*os.File, error) {
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Size() > limit {
		return nil, fmt.Errorf("%s: %w", path, TooLarge(limit))
	}
	return os.Open(path)
}

// TooLarge is the error for input above limit bytes.
func TooLarge(limit int64) error {
	return fmt.Errorf("larger than the limit of %g MiB", float64(limit)/(1<<20))
}

// ReadFrom returns the decoded text of a stream of at most limit bytes.
func ReadFrom(r io.Reader, limit int64) ([]byte, error) {
	raw, err := io.ReadAll(io.LimitReader(r, limit+1))
	if err != nil {
		return nil, err
	}
	if int64(len(raw)) > limit {
		return nil, TooLarge(limit)
	}
	return Decode(raw)
}

// Decode returns raw as UTF-8 with LF line endings and no byte-order mark.
// The result may share memory with raw.
func Decode(raw []byte) ([]byte, error) {
	text := raw
	if wide := wideEncoding(raw); wide != nil {
		var err error
		if text, err = wide.NewDecoder().Bytes(raw); err != nil {
			return nil, err
		}
	}
	text = bytes.TrimPrefix(text, []byte("\ufeff"))
	// A stray NUL is legal in a Java literal; many of them mean a binary file.
	if nuls := bytes.Count(text, []byte{0}); nuls*100 > len(text) {
		return nil, errBinary
	}
	if !utf8.Valid(text) {
		text = repairLegacyBytes(text)
	}
	if bytes.IndexByte(text, '\r') >= 0 {
		text = bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	}
	return text, nil
}

func wideEncoding(raw []byte) encoding.Encoding {
	if len(raw) < 4 {
		raw = append(raw[:len(raw):len(raw)], 1, 1, 1, 1)
	}
	switch {
	case bytes.HasPrefix(raw, []byte{0xff, 0xfe, 0, 0}):
		return utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)
	case bytes.HasPrefix(raw, []byte{0, 0, 0xfe, 0xff}):
		return utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)
	case raw[0] == 0xff && raw[1] == 0xfe, raw[0] != 0 && raw[1] == 0 && raw[2] != 0 && raw[3] == 0:
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case raw[0] == 0xfe && raw[1] == 0xff, raw[0] == 0 && raw[1] != 0 && raw[2] == 0 && raw[3] != 0:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	return nil
}

// repairLegacyBytes reads each byte that is not UTF-8 as Windows-1252, so a
// file that mixes the two keeps both parts.
func repairLegacyBytes(text []byte) []byte {
	out := make([]byte, 0, len(text)+len(text)/8)
	for len(text) > 0 {
		r, size := utf8.DecodeRune(text)
		if r == utf8.RuneError && size == 1 {
			r = charmap.Windows1252.DecodeByte(text[0])
		}
		out = utf8.AppendRune(out, r)
		text = text[size:]
	}
	return out
}
