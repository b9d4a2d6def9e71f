package sqlstore

import (
	"database/sql"
	"fmt"
	"hash/crc32"
	"slices"
	"strconv"
	"strings"

	"neuroflake/internal/core"
	"neuroflake/internal/track/history"
)

// name is a row of nf_tests.
type name struct {
	id   int64
	key  history.Key
	file string
}

// bucketOf hashes the class or file of an id. Tests are indexed by it, since a report's tests then cost one look-up.
func bucketOf(id string) int64 { return int64(crc32.ChecksumIEEE([]byte(core.ContainerOf(id)))) }

// eachName reads each column as one long text, since the driver's cost for each column of each row would dominate.
func (t *Tx) eachName(where string, visit func(name)) error {
	var joined [6]sql.NullString
	return t.EachRow(`SELECT string_agg(CAST(id AS text), $1), string_agg(name, $1), string_agg(test_case, $1), string_agg(variant, $1), string_agg(module, $1), string_agg(file, $1)
		FROM nf_tests WHERE `+where, []any{&joined[0], &joined[1], &joined[2], &joined[3], &joined[4], &joined[5]}, func() error {
		for joined[0].String != "" {
			var row [len(joined)]string
			for i := range row {
				row[i], joined[i].String, _ = strings.Cut(joined[i].String, fieldSeparator)
			}
			id, err := strconv.ParseInt(row[0], 10, 64)
			if err != nil {
				return ErrDamaged
			}
			visit(name{id, history.Key{ID: row[1], Case: row[2], Variant: row[3], Module: row[4]}, row[5]})
		}
		return nil
	}, fieldSeparator)
}

// eachNameWith visits the tests whose id or bucket is one of some numbers.
func (t *Tx) eachNameWith(column string, numbers []int64, visit func(name)) error {
	for chunk := range slices.Chunk(numbers, numbersAtOnce) {
		if err := t.eachName(column+" IN "+list(chunk), visit); err != nil {
			return err
		}
	}
	return nil
}

// names returns the tests that a filter selects, by their numbers.
func (t *Tx) names(filter history.Filter) (map[int64]*name, error) {
	selected, wanted := map[int64]*name{}, make(map[string]bool, len(filter.IDs))
	keep := func(n name) {
		if (filter.IDs == nil || wanted[n.key.ID]) && (filter.Keep == nil || filter.Keep(n.key)) {
			selected[n.id] = new(n)
		}
	}
	if filter.IDs != nil {
		buckets := make([]int64, len(filter.IDs))
		for i, id := range filter.IDs {
			id = storable(id)
			wanted[id], buckets[i] = true, bucketOf(id)
		}
		slices.Sort(buckets)
		return selected, t.eachNameWith("bucket", slices.Compact(buckets), keep)
	}
	last, err := t.lastID("nf_tests")
	for first := int64(0); first <= last && err == nil; first += numbersAtOnce {
		err = t.eachName(fmt.Sprintf("id >= %d AND id < %d", first, first+numbersAtOnce), keep)
	}
	return selected, err
}
