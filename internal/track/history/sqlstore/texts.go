package sqlstore

import (
	"crypto/sha256"
	"maps"
	"slices"
)

// A signature or a trace is stored once, and its id is the start of its hash.
const (
	textIDBytes = 8
	noText      = "\x00\x00\x00\x00\x00\x00\x00\x00"
)

// texts maps ids to their texts.
type texts map[string]string

// add returns the id of a text.
func (known texts) add(text string) string {
	if text == "" {
		return noText
	}
	text = storable(text)
	hash := sha256.Sum256([]byte(text))
	id := string(hash[:textIDBytes])
	known[id] = text
	return id
}

// storeTexts inserts those that the database lacks, and empties fresh.
func (t *Tx) storeTexts(fresh texts) error {
	defer clear(fresh)
	var id []byte
	err := t.eachMatch(`SELECT id FROM nf_texts WHERE id IN`, slices.Collect(maps.Keys(fresh)), []any{&id}, func() error {
		delete(fresh, string(id))
		return nil
	})
	if err != nil {
		return err
	}
	rows := &insertion{table: "nf_texts", columns: "id content"}
	for id, text := range fresh {
		rows.add([]byte(id), text)
	}
	return t.insert(rows)
}

// resolve replaces ids by their texts, and fetches those that known lacks.
func (t *Tx) resolve(known texts, ids []*string) error {
	var missing []string
	for _, id := range ids {
		if _, found := known[*id]; !found && *id != noText {
			known[*id], missing = "", append(missing, *id)
		}
	}
	var id []byte
	var text string
	err := t.eachMatch(`SELECT id, content FROM nf_texts WHERE id IN`, missing, []any{&id, &text}, func() error {
		known[string(id)] = text
		return nil
	})
	for _, id := range ids {
		*id = known[*id]
	}
	return err
}
