package main

import (
	"reflect"
	"testing"

	"neuroflake/features"
)

func TestAFlakyTestIsRankedWithinItsSnapshot(t *testing.T) {
	of := func(name, snapshot string, class features.Class) row {
		return row{sample: sample{Class: class, Snapshot: snapshot}, repository: repository{name: name}}
	}
	rows := []row{
		of("a", "1", features.Flaky), of("a", "1", features.NonFlaky), of("a", "1", features.NonFlaky),
		of("a", "2", features.Flaky), of("a", "2", features.NonFlaky),
		of("b", "3", features.Flaky), of("b", "3", features.NonFlaky),
	}
	got := standingsOf(rows, []float64{2, 1, 2, 5, 9, 1, 0}, func(*row) bool { return true })
	if want := (standings{{0.75, 0}, {1}}); !reflect.DeepEqual(got, want) || got.auc([]int{0, 1, 1}) != 2.75/4 {
		t.Errorf("got %v, want %v", got, want)
	}
}
