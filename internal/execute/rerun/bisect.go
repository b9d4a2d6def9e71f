package rerun

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"neuroflake/internal/core"
	"neuroflake/internal/execute/runner"
)

// maxBisectRuns is enough to find two tests among a million.
const maxBisectRuns = 80

// pinDown bisects the first of some lists of tests after which the result is sought, and
// confirms what is left. It reports whether any list had that effect.
func (o *orderLab) pinDown(ctx context.Context, seen condition, lists ...[]string) bool {
	via := o.runnerFor(ctx, "while bisecting", 0)
	if via == nil || !via.Abilities().Has(runner.Classes) {
		return false
	}
	if _, isBuildTool := via.(runner.Replayer); isBuildTool {
		return false // Without its replay, it cannot be given an order.
	}
	c := o.condition("while bisecting", via, runner.Request{Company: runner.After, Shuffle: seen.request.Shuffle})
	runs := 0
	matters := func(ids []string) bool {
		c.request.Before = ids
		runs++
		return runs <= maxBisectRuns && o.shows(ctx, c)
	}
	for i, list := range lists {
		if len(list) == 0 || i > 0 && slices.Equal(list, lists[i-1]) || !matters(list) {
			continue
		}
		c.request.Before = shrink(nil, list, nil, matters)
		var finding Finding
		c.name = fmt.Sprintf("after %d other tests", len(c.request.Before))
		if len(c.request.Before) <= maxSuspects {
			c.name = "after " + strings.Join(c.request.Before, " and ")
			if finding.Needs = c.request.Before; o.sought == core.Failed {
				finding = Finding{Polluters: c.request.Before}
			}
		}
		o.confirm(ctx, c, o.control(via), finding)
		o.falseLeads++
		return true
	}
	return false
}

// shrink returns a small part of middle that still matters between head and tail. All three together do.
func shrink(head, middle, tail []string, matters func([]string) bool) []string {
	if len(middle) == 1 {
		return middle
	}
	early, late := middle[:len(middle)/2], middle[len(middle)/2:]
	for _, half := range [][]string{late, early} {
		if matters(slices.Concat(head, half, tail)) {
			return shrink(head, half, tail, matters)
		}
	}
	// It takes a test from each half.
	early = shrink(head, early, slices.Concat(late, tail), matters)
	return slices.Concat(early, shrink(slices.Concat(head, early), late, tail, matters))
}
