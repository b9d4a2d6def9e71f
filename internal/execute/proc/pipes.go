package proc

import (
	"bytes"
	"errors"
	"io"
	"math"
	"os"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// A child that outlives the program may keep its pipes open, so they are read only until they fall silent.
	lastSilence = 50 * time.Millisecond
	// maxLateBytes is the most that a pipe can hold.
	maxLateBytes = 1 << 20
)

// pipes copies a program's streams to their readers as they come, and to one log by whole lines.
type pipes struct {
	log *os.File
	// tail, if set, holds the second stream until the end, so that no line of the first can fall into it.
	tail    *os.File
	streams []*stream
	copying sync.WaitGroup
	ended   atomic.Bool
	failure atomic.Pointer[error]
}

type stream struct {
	*pipes
	from, writer *os.File
	to, kept     io.Writer
	ahead        *stream // If set, it is emptied before anything of this one is passed on.

	mu           sync.Mutex
	buffer, line []byte
}

func (p *pipes) open(to io.Writer) (*os.File, error) {
	reader, writer, err := os.Pipe()
	if err == nil {
		p.streams = append(p.streams, &stream{pipes: p, from: reader, writer: writer, to: to, kept: p.log, buffer: make([]byte, 64<<10)})
	}
	return writer, err
}

func (p *pipes) start(endsOnSecond bool) {
	switch {
	case len(p.streams) < 2:
	case p.tail != nil:
		p.streams[1].kept = p.tail
	case endsOnSecond:
		p.streams[1].ahead = p.streams[0]
	default:
		p.streams[0].ahead = p.streams[1]
	}
	for _, s := range p.streams {
		p.copying.Go(s.copy)
	}
}

func (s *stream) copy() {
	for late := 0; late < maxLateBytes; {
		isLate := s.ended.Load()
		if isLate {
			_ = s.from.SetReadDeadline(time.Now().Add(lastSilence)) // drain makes up for a system without deadlines.
		}
		n, err := s.pump()
		if isLate {
			late += n
		}
		// The deadline that drain set only wakes this loop.
		if err != nil && (isLate || !errors.Is(err, os.ErrDeadlineExceeded)) {
			break
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.line) > 0 {
		s.keep(append(s.line, '\n'))
		s.line = nil
	}
}

func (s *stream) pass(chunk []byte) {
	_, _ = s.to.Write(chunk) // A reader that has gone must not stop the build.
	if s.line = append(s.line, chunk...); len(s.line) > maxLineBytes || bytes.IndexByte(chunk, '\n') >= 0 {
		end := bytes.LastIndexByte(s.line, '\n') + 1
		if end == 0 {
			end = len(s.line)
		}
		s.keep(s.line[:end])
		s.line = append(s.line[:0], s.line[end:]...)
	}
}

func (s *stream) keep(lines []byte) {
	if _, err := s.kept.Write(lines); err != nil {
		s.failure.Store(&err)
	}
}

// drain reads what the program left in the pipes, and says whether the log is whole.
func (p *pipes) drain() error {
	p.ended.Store(true)
	for _, s := range p.streams {
		reader := s.from
		s.writer.Close()
		defer reader.Close()
		if reader.SetReadDeadline(time.Now().Add(lastSilence)) != nil {
			defer time.AfterFunc(gracePeriod, func() { reader.Close() }).Stop()
		}
	}
	p.copying.Wait()
	if err := p.failure.Load(); err != nil {
		return *err
	}
	if p.tail == nil {
		return nil
	}
	_, err := io.Copy(p.log, io.NewSectionReader(p.tail, 0, math.MaxInt64))
	return err
}
