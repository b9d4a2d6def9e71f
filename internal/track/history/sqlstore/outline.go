package sqlstore

import (
	"encoding/binary"

	"neuroflake/internal/track/history"
)

// A row of nf_outlines lists stretches of tests that fared alike. Each is six varints: its first place in the block, its length, and
// the passes, skips, implied passes and failures of each test. A test with failures is a stretch of its own, and adds
// their cost in microseconds and the id of each one's signature. A CRC-32 ends the row.

// stretch says how the tests from first up to end fared in one batch.
type stretch struct {
	first, end int
	// tally has no revision, and ids for signatures.
	tally   history.Tally
	implied int32
	batch   *batch
}

func stretchOf(place int, attempts []history.Attempt) stretch {
	if attempts[0].Outcome == impliedPass {
		return stretch{first: place, end: place + 1, implied: 1}
	}
	return stretch{first: place, end: place + 1, tally: history.TallyOf(attempts)}
}

func (s *stretch) counts() [4]int32 {
	return [4]int32{s.tally.Passes, s.tally.Skips, s.implied, s.tally.Failures}
}

// outlineOf sums up a row of nf_results.
func outlineOf(results []byte) ([]byte, error) {
	var tests [blockSize]stretch
	err := eachResult(results, everyPlace, func(_ int64, place int, attempts []history.Attempt) {
		s := stretchOf(place, attempts)
		tests[place].tally.Add(s.tally)
		tests[place].implied += s.implied
	})
	var outline []byte
	for first, end := 0, 0; first < blockSize; first = end {
		s := &tests[first]
		for end = first + 1; end < blockSize && s.tally.Failures == 0 && tests[end].counts() == s.counts(); {
			end++
		}
		if s.counts() == [4]int32{} {
			continue
		}
		outline = binary.AppendUvarint(binary.AppendUvarint(outline, uint64(first)), uint64(end-first))
		for _, count := range s.counts() {
			outline = binary.AppendUvarint(outline, uint64(count))
		}
		if s.tally.Failures > 0 {
			outline = appendDuration(outline, s.tally.FailureCost)
		}
		for _, signature := range s.tally.Signatures {
			outline = append(outline, signature...)
		}
	}
	return seal(outline), err
}

func eachStretch(outline []byte, visit func(stretch)) error {
	row := unseal(outline)
	for row.hasMore() {
		first, length := row.number(), row.number()
		s := stretch{first: int(first), end: int(first + length)}
		s.tally.Passes, s.tally.Skips, s.implied, s.tally.Failures = int32(row.number()), int32(row.number()), int32(row.number()), int32(row.number())
		if s.tally.Failures > 0 {
			s.tally.FailureCost = row.duration()
		}
		for i := int32(0); i < s.tally.Failures && row.err == nil; i++ {
			s.tally.Signatures = append(s.tally.Signatures, row.textID())
		}
		if row.err != nil || length == 0 || first+length > blockSize {
			return ErrDamaged
		}
		visit(s)
	}
	return row.err
}
