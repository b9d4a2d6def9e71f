// Package core is the vocabulary that the other packages share: test ids, spans,
// causes, outcomes, verdicts and findings. It imports nothing of ours.
package core
