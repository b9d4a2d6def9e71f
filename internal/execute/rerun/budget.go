package rerun

import (
	"cmp"
	"context"
	"math"
	"path/filepath"
	"time"

	"neuroflake/internal/execute/runner"
)

// Budget limits the time spent building and running. Zero means no limit.
type Budget struct {
	Total time.Duration
	// Folders maps an absolute folder to the time that the modules in it share. The innermost applies.
	Folders map[string]time.Duration
	// EachModule applies to a module in none of those.
	EachModule time.Duration
}

// IsSet reports whether anything limits the time.
func (b Budget) IsSet() bool { return b.Total > 0 || b.EachModule > 0 || len(b.Folders) > 0 }

// of returns the folder whose budget a module draws on, and that budget.
func (b Budget) of(module string) (string, time.Duration) {
	for dir := module; ; dir = filepath.Dir(dir) {
		if limit, found := b.Folders[dir]; found {
			return dir, limit
		}
		if dir == filepath.Dir(dir) {
			return module, b.EachModule
		}
	}
}

func (b Budget) walletOf(module string, wallets map[string]*wallet) *wallet {
	dir, limit := b.of(module)
	if wallets[dir] == nil {
		wallets[dir] = &wallet{limit: limit, name: "the budget of " + runner.Relative(dir)}
	}
	return wallets[dir]
}

const unlimited = time.Duration(math.MaxInt64 / 2)

type wallet struct {
	name         string
	limit, spent time.Duration
}

func (w *wallet) left() time.Duration { return cmp.Or(w.limit, unlimited) - w.spent }

// exhausted says why no more work can be done, or returns "".
func (w *wallet) exhausted(ctx context.Context) string {
	switch {
	case ctx.Err() != nil:
		return "interrupted"
	case w.left() <= 0:
		return w.name + ranOut
	}
	return ""
}

func (s *session) left(m *module) time.Duration { return min(s.wallet.left(), m.wallet.left()) }

// spend does work on a test within both budgets, and notes on the test when they end it.
func (s *session) spend(ctx context.Context, t *subject, work func(context.Context)) {
	own := t.module.wallet
	if s.left(t.module) > 0 && ctx.Err() == nil {
		started := time.Now()
		limited, cancel := context.WithTimeout(ctx, s.left(t.module))
		defer cancel()
		work(limited)
		elapsed := time.Since(started)
		s.wallet.spent += elapsed
		own.spent += elapsed
		if limited.Err() == nil {
			return
		}
	}
	t.cutShort = cmp.Or(s.wallet.exhausted(ctx), own.exhausted(ctx))
}

// timeout keeps one hanging process from taking the time of all the other tests.
func (s *session) timeout(m *module) time.Duration {
	timeout := cmp.Or(s.Timeout, unlimited)
	if s.open > 1 {
		// A share of the whole, since a share of the rest would shrink until every test seemed to hang.
		timeout = min(timeout, cmp.Or(s.wallet.limit, unlimited)/2, cmp.Or(m.wallet.limit, unlimited)/2)
	}
	return timeout
}

const ranOut = " ran out"
