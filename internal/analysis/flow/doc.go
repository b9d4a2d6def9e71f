// Package flow works out what a test does, in terms that hold for every language.
//
// It runs each test abstractly: set-up, body, the helpers that they call, and
// teardown. Values carry marks, such as "read from a clock", instead of data. The
// code under test is not run but summarised, and its summaries fade with distance.
//
// The result is a Trace: the effects in their order and what reaches each assertion.
// On request it also reads the tasks that run beside the test, for what they change; see Work.
// Package rules decides which of those are hazards.
//
//	analysis := flow.New(program, tests, table, true)
//	analysis.Run(0, func(trace *flow.Trace) { ... })
//
// What a name means comes from the library table and from each file's ir.Dialect.
package flow
