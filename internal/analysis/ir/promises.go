package ir

// Promiser is a Dialect in whose language a call may return before its work is done, unless the caller waits for its result.
type Promiser interface {
	PromiseOf(m *Method, call *Op) Promise
}

// Promise says what such a result stands for.
type Promise uint8

// The kinds of promise.
const (
	NoPromise     Promise = iota
	OfCheck               // An assertion or a poll.
	OfCallback            // The functions that the call is given.
	OfInputOutput         // A library's work outside the process.
	OfCode                // A function of the program, which may or may not leave the process.
)
