// Package experiment is the engine behind hunt and rerun: it proves that tests are flaky, and why.
//
// A Study first surveys a suite, with tracing where the runner has it, to learn what each test is
// exposed to. Each experiment then changes one condition for all the tests that it can affect, in
// few processes. A failure there is only a suspicion. It becomes a Finding once it is narrowed to
// a Trial that fails again in fresh processes, beside a control that passes.
package experiment
