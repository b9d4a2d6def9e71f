package history

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"time"

	"neuroflake/internal/core"
	"neuroflake/internal/track/testreport"
)

// Key identifies a test.
type Key struct {
	ID      string `json:"id"`
	Case    string `json:"case,omitempty"`
	Variant string `json:"variant,omitempty"`
	Module  string `json:"module,omitempty"`
}

// fieldSeparator is never part of a stored key or file. Of the reports, only a Go stream could hold it.
const fieldSeparator = "\x1f"

func storable(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, fieldSeparator, "?"), "\x00", "?")
}

// Revision is one state of the code in one environment.
type Revision struct {
	Commit string `json:"commit"`
	// Edits identifies uncommitted changes or, without a commit, the run.
	Edits       string    `json:"edits,omitempty"`
	Environment string    `json:"environment,omitempty"`
	Branch      string    `json:"branch,omitempty"`
	Time        time.Time `json:"time"`

	// order ranks the revisions of one load, oldest first.
	order int
}

// Before compares two revisions of one load.
func (r *Revision) Before(other *Revision) bool { return r.order < other.order }

// Name is the revision in a few characters.
func (r *Revision) Name() string {
	switch commit := fmt.Sprintf("%.12s", r.Commit); {
	case commit == "":
		return r.Time.Format("the run of 2006-01-02 15:04")
	case r.Edits != "":
		return commit + " with edits"
	default:
		return commit
	}
}

// header is what is stored about a report besides its results.
type header struct {
	identity, stamp []byte
	revision        Revision
	run, source     string
	recorded        time.Time
}

// result is one test's part of a report.
type result struct {
	key      Key
	file     string
	attempts []attempt
	verdict  *Verdict
}

type attempt struct {
	outcome   core.Outcome
	duration  time.Duration
	signature string
}

func attemptsOf(reported []testreport.Attempt) []attempt {
	attempts := make([]attempt, 0, len(reported))
	for _, a := range reported {
		stored := attempt{outcome: a.Outcome, duration: a.Duration}
		if a.Outcome.Unsuccessful() && a.Failure != nil {
			if a.Failure.Cut {
				continue
			}
			stored.signature = a.Failure.Signature()
		}
		attempts = append(attempts, stored)
	}
	return attempts
}

func hashOf(parts ...string) []byte {
	hash := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hash[:16]
}

// The stored codes of the outcomes.
const (
	codePassed = iota
	codeFailed
	codeErrored
	codeSkipped
)

var outcomeOfCode = [4]core.Outcome{core.Passed, core.Failed, core.Errored, core.Skipped}

func codeOf(outcome core.Outcome) int { return slices.Index(outcomeOfCode[:], outcome) }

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

var errDamaged = fmt.Errorf("%w: its content is damaged", ErrUnusable)

// unpack calls visit for each attempt, until it returns false for one that makes no sense.
func unpack(blob []byte, visit func(packed) bool) error {
	for len(blob) > 0 {
		var values [3]uint64
		for i := range values {
			value, size := binary.Uvarint(blob)
			if size <= 0 || value >= 1<<52 {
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

// record writes through a writer in one transaction.
func (db *DB) record(ctx context.Context, known *rowCache, work func(*writer) error) error {
	err := db.write(ctx, func(tx *sql.Tx) error {
		return work(&writer{ctx: ctx, tx: tx, known: known, statements: map[string]*sql.Stmt{}})
	})
	if err != nil {
		// The rows that the cache learned of were rolled back.
		*known = rowCache{}
	}
	return err
}
