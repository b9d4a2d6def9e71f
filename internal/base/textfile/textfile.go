// Package textfile turns files into text: UTF-8 with LF line endings and no byte-order mark.
//
// A file is taken for UTF-8, unless a byte-order mark says UTF-16 or the caller names an Encoding. Nothing is guessed.
// Read and Decode suit logs and sources, where a stray byte must not cost the whole file.
// ReadStrict and DecodeStrict suit tables and settings, where every character counts.
package textfile

import (
	"fmt"
	"io"
	"os"
)

// Read returns the text of a file of at most limit bytes, as Decode does. Its errors name the file.
func Read(path string, limit int64) ([]byte, error) { return read(path, limit, Decode) }

// Read is the package's Read in another encoding.
func (e Encoding) Read(path string, limit int64) ([]byte, error) { return read(path, limit, e.Decode) }

// ReadStrict is Read with DecodeStrict.
func ReadStrict(path string, limit int64) ([]byte, error) { return read(path, limit, DecodeStrict) }

// ReadRaw is Read without any decoding.
func ReadRaw(path string, limit int64) ([]byte, error) {
	return read(path, limit, func(raw []byte) ([]byte, error) { return raw, nil })
}

func read(path string, limit int64, decode func([]byte) ([]byte, error)) ([]byte, error) {
	file, err := Open(path, limit)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := readFrom(file, limit, decode)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return text, nil
}

// ReadFrom returns the text of a stream of at most limit bytes, as Decode does.
func ReadFrom(r io.Reader, limit int64) ([]byte, error) { return readFrom(r, limit, Decode) }

func readFrom(r io.Reader, limit int64, decode func([]byte) ([]byte, error)) ([]byte, error) {
	raw, err := ReadBytes(r, limit)
	if err != nil {
		return nil, err
	}
	return decode(raw)
}

// ReadBytes returns a stream of at most limit bytes as it is.
func ReadBytes(r io.Reader, limit int64) ([]byte, error) {
	raw, err := io.ReadAll(io.LimitReader(r, limit+1))
	if err == nil && int64(len(raw)) > limit {
		return nil, TooLarge(limit)
	}
	return raw, err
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
