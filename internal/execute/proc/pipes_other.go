//go:build !unix

package proc

// pump waits for some of the stream, and passes it on. A pipe cannot be asked here what it holds, so the two have no order.
func (s *stream) pump() (int, error) {
	n, err := s.from.Read(s.buffer)
	s.pass(s.buffer[:n])
	return n, err
}
