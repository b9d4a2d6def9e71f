package sqlstore

import (
	"encoding/binary"
	"hash/crc32"
	"slices"
	"time"

	"neuroflake/internal/core"
	"neuroflake/internal/track/history"
)

// A row of nf_results has a section for each report: its id and its length as varints, and then its attempts.
// An attempt is a byte for the test's place in the block, a byte for the outcome, and microseconds as a varint.
// A failure adds the ids of its signature and its trace in nf_texts. A CRC-32 ends the row.

const (
	blockSize = 256
	// impliedPass stands for the set-up of a class whose test passed, in a report that does not list the set-up.
	impliedPass core.Outcome = "implied"
	// maxPackedValue keeps a number of microseconds within a Duration.
	maxPackedValue = 1<<52 - 1
)

// outcomeOfCode lists the outcomes by their stored codes.
var outcomeOfCode = []core.Outcome{core.Passed, core.Failed, core.Errored, core.Skipped, impliedPass}

func isFailureCode(code int) bool { return code == 1 || code == 2 }

// appendAttempt takes an attempt whose texts were replaced by their ids.
func appendAttempt(section []byte, place int, a history.Attempt) []byte {
	code := slices.Index(outcomeOfCode, a.Outcome)
	section = appendDuration(append(section, byte(place), byte(code)), a.Duration)
	if isFailureCode(code) {
		section = append(append(section, a.Signature...), a.Trace...)
	}
	return section
}

func appendDuration(blob []byte, d time.Duration) []byte {
	return binary.AppendUvarint(blob, uint64(min(max(0, d.Microseconds()), maxPackedValue)))
}

func appendSection(blob []byte, report int64, section []byte) []byte {
	return append(binary.AppendUvarint(binary.AppendUvarint(blob, uint64(report)), uint64(len(section))), section...)
}

// eachResult visits each wanted test's attempts in each report. Their texts are ids, and the slice is reused.
func eachResult(blob []byte, wanted *places, visit func(report int64, place int, attempts []history.Attempt)) error {
	var attempts []history.Attempt
	row := unseal(blob)
	for row.hasMore() {
		report := row.number()
		section := reader{rest: row.bytes(row.number())}
		for section.skipUnwanted(wanted); section.hasMore(); section.skipUnwanted(wanted) {
			place := section.rest[0]
			for attempts = attempts[:0]; section.hasMore() && section.rest[0] == place; {
				attempts = append(attempts, section.attempt())
			}
			if section.err != nil {
				return section.err
			}
			visit(report, int(place), attempts)
		}
		if section.err != nil {
			return section.err
		}
	}
	return row.err
}

// skipUnwanted is the inner loop of a look-up, so it decodes nothing.
func (r *reader) skipUnwanted(wanted *places) {
	const continued = 0x80
	rest := r.rest
	for len(rest) > 2 && !wanted[rest[0]] {
		end := 3
		for end < len(rest) && rest[end-1] >= continued {
			end++
		}
		if isFailureCode(int(rest[1])) {
			end += 2 * textIDBytes
		}
		if end > len(rest) {
			r.fail()
			return
		}
		rest = rest[end:]
	}
	r.rest = rest
}

func (r *reader) attempt() (a history.Attempt) {
	head := r.bytes(2)
	if head == nil || int(head[1]) >= len(outcomeOfCode) {
		r.fail()
		return a
	}
	a.Outcome, a.Duration = outcomeOfCode[head[1]], r.duration()
	if isFailureCode(int(head[1])) {
		a.Signature, a.Trace = r.textID(), r.textID()
	}
	return a
}

func seal(blob []byte) []byte {
	return binary.LittleEndian.AppendUint32(blob, crc32.ChecksumIEEE(blob))
}

func unseal(blob []byte) reader {
	end := len(blob) - crc32.Size
	if end < 0 || crc32.ChecksumIEEE(blob[:end]) != binary.LittleEndian.Uint32(blob[end:]) {
		return reader{err: ErrDamaged}
	}
	return reader{rest: blob[:end]}
}

// reader gives zeros after its first error.
type reader struct {
	rest []byte
	err  error
}

func (r *reader) hasMore() bool { return len(r.rest) > 0 }

func (r *reader) fail() { r.rest, r.err = nil, ErrDamaged }

func (r *reader) number() int64 {
	value, size := binary.Uvarint(r.rest)
	if size <= 0 || value > maxPackedValue {
		r.fail()
		return 0
	}
	r.rest = r.rest[size:]
	return int64(value)
}

func (r *reader) duration() time.Duration { return time.Duration(r.number()) * time.Microsecond }

func (r *reader) textID() string { return string(r.bytes(textIDBytes)) }

func (r *reader) bytes(count int64) []byte {
	if count > int64(len(r.rest)) {
		r.fail()
		return nil
	}
	taken := r.rest[:count]
	r.rest = r.rest[count:]
	return taken
}

// CheckRows verifies the checksum of every packed row.
func (t *Tx) CheckRows() error {
	var blob []byte
	return t.EachRow(`SELECT packed FROM nf_results UNION ALL SELECT packed FROM nf_outlines UNION ALL SELECT packed FROM nf_tests`, []any{&blob}, func() error { return unseal(blob).err })
}
