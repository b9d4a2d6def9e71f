package http

import (
	"errors"
	"io"
	"net/http"
	"sync/atomic"
)

// The bodies in memory may together be this many times the largest one.
const bodiesInMemory = 16

var errOverloaded = errors.New("too many bytes in flight")

func overloaded() *problem {
	return refuse(http.StatusTooManyRequests, "overloaded", "the service is full; retry shortly")
}

func abandoned() *problem { return refuse(statusAbandoned, "abandoned", "") }

// admission bounds the requests in flight and the bytes that they hold. It
// counts bytes as they arrive, so that announcing a large body reserves nothing.
type admission struct {
	requests, bytes       atomic.Int64
	maxRequests, maxBytes int64
}

func newAdmission(limits Limits) *admission {
	return &admission{maxRequests: int64(limits.Concurrency + limits.Queue), maxBytes: bodiesInMemory * limits.BodyBytes}
}

// ticket is one admitted request.
type ticket struct {
	from  *admission
	bytes int64
}

// enter returns nil when the service is full.
func (a *admission) enter() *ticket {
	for {
		inFlight := a.requests.Load()
		if inFlight >= a.maxRequests {
			return nil
		}
		if a.requests.CompareAndSwap(inFlight, inFlight+1) {
			return &ticket{from: a}
		}
	}
}

func (t *ticket) leave() {
	t.from.bytes.Add(-t.bytes)
	t.from.requests.Add(-1)
}

// readAll reads a body on the ticket's account.
func (t *ticket) readAll(body io.Reader) ([]byte, error) {
	return io.ReadAll(io.TeeReader(body, t))
}

// Write counts the bytes that were read.
func (t *ticket) Write(read []byte) (int, error) {
	t.bytes += int64(len(read))
	if t.from.bytes.Add(int64(len(read))) > t.from.maxBytes {
		return 0, errOverloaded
	}
	return len(read), nil
}
