package sqlstore

import (
	"bytes"
	"cmp"
	"hash/crc32"
	"slices"
	"strconv"
	"strings"

	"neuroflake/internal/core"
	"neuroflake/internal/track/history"
)

// name is a test with its number.
type name struct {
	id   int64
	key  history.Key
	file string
}

// bucketOf hashes the class or file of an id. Tests are indexed by it, since a report's tests then cost one look-up.
func bucketOf(id string) int64 { return int64(crc32.ChecksumIEEE([]byte(core.ContainerOf(id)))) }

// A row of nf_tests lists tests of one bucket and block, and has the number of the last. The driver's cost for a row for each test
// would be half of an ingestion's. The list is one text, in which fieldSeparator ends each test's number, id, case, variant, module and file.
// A CRC-32 ends the row.

// eachNameWith visits the tests whose block or bucket is one of some numbers.
func (t *Tx) eachNameWith(column string, numbers []int64, visit func(name)) error {
	var packed []byte
	for chunk := range slices.Chunk(numbers, numbersAtOnce) {
		err := t.EachRow(`SELECT packed FROM nf_tests WHERE `+column+` IN `+list(chunk), []any{&packed}, func() error {
			row := unseal(packed)
			for text := string(row.rest); text != ""; {
				var fields [6]string
				var isEnded bool
				for i := range fields {
					fields[i], text, isEnded = strings.Cut(text, fieldSeparator)
				}
				id, err := strconv.ParseInt(fields[0], 10, 64)
				if err != nil || !isEnded {
					return ErrDamaged
				}
				visit(name{id, history.Key{ID: fields[1], Case: fields[2], Variant: fields[3], Module: fields[4]}, fields[5]})
			}
			return row.err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// insertNames takes names in the order of their numbers.
func (t *Tx) insertNames(names []name) error {
	rows := &insertion{table: "nf_tests", columns: "id block bucket packed"}
	var text []byte
	for i, n := range names {
		text = append(strconv.AppendInt(text, n.id, 10), fieldSeparator...)
		for _, field := range [...]string{n.key.ID, n.key.Case, n.key.Variant, n.key.Module, n.file} {
			text = append(append(text, field...), fieldSeparator...)
		}
		if i+1 == len(names) || names[i+1].id/blockSize != n.id/blockSize || core.ContainerOf(names[i+1].key.ID) != core.ContainerOf(n.key.ID) {
			rows.add(n.id, n.id/blockSize, bucketOf(n.key.ID), bytes.Clone(seal(text)))
			text = text[:0]
		}
	}
	return t.insert(rows)
}

// editNames rewrites the names in the blocks of some tests. edit may change a file, and reports whether to keep the test.
func (t *Tx) editNames(tests selection, edit func(*name) bool) error {
	const blocksAtOnce = 100
	for blocks := range slices.Chunk(tests.blocks(), blocksAtOnce) {
		var kept []name
		err := t.eachNameWith("block", blocks, func(n name) {
			if edit(&n) {
				kept = append(kept, n)
			}
		})
		if err == nil {
			err = t.Exec(`DELETE FROM nf_tests WHERE block IN ` + list(blocks))
		}
		if err == nil {
			slices.SortFunc(kept, func(a, b name) int { return cmp.Compare(a.id, b.id) })
			err = t.insertNames(kept)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// eachName visits every test.
func (t *Tx) eachName(visit func(name)) error {
	all, err := t.allTests()
	if err != nil {
		return err
	}
	return t.eachNameWith("block", all.blocks(), visit)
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
	return selected, t.eachName(keep)
}
