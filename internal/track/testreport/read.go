package testreport

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"sync"

	"neuroflake/internal/base/textfile"
)

// ErrNotReport is the error for content in no format that this package reads.
var ErrNotReport = errors.New("not a test report (JUnit XML, TestNG XML or the output of go test -json)")

// errOtherFormat is for what another tool wrote, as opposed to a spoilt report.
var errOtherFormat = fmt.Errorf("%w", ErrNotReport)

// StandardInput is the name of a report that came through a pipe.
const StandardInput = "standard input"

// FileError is a fault in a file's content.
type FileError struct {
	Path string
	Err  error
}

func (e *FileError) Error() string { return e.Path + ": " + e.Err.Error() }
func (e *FileError) Unwrap() error { return e.Err }

// sniffBytes leaves room for a compiler's complaints before the first Go event.
const sniffBytes = 256 << 10

// readers spares thousands of small reports a large buffer each.
var readers = sync.Pool{New: func() any { return bufio.NewReaderSize(nil, sniffBytes) }}

// ReadFile reads a report of any dialect. Its errors name the file. A report
// that ends early is no error: it has the tests so far and a Truncated problem.
func ReadFile(path string) (*Report, error) {
	return readFile(path, nil)
}

func readFile(path string, parts *parts) (*Report, error) {
	file, err := textfile.Open(path, maxReportBytes)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return readParts(path, file, parts)
}

// Read is ReadFile for a stream, which it calls path.
func Read(path string, r io.Reader) (*Report, error) {
	return readParts(path, r, nil)
}

func readParts(path string, r io.Reader, parts *parts) (*Report, error) {
	report := &Report{Path: path, parts: parts}
	if err := report.parse(r); err != nil {
		return nil, &FileError{path, err}
	}
	return report, nil
}

func (r *Report) parse(raw io.Reader) error {
	clean, err := newCleanReader(raw)
	if err != nil {
		return err
	}
	digest := sha256.New()
	text := readers.Get().(*bufio.Reader)
	defer readers.Put(text)
	text.Reset(io.TeeReader(clean, digest))
	head, err := text.Peek(sniffBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	switch head = bytes.TrimSpace(head); {
	case len(head) == 0:
		err = errors.New("the file is empty; the runner may have stopped before it wrote its report")
	case head[0] == '<':
		err = r.parseXML(text)
	case bytes.Contains(head, []byte(`"Action"`)):
		err = r.parseGoEvents(text)
	case (head[0] == '{' || head[0] == '[') && filepath.Ext(r.Path) == ".json":
		err = errOtherFormat
	default:
		err = ErrNotReport
	}
	r.Digest = hex.EncodeToString(digest.Sum(nil))
	return err
}
