package http

import (
	"cmp"
	"context"
	"net/http"
	"runtime"
	"slices"
	"unicode"
	"unicode/utf8"

	"golang.org/x/sync/semaphore"

	"neuroflake/internal/predict/scan"
)

// Bytes of memory that a scan takes, measured as the peak of a process on ordinary, dense and broken sources, and rounded up.
// It follows the number of tokens more closely than the size of the text.
const (
	// keptPerToken lasts for the whole scan, and parsePerToken while the token's file is in work.
	keptPerToken  = 80
	parsePerToken = 700
	// A scan below this is not worth making wait. The number of slots bounds what such scans take together.
	smallScanBytes = 8 << 20
	// sharedBytes holds a full body of ordinary files.
	sharedBytes = 384 << 20
)

// memoryBudget bounds what the running scans take together, whichever their models.
type memoryBudget struct {
	total int64
	free  *semaphore.Weighted
	// isLimit refuses a scan that needs more than total. Otherwise it waits for all of it, and so runs alone.
	isLimit bool
}

// newMemoryBudget takes 0 for the default, which refuses nothing that fits in a request.
func newMemoryBudget(limit int64) *memoryBudget {
	total := cmp.Or(limit, sharedBytes)
	return &memoryBudget{total, semaphore.NewWeighted(total), limit > 0}
}

// scanPlan is the memory that a scan will take with some files in work at once.
type scanPlan struct {
	bytes int64
	jobs  int
}

// plan works on as many files at once as the budget allows. Sources that do not fit one at a time take all of it, or are refused.
func (m *memoryBudget) plan(sources []scan.Source) (scanPlan, *problem) {
	var plan scanPlan
	tokens := make([]int64, len(sources))
	for i, source := range sources {
		tokens[i] = countTokens(source.Content)
		plan.bytes += keptPerToken * tokens[i]
	}
	largest := slices.Max(tokens)
	if !m.isLimit && plan.bytes+parsePerToken*largest > m.total {
		return scanPlan{bytes: m.total, jobs: 1}, nil
	}
	if alone := (keptPerToken + parsePerToken) * largest; alone > m.total {
		return plan, m.tooLarge(sources[slices.Index(tokens, largest)].Path, alone, "leave it out, or scan it with the command")
	}
	if least := plan.bytes + parsePerToken*largest; least > m.total {
		return plan, m.tooLarge("this batch", least, "send smaller batches")
	}
	slices.Sort(tokens)
	for _, count := range slices.Backward(tokens) {
		if plan.jobs == runtime.GOMAXPROCS(0) || plan.bytes+parsePerToken*count > m.total {
			break
		}
		plan.bytes, plan.jobs = plan.bytes+parsePerToken*count, plan.jobs+1
	}
	return plan, nil
}

func (m *memoryBudget) tooLarge(what string, bytes int64, advice string) *problem {
	return refuse(http.StatusRequestEntityTooLarge, "too_large",
		"%s needs about %d MiB of memory, and this service's --max-memory allows %d MiB; %s", what, bytes>>20+1, m.total>>20, advice)
}

// reserve waits until a plan's memory is free.
func (m *memoryBudget) reserve(ctx context.Context, plan scanPlan) (release func(), err error) {
	if plan.bytes < smallScanBytes {
		return func() {}, nil
	}
	return func() { m.free.Release(plan.bytes) }, m.free.Acquire(ctx, plan.bytes)
}

// countTokens counts words and marks, which in any language is close to the leaves of the syntax tree.
func countTokens(text []byte) (tokens int64) {
	inWord := false
	for _, b := range text {
		isWord := b == '_' || b >= utf8.RuneSelf || unicode.IsLetter(rune(b)) || unicode.IsDigit(rune(b))
		if b > ' ' && (!isWord || !inWord) {
			tokens++
		}
		inWord = isWord
	}
	return tokens
}
