package sqlstore

import (
	"iter"
	"slices"

	"neuroflake/internal/track/history"
)

// block holds the records, without keys, of one block's wanted tests.
type block struct {
	number  int64
	wanted  *places
	detail  detail
	records [blockSize]history.Record
	// stretches are in the order of their revisions.
	stretches []stretch
	// listed marks, by source, the tests that its reports have named. Another dialect may have no way to list a failed set-up.
	listed map[string]*places
}

// each yields the numbers and records of the tests that have results.
func (b *block) each() iter.Seq2[int64, *history.Record] {
	return func(yield func(int64, *history.Record) bool) {
		for place := range b.records {
			record := &b.records[place]
			if len(record.Tallies)+len(record.Verdicts) > 0 && !yield(b.number*blockSize+int64(place), record) {
				return
			}
		}
	}
}

func (b *block) build(rows []row, verdicts map[int64][]history.Verdict) error {
	for place, wanted := range b.wanted {
		if wanted {
			b.records[place].Verdicts = verdicts[b.number*blockSize+int64(place)]
		}
	}
	if err := b.unpack(rows); err != nil {
		return err
	}
	b.findListed()
	j := joiner{block: b, lanes: map[lane]int32{}}
	for rest := b.stretches; len(rest) > 0; {
		count := 1
		for count < len(rest) && rest[count].batch.revision == rest[0].batch.revision {
			count++
		}
		j.addRevision(rest[0].batch.revision, rest[:count])
		rest = rest[count:]
	}
	for place := range blockSize {
		j.end(place)
	}
	return nil
}

func (b *block) unpack(rows []row) (err error) {
	for _, r := range rows {
		add := func(s stretch) {
			s.batch = r.batch
			b.stretches = append(b.stretches, s)
		}
		if b.detail != full {
			err = eachStretch(r.packed, add)
		} else {
			err = eachResult(r.packed, b.wanted, func(_ int64, place int, attempts []history.Attempt) { add(stretchOf(place, attempts)) })
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (b *block) findListed() {
	b.listed = map[string]*places{}
	for i := range b.stretches {
		if s := &b.stretches[i]; s.implied > 0 && b.listed[s.batch.source] == nil {
			b.listed[s.batch.source] = new(places)
		}
	}
	for i := 0; i < len(b.stretches) && len(b.listed) > 0; i++ {
		s := &b.stretches[i]
		if listed := b.listed[s.batch.source]; listed != nil && s.tally.Passes+s.tally.Skips+s.tally.Failures > 0 {
			for place := s.first; place < s.end; place++ {
				listed[place] = true
			}
		}
	}
}

// passes counts a stretch's passes for one of its tests.
func (b *block) passes(s *stretch, place int) int32 {
	if s.implied > 0 && b.listed[s.batch.source][place] {
		return s.tally.Passes + s.implied
	}
	return s.tally.Passes
}

// appendSignatures lists the signatures that need their texts.
func (b *block) appendSignatures(ids []*string) []*string {
	for _, record := range b.each() {
		start, onlyFlakes := len(ids), true
		for _, tally := range record.Tallies {
			for i := range tally.Signatures {
				ids, onlyFlakes = append(ids, &tally.Signatures[i]), onlyFlakes && tally.Flaked()
			}
		}
		// A status only compares signatures, and only for a failure that was no flake.
		if own := ids[start:]; b.detail == ranking && (onlyFlakes || record.Verdicts == nil && areOneText(own)) {
			ids = ids[:start]
		}
	}
	return ids
}

func areOneText(ids []*string) bool {
	return !slices.ContainsFunc(ids, func(id *string) bool { return *id != *ids[0] || *id == noText })
}

// lane is all that a status asks of a revision, beside its order.
type lane struct {
	branch, environment string
	edited              bool
}

// joiner turns stretches into tallies. For a brief block, a tally with passes and no failure
// takes in the next ones of its lane that have no failure either, which changes no status.
type joiner struct {
	*block
	lanes map[lane]int32
	// open has, for a test whose last tally may take in more, its lane's number and what it has taken in.
	open [blockSize]struct{ lane, passes, skips int32 }
}

func (j *joiner) addRevision(revision *history.Revision, stretches []stretch) {
	key := lane{revision.Branch, revision.Environment, revision.Commit != "" && revision.Edits != ""}
	if j.lanes[key] == 0 {
		j.lanes[key] = int32(len(j.lanes) + 1)
	}
	// Failures go first, so that the passes of their revision join them and no earlier tally.
	for _, failed := range []bool{true, false} {
		for i := range stretches {
			if s := &stretches[i]; s.tally.Failures > 0 == failed {
				j.addStretch(s, j.lanes[key])
			}
		}
	}
}

func (j *joiner) addStretch(s *stretch, lane int32) {
	joinable, passes, skips := lane, s.tally.Passes, s.tally.Skips
	if s.tally.Failures > 0 || s.implied > 0 {
		joinable = -1
	}
	for i, tests := 0, j.open[s.first:s.end]; i < len(tests); i++ {
		if open := &tests[i]; open.lane == joinable {
			open.passes, open.skips = open.passes+passes, open.skips+skips
		} else if j.wanted[s.first+i] {
			j.addTally(s, s.first+i, lane)
		}
	}
}

func (j *joiner) addTally(s *stretch, place int, lane int32) {
	tally, record := s.tally, &j.records[place]
	if tally.Passes = j.passes(s, place); tally.Passes+tally.Skips+tally.Failures == 0 {
		return
	}
	j.end(place)
	if n := len(record.Tallies); n == 0 || record.Tallies[n-1].Revision != s.batch.revision {
		record.Tallies = append(record.Tallies, history.Tally{Revision: s.batch.revision})
	}
	last := &record.Tallies[len(record.Tallies)-1]
	last.Add(tally)
	// A verdict is weighed against the very revisions around it.
	if j.detail != full && last.Passes > 0 && last.Failures == 0 && record.Verdicts == nil {
		j.open[place].lane = lane
	}
}

// end closes a test's last tally.
func (j *joiner) end(place int) {
	if open := &j.open[place]; open.lane != 0 {
		tallies := j.records[place].Tallies
		tallies[len(tallies)-1].Add(history.Tally{Passes: open.passes, Skips: open.skips})
		open.lane, open.passes, open.skips = 0, 0, 0
	}
}

// addTotals adds the runs of some of the block's tests to totals, which is indexed by the revisions' Order.
func (b *block) addTotals(tests *places, totals []history.RevisionTotals) {
	var before [blockSize + 1]int
	for place, counts := range tests {
		before[place+1] = before[place]
		if !counts {
			continue
		}
		before[place+1]++
		for _, tally := range b.records[place].Tallies {
			// The stretches have the passes, which a tally may have taken from other revisions.
			failures, sum := tally.Totals(), &totals[tally.Revision.Order]
			failures.Passes = 0
			sum.Revision, sum.Totals = tally.Revision, sum.Plus(failures)
		}
	}
	for i := range b.stretches {
		s := &b.stretches[i]
		count := before[s.end] - before[s.first]
		passes, sum := count*int(s.tally.Passes), &totals[s.batch.revision.Order]
		for place := s.first; s.implied > 0 && place < s.end; place++ {
			if tests[place] {
				passes += int(b.passes(s, place) - s.tally.Passes)
			}
		}
		if passes+count*int(s.tally.Skips) > 0 {
			sum.Revision, sum.Passes = s.batch.revision, sum.Passes+passes
		}
	}
}
