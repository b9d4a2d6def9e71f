package sqlite

import (
	"encoding/binary"
	"slices"
	"time"

	"neuroflake/internal/core"
	"neuroflake/internal/track/history"
)

// outcomeOfCode lists the outcomes by their stored codes.
var outcomeOfCode = [4]core.Outcome{core.Passed, core.Failed, core.Errored, core.Skipped}

func codeOf(outcome core.Outcome) int { return slices.Index(outcomeOfCode[:], outcome) }

// maxPackedValue keeps a number of microseconds within a Duration.
const maxPackedValue = 1<<52 - 1

// packed is an attempt as it is stored.
type packed struct {
	test, signature int64
	code            int
	duration        time.Duration
}

func (p packed) appendTo(blob []byte) []byte {
	blob = binary.AppendUvarint(blob, uint64(p.test))
	blob = binary.AppendUvarint(blob, uint64(p.signature)<<2|uint64(p.code))
	return binary.AppendUvarint(blob, uint64(max(0, p.duration.Microseconds())))
}

func (p packed) attempt(signatures map[int64]string) history.Attempt {
	attempt := history.Attempt{Outcome: outcomeOfCode[p.code], Duration: p.duration}
	if p.signature != 0 {
		attempt.Signature = signatures[p.signature]
	}
	return attempt
}

// unpack calls visit for each attempt, until it returns false for one that makes no sense.
func unpack(blob []byte, visit func(packed) bool) error {
	for len(blob) > 0 {
		var values [3]uint64
		for i := range values {
			value, size := binary.Uvarint(blob)
			if size <= 0 || value > maxPackedValue {
				return errDamaged
			}
			values[i], blob = value, blob[size:]
		}
		if !visit(packed{int64(values[0]), int64(values[1] >> 2), int(values[1] & 3), time.Duration(values[2]) * time.Microsecond}) {
			return errDamaged
		}
	}
	return nil
}
