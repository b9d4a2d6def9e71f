//go:build unix

package proc

import (
	"cmp"
	"errors"
	"io"
	"syscall"
)

// pump waits for some of the stream, and passes it on.
func (s *stream) pump() (n int, err error) {
	connection, err := s.from.SyscallConn()
	if err != nil {
		return 0, err
	}
	waited := connection.Read(func(descriptor uintptr) bool {
		n, err = s.take(descriptor)
		return !errors.Is(err, syscall.EAGAIN)
	})
	return n, cmp.Or(waited, err)
}

// take passes on what the pipe holds now. It reads under the lock, so no bytes are ever out of the pipe and not yet in the log.
func (s *stream) take(descriptor uintptr) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	n, err := syscall.Read(int(descriptor), s.buffer)
	if n <= 0 {
		return 0, cmp.Or(err, io.EOF)
	}
	if s.ahead != nil {
		s.ahead.empty()
	}
	s.pass(s.buffer[:n])
	return n, nil
}

// empty ignores errors, which the stream's own loop meets too.
func (s *stream) empty() {
	if connection, err := s.from.SyscallConn(); err == nil {
		_ = connection.Control(func(descriptor uintptr) {
			for total, n := 0, 1; n > 0 && total < maxLateBytes; total += n {
				n, _ = s.take(descriptor)
			}
		})
	}
}
