package sqlstore

import (
	"cmp"
	"hash/maphash"
	"maps"

	"neuroflake/internal/core"
	"neuroflake/internal/track/history"
)

// numbering gives tests their numbers in one transaction. It knows keys and files by 64-bit hashes,
// since a million keys would take ten times the memory.
type numbering struct {
	seed    maphash.Seed
	last    int64
	known   map[uint64]numbered
	buckets map[int64]bool
	added   []name
	// moved has the new files of tests that were known.
	moved map[int64]string
}

type numbered struct {
	id   int64
	file uint64
}

func (t *Tx) newNumbering() (*numbering, error) {
	last, err := t.lastID("nf_tests")
	return &numbering{seed: maphash.MakeSeed(), last: last, known: map[uint64]numbered{}, buckets: map[int64]bool{}, moved: map[int64]string{}}, err
}

// expect reads the stored tests of the reports' classes. It must come before their numbers are asked for.
func (n *numbering) expect(t *Tx, reports []*history.Report) error {
	var missing []int64
	for _, report := range reports {
		var last string
		for i := range report.Results {
			id := report.Results[i].Key.ID
			if i > 0 && core.ContainerOf(id) == last {
				continue
			}
			last = core.ContainerOf(id)
			if bucket := bucketOf(storable(id)); !n.buckets[bucket] {
				n.buckets[bucket], missing = true, append(missing, bucket)
			}
		}
	}
	return t.eachNameWith("bucket", missing, func(stored name) {
		n.known[maphash.Comparable(n.seed, stored.key)] = numbered{stored.id, maphash.String(n.seed, stored.file)}
	})
}

func storableKey(key history.Key) history.Key {
	return history.Key{ID: storable(key.ID), Case: storable(key.Case), Variant: storable(key.Variant), Module: storable(key.Module)}
}

// number takes an empty file for unknown.
func (n *numbering) number(key history.Key, file string) int64 {
	key, file = storableKey(key), storable(file)
	hash, fileHash := maphash.Comparable(n.seed, key), maphash.String(n.seed, file)
	test, found := n.known[hash]
	switch {
	case !found:
		n.last++
		test.id = n.last
		n.added = append(n.added, name{test.id, key, file})
	case file != "" && test.file != fileHash:
		n.moved[test.id] = file
	default:
		return test.id
	}
	n.known[hash] = numbered{test.id, fileHash}
	return test.id
}

func (n *numbering) flush(t *Tx) error {
	defer clear(n.moved)
	if err := t.insertNames(n.added); err != nil {
		return err
	}
	n.added = n.added[:0]
	return t.editNames(selectionOf(maps.Keys(n.moved)), func(stored *name) bool {
		stored.file = cmp.Or(n.moved[stored.id], stored.file)
		return true
	})
}
