// Package eval trains models on labelled sets and measures them on project families that they never saw.
//
//	report, err := eval.Run(ctx, data, extra, eval.Options{Config: config})
//
// Prepare, Corpus.Folds and Score are the steps of Run, for trying other learners on the same folds.
package eval
