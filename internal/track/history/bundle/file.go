package bundle

import (
	"bufio"
	"fmt"
	"io"
	"os"

	"neuroflake/internal/track/history"
)

// ReadFile is Read for a file, which its errors name.
func ReadFile(path string) history.Reports {
	return func(yield func(*history.Report, error) bool) {
		file, err := os.Open(path)
		if err != nil {
			yield(nil, err)
			return
		}
		defer file.Close()
		for report, err := range Read(file) {
			if err != nil {
				err = fmt.Errorf("%s: %w", path, err)
			}
			if !yield(report, err) {
				return
			}
		}
	}
}

// Staged is a temporary file.
type Staged struct {
	file *os.File
	size int64
}

// Stage keeps what fill writes, until Close.
func Stage(fill func(io.Writer) error) (*Staged, error) {
	file, err := os.CreateTemp("", "neuroflake-results-")
	if err != nil {
		return nil, err
	}
	// Where an open file can lose its name, a kill leaves nothing behind.
	_ = os.Remove(file.Name())
	s, out := &Staged{file: file}, bufio.NewWriter(file)
	if err = fill(out); err == nil {
		err = out.Flush()
	}
	if err == nil {
		s.size, err = file.Seek(0, io.SeekCurrent)
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// Content reads the file from its start.
func (s *Staged) Content() *io.SectionReader { return io.NewSectionReader(s.file, 0, s.size) }

// Close deletes the file.
func (s *Staged) Close() {
	s.file.Close()
	_ = os.Remove(s.file.Name())
}
