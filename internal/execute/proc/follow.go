package proc

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"os"
)

// maxLineBytes is a judgement: far above any real event, and small enough to hold for each running process.
const maxLineBytes = 64 << 20

// follower reads the lines of a file that another process is still writing.
type follower struct {
	path string
	hear func(line []byte)

	file   *os.File
	reader *bufio.Reader
	// partial is the start of a line whose end has not been written yet.
	partial []byte
}

// catchUp passes on the lines that are complete by now. Longer ones than maxLineBytes are cut.
func (f *follower) catchUp() {
	if f.hear == nil {
		return
	}
	if f.file == nil {
		file, err := os.Open(f.path)
		if err != nil {
			return // The program has not created it yet.
		}
		f.file, f.reader = file, bufio.NewReader(nil)
	}
	// A program that prints without end must not keep the caller from its limits.
	offset, _ := f.file.Seek(0, io.SeekCurrent)
	f.reader.Reset(io.LimitReader(f.file, size(f.path)-offset))
	for {
		piece, err := f.reader.ReadSlice('\n')
		f.partial = append(f.partial, piece[:min(len(piece), maxLineBytes-len(f.partial))]...)
		if err == nil {
			f.hear(bytes.TrimRight(f.partial, "\r\n"))
			f.partial = f.partial[:0]
		} else if !errors.Is(err, bufio.ErrBufferFull) {
			return
		}
	}
}

// finish passes on the rest, with a last line that has no end.
func (f *follower) finish() {
	f.catchUp()
	if len(f.partial) > 0 {
		f.hear(f.partial)
	}
	if f.file != nil {
		f.file.Close()
	}
}
