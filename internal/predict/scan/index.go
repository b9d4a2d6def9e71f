package scan

import (
	"slices"

	"neuroflake/features"
)

// index numbers the tests of several unrelated programs in a row.
type index struct {
	parts []*features.Index
	// starts has the number of each part's first test.
	starts []int
	length int
}

func (x *index) add(part *features.Index) {
	if part.Len() > 0 {
		x.parts, x.starts, x.length = append(x.parts, part), append(x.starts, x.length), x.length+part.Len()
	}
}

func (x *index) locate(position int) (*features.Index, int) {
	next, _ := slices.BinarySearch(x.starts, position+1)
	return x.parts[next-1], position - x.starts[next-1]
}

func (x *index) entry(position int) features.Entry {
	part, i := x.locate(position)
	return part.Entry(i)
}

func (x *index) test(position int) *features.Test {
	part, i := x.locate(position)
	return part.Test(i)
}
