package sqlstore

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"neuroflake/internal/core"
	"neuroflake/internal/track/history"
)

// places marks some tests of a block.
type places [blockSize]bool

var everyPlace = (*places)(slices.Repeat([]bool{true}, blockSize))

// selection marks tests, by block.
type selection map[int64]*places

func selectionOf(tests iter.Seq[int64]) selection {
	s := selection{}
	for test := range tests {
		s.add(test)
	}
	return s
}

func (s selection) add(test int64) {
	if s[test/blockSize] == nil {
		s[test/blockSize] = new(places)
	}
	s[test/blockSize][test%blockSize] = true
}

func (s selection) has(test int64) bool {
	return s[test/blockSize] != nil && s[test/blockSize][test%blockSize]
}

func (s selection) blocks() []int64 { return slices.Sorted(maps.Keys(s)) }

func (t *Tx) allTests() (selection, error) {
	last, err := t.lastID("nf_tests")
	s := selection{}
	for block := range last/blockSize + 1 {
		s[block] = everyPlace
	}
	return s, err
}

// row is a row of nf_results or nf_outlines.
type row struct {
	batch  *batch
	packed []byte
}

// rows returns some blocks' rows in the catalog's batches, by block, in the order of their revisions.
func (t *Tx) rows(c *catalog, table string, blocks []int64) (map[int64][]row, error) {
	found := map[int64][]row{}
	var block, batch int64
	var packed []byte
	err := t.EachRow(`SELECT x.block, x.batch, x.packed`+c.from(table)+` AND x.block IN `+list(blocks), []any{&block, &batch, &packed}, func() error {
		if c.batches[batch] == nil {
			return ErrDamaged
		}
		found[block] = append(found[block], row{c.batches[batch], packed})
		return nil
	}, c.args...)
	for _, rows := range found {
		slices.SortFunc(rows, func(a, b row) int { return a.batch.compare(b.batch) })
	}
	return found, err
}

// detail says how much of a record is needed.
type detail int

const (
	full detail = iota
	// brief is as history.Filter describes it, and reads outlines alone.
	brief
	// ranking is brief, with the texts of signatures only where a status may depend on them.
	ranking
)

// sweep builds the records of some tests, a few blocks at a time, so that its memory does not grow with their number.
// A block is reused after its visit, but its records' tallies and verdicts are not.
func (t *Tx) sweep(c *catalog, tests selection, detail detail, visit func(*block)) error {
	const rowsAtOnce = 1000 // A judgement, between round trips and memory.
	table, signatures := "nf_results", texts{}
	if detail != full {
		table = "nf_outlines"
	}
	var blocks []*block
	for numbers := range slices.Chunk(tests.blocks(), max(1, rowsAtOnce/max(1, len(c.revisions)))) {
		rows, err := t.rows(c, table, numbers)
		if err != nil {
			return err
		}
		verdicts, err := t.verdicts(c, numbers)
		if err != nil {
			return err
		}
		var ids []*string
		for i, number := range numbers {
			if i == len(blocks) {
				blocks = append(blocks, &block{})
			}
			b := blocks[i]
			*b = block{number: number, wanted: tests[number], detail: detail, stretches: b.stretches[:0]}
			if err := b.build(rows[number], verdicts); err != nil {
				return err
			}
			ids = b.appendSignatures(ids)
		}
		if err := t.resolve(signatures, ids); err != nil {
			return err
		}
		for _, b := range blocks[:len(numbers)] {
			visit(b)
		}
	}
	return nil
}

// verdictRow receives verdictColumns.
type verdictRow struct {
	test, batch, report                    int64
	verdict, causes, signatures, reproduce string
}

const verdictColumns = "x.test, x.batch, x.report, x.verdict, x.causes, x.signatures, x.reproduce"

func (r *verdictRow) columns() []any {
	return []any{&r.test, &r.batch, &r.report, &r.verdict, &r.causes, &r.signatures, &r.reproduce}
}

func (r *verdictRow) value() history.Verdict {
	v := VerdictOf(r.verdict, r.causes, r.signatures)
	v.Reproduce = r.reproduce
	return v
}

// VerdictOf reads a stored verdict, whose lists have one item a line.
func VerdictOf(verdict, causes, signatures string) history.Verdict {
	v := history.Verdict{Verdict: core.Verdict(verdict)}
	if signatures != "" {
		v.Signatures = strings.Split(signatures, "\n")
	}
	for _, cause := range strings.Fields(causes) {
		v.Causes = append(v.Causes, core.Cause(cause))
	}
	return v
}

// verdicts returns those of the tests of some blocks, which are sorted, and of any between them.
func (t *Tx) verdicts(c *catalog, blocks []int64) (map[int64][]history.Verdict, error) {
	found := map[int64][]history.Verdict{}
	var r verdictRow
	between := fmt.Sprintf(" AND x.test >= %d AND x.test < %d", blocks[0]*blockSize, (blocks[len(blocks)-1]+1)*blockSize)
	err := t.EachRow(`SELECT `+verdictColumns+c.from("nf_verdicts")+between+
		` ORDER BY (SELECT recorded FROM nf_reports WHERE id = x.report), x.report`, r.columns(), func() error {
		batch := c.batches[r.batch]
		if batch == nil {
			return ErrDamaged
		}
		v := r.value()
		v.Source, v.Revision = batch.source, batch.revision
		found[r.test] = append(found[r.test], v)
		return nil
	}, c.args...)
	for _, verdicts := range found {
		slices.SortStableFunc(verdicts, func(a, b history.Verdict) int { return a.Revision.Order - b.Revision.Order })
	}
	return found, err
}
