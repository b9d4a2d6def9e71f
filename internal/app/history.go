package app

import (
	"context"
	"slices"
	"strings"
	"time"

	"neuroflake/internal/core"
	"neuroflake/internal/track/history"
	"neuroflake/internal/track/testreport"
)

// HistoryOptions selects and orders recorded tests.
type HistoryOptions struct {
	History             HistorySource
	Branch, Environment string
	Since               time.Time
	// Texts selects the tests whose id contains one of them, or which one of them names.
	Texts []string
	View  history.View
}

// History sums up the recorded results.
func History(ctx context.Context, o HistoryOptions) (overview *history.Overview, err error) {
	filter := history.Filter{Branch: o.Branch, Environment: o.Environment, Since: o.Since}
	if len(o.Texts) > 0 {
		filter.Keep = historyMatcher(o.Texts)
	}
	err = o.History.read(ctx, ".", whole(func(store history.Store) error {
		overview, err = store.Overview(ctx, filter, o.View)
		return err
	}))
	return overview, err
}

func historyMatcher(texts []string) func(history.Key) bool {
	var matchers []func(history.Key) bool
	for _, text := range texts {
		fits := history.NameMatcher(text)
		spelled := history.Spellings(text)[0]
		_, wantedCase := testreport.SplitID(spelled)
		if spelled != text && core.IsSetupID(spelled) {
			// A file stands for all of its tests.
			text = core.ContainerOf(spelled)
		}
		matchers = append(matchers, func(key history.Key) bool {
			return strings.Contains(key.ID+key.Case, text) || fits(key.ID) && (wantedCase == "" || wantedCase == key.Case)
		})
	}
	return func(key history.Key) bool {
		return slices.ContainsFunc(matchers, func(matches func(history.Key) bool) bool { return matches(key) })
	}
}
