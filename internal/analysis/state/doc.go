// Package state works out what tests share, and which of them can change another's outcome through it.
//
// An order dependency needs three things: a write that a test leaves behind, a read of the same state
// that reaches an assertion or an error, and no reset between the two. Each test is run abstractly, with
// its fixtures and helpers. A value knows which shared object it is, which reads it depends on, and which
// literal it holds. The code under test is summarised in terms of its receiver and parameters, so one
// setter can change a singleton for one caller and a fresh object for another.
//
// The same run follows literals to the ports, hosts and files that they name.
//
//	analysis := state.New(program, tests, table, true)
//	report := analysis.Report(0)
package state
