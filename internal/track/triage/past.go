package triage

import (
	"math"
	"slices"
	"strings"

	"neuroflake/internal/base/lazy"
	"neuroflake/internal/core"
	"neuroflake/internal/project/checkout"
	"neuroflake/internal/track/history"
)

// past is what the history says about a failure.
type past struct {
	// window is the age of the oldest change since the test last passed, or never if that is unknown.
	window int
	// provenIntermittent is true when the test passed on the very code that failed.
	provenIntermittent bool
	// knownFlake is true when it has flaked before in just this way.
	knownFlake bool
	stats      *history.Stats
	onset      onset
}

// onset is how a test's intermittency began.
type onset struct {
	// cleanRuns counts the passes before it.
	cleanRuns int
	// chance is that of so many passes, had the test always been as flaky as since.
	chance float64
	// sourceFile is one that changed between the last clean revision and the first flake.
	sourceFile  string
	testChanged bool
	// justNow is true when the first flake is in this run.
	justNow bool
	// unknown is true when the clone lacks the commits to compare.
	unknown bool
	where   string
}

func (c *code) readPast(e *evidence, record *history.Record, origin checkout.Origin) past {
	p := past{window: never, provenIntermittent: e.passedToo, onset: onset{justNow: true}}
	if record == nil {
		return p
	}
	p.stats = record.Stats()
	isNow := func(r *history.Revision) bool {
		return r.Commit != "" && r.Commit == origin.Commit && r.Edits == origin.Edits && r.Environment == origin.Environment
	}
	var earlier []history.Tally
	for _, t := range record.Tallies {
		if isNow(t.Revision) {
			p.provenIntermittent = p.provenIntermittent || t.Passes > 0
			continue
		}
		earlier = append(earlier, t)
		if age := c.ageOf(t.Revision); t.Passes > 0 && t.Revision.Environment == origin.Environment && age != never {
			p.window = min(p.window, age-1)
		}
	}
	p.knownFlake = p.stats.Status == history.Flaky && e.failure.Matches(p.stats.Signatures)
	if v := p.stats.Verdict; v != nil && v.Verdict == core.Flake && isNow(v.Revision) && p.knownFlake {
		p.provenIntermittent = true
	}
	p.onset = c.findOnset(e, record, earlier, isNow)
	return p
}

// ageOf returns the age of a clean revision's commit among the recent ones, or never.
func (c *code) ageOf(r *history.Revision) int {
	if r.Edits != "" || len(r.Commit) < 7 || c.changes == nil {
		return never
	}
	if i := slices.IndexFunc(c.changes, func(ch *change) bool { return strings.HasPrefix(ch.commit, r.Commit) }); i >= 0 {
		return i
	}
	if c.base == r.Commit {
		return len(c.changes)
	}
	return never
}

// findOnset looks for the start of this kind of flake: an older flake of another kind is no alibi.
func (c *code) findOnset(e *evidence, record *history.Record, earlier []history.Tally, isNow func(*history.Revision) bool) onset {
	first := slices.IndexFunc(earlier, func(t history.Tally) bool {
		return e.failure.Matches(t.Signatures) || slices.ContainsFunc(record.Verdicts, func(v history.Verdict) bool {
			return v.Revision == t.Revision && e.failure.Matches(v.Signatures)
		})
	})
	o, to := onset{justNow: first < 0, where: "this change"}, ""
	if first < 0 {
		first = len(earlier)
	} else {
		to, o.where = earlier[first].Revision.Commit, "commit "+earlier[first].Revision.Name()
	}
	// This run's failure, and a pass, count once if they are not recorded yet.
	passes, failures := 1, 1
	for _, t := range record.Tallies {
		if isNow(t.Revision) || first < len(earlier) && !t.Revision.Before(earlier[first].Revision) {
			passes, failures = passes+int(t.Passes), failures+int(t.Failures)
		} else {
			o.cleanRuns += int(t.Passes)
		}
	}
	o.chance = math.Pow(float64(passes)/float64(passes+failures), float64(o.cleanRuns))
	if o.cleanRuns > 0 {
		c.blameOnset(&o, e.declared.File, earlier[:first], to)
	}
	return o
}

// blameOnset finds what changed between the last clean commit and to, which is "" for the working tree.
func (c *code) blameOnset(o *onset, testFile string, clean []history.Tally, to string) {
	last := len(clean) - 1
	for last > 0 && (clean[last].Passes == 0 || clean[last].Revision.Edits != "") {
		last--
	}
	between := c.compare(clean[last].Revision.Commit, to)
	if between == nil {
		o.unknown = true
		return
	}
	around := c.editsAround(testFile, []*change{between})
	if len(around.source) > 0 {
		o.sourceFile = around.source[0].file
	}
	o.testChanged = len(around.helpers) > 0 || slices.ContainsFunc(between.files, func(f *fileChange) bool {
		return f.path == testFile && slices.ContainsFunc(f.hunks, func(h hunk) bool {
			return h.matters && c.inTests(testFile, h.newStart) && !c.isUnused(h, c.reachOf(testFile))
		})
	})
}

var commitID = lazy.Regexp(`^[0-9a-f]{7,64}$`)

// compare returns the difference between two commits, or nil if git cannot tell.
func (c *code) compare(from, to string) *change {
	key := [2]string{from, to}
	_, known := c.compared[key]
	areCommits := commitID().MatchString(from) && (to == "" || commitID().MatchString(to))
	if !known && c.changes != nil && areCommits {
		c.compared[key] = nil
		if changes, err := gitDiff(c.ctx, c.project, "diff", strings.Fields(from+" "+to)...); err == nil {
			c.compared[key] = changes[0]
		}
	}
	return c.compared[key]
}
