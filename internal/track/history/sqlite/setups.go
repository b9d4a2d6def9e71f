package sqlite

import (
	"context"
	"database/sql"

	"neuroflake/internal/core"
	"neuroflake/internal/track/history"
)

// setupPasses finds the passes of class set-ups, as history.Store's Load describes them.
type setupPasses struct {
	// setupOf gives, by a test's row, the row of its container's set-up, or 0. It is nil if no set-up is loaded.
	setupOf []int64
	found   []setupPass
	// listed holds the set-ups that the reports of a source have named.
	listed map[setupInSource]bool
}

type setupInSource struct {
	setup  int64
	source string
}

type setupPass struct {
	setupInSource
	revisionOrder int
}

func setupKey(key history.Key) history.Key {
	return history.Key{ID: core.SetupID(core.ContainerOf(key.ID)), Variant: key.Variant, Module: key.Module}
}

// findSetups reads the tests again only if a set-up is among those loaded, which is rare.
func (t *tables) findSetups(ctx context.Context, tx *sql.Tx) (*setupPasses, error) {
	rows := map[history.Key]int64{}
	for row, record := range t.tests {
		if record != nil && core.NameOf(record.ID) == "" {
			rows[record.Key] = int64(row)
		}
	}
	if len(rows) == 0 {
		return &setupPasses{}, nil
	}
	s := &setupPasses{setupOf: make([]int64, len(t.tests)), listed: map[setupInSource]bool{}}
	return s, eachTest(ctx, tx, func(row int64, key history.Key, _ string) { s.setupOf[row] = rows[setupKey(key)] })
}

func (s *setupPasses) read(attempts []byte, source string, revisionOrder int) error {
	if s.setupOf == nil || history.IsOwnSource(source) {
		return nil
	}
	ran, listed := map[int64]bool{}, map[int64]bool{}
	err := unpack(attempts, func(p packed) bool {
		if p.test >= int64(len(s.setupOf)) {
			return false
		}
		if setup := s.setupOf[p.test]; setup == p.test {
			listed[setup], s.listed[setupInSource{setup, source}] = true, true
		} else if setup != 0 && outcomeOfCode[p.code] == core.Passed {
			ran[setup] = true
		}
		return true
	})
	for setup := range ran {
		if !listed[setup] {
			s.found = append(s.found, setupPass{setupInSource{setup, source}, revisionOrder})
		}
	}
	return err
}

func (s *setupPasses) addTo(byRevision [][]byte) {
	for _, pass := range s.found {
		// Another dialect may have no way to list a failed set-up.
		if s.listed[pass.setupInSource] {
			byRevision[pass.revisionOrder] = packed{test: pass.setup, code: codeOf(core.Passed)}.appendTo(byRevision[pass.revisionOrder])
		}
	}
}
