package eval

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"neuroflake/features"
)

// Classification scores a choice among classes, pooled over the folds.
type Classification struct {
	// MacroF1 is the mean F1 of the classes that occur among the labels.
	MacroF1  float64      `json:"macro_f1"`
	Interval *Interval    `json:"interval,omitempty"`
	Tests    int          `json:"tests"`
	Classes  []ClassScore `json:"classes"`
	// Confusion has a row for each label and a column for each prediction, in the order of Classes.
	Confusion [][]float64 `json:"confusion"`
	// GateGiven says that flaky-or-not was taken from the label.
	GateGiven bool `json:"gate_given,omitempty"`
}

// ClassScore holds the figures of one class.
type ClassScore struct {
	Class     features.Class `json:"class"`
	Precision float64        `json:"precision"`
	Recall    float64        `json:"recall"`
	F1        float64        `json:"f1"`
	Support   int            `json:"support"`
	Interval  *Interval      `json:"f1_interval,omitempty"`
}

// confusion is a square table of weights, stored by rows.
type confusion struct {
	size  int
	cells []float64
}

func newConfusion(size int) confusion { return confusion{size, make([]float64, size*size)} }

func (c confusion) row(label int) []float64 { return c.cells[label*c.size : (label+1)*c.size] }

func (c confusion) totals(class int) (right, labelled, predicted float64) {
	for label := range c.size {
		predicted += c.row(label)[class]
	}
	return c.row(class)[class], floats.Sum(c.row(class)), predicted
}

// f1 is NaN for a class that no test is labelled with.
func (c confusion) f1(class int) float64 {
	right, labelled, predicted := c.totals(class)
	if labelled == 0 {
		return math.NaN()
	}
	return 2 * right / (labelled + predicted)
}

func (c confusion) macroF1() float64 {
	var sum, classes float64
	for class := range c.size {
		if f1 := c.f1(class); !math.IsNaN(f1) {
			sum, classes = sum+f1, classes+1
		}
	}
	return sum / classes
}

func classify(rows []Prediction, classes []features.Class, predicted func(Prediction) features.Class) *Classification {
	units, n := resamplingUnits(rows)
	all, byUnit := newConfusion(len(classes)), make([]confusion, n)
	for i := range byUnit {
		byUnit[i] = newConfusion(len(classes))
	}
	support := make([]int, len(classes))
	for i, p := range rows {
		label, guess := slices.Index(classes, p.Label), slices.Index(classes, predicted(p))
		all.row(label)[guess] += p.Weight
		byUnit[units[i]].row(label)[guess] += p.Weight
		support[label]++
	}
	interval := func(measure func(confusion) float64) *Interval {
		return bootstrap(n, func(draws []float64) float64 {
			drawn := newConfusion(len(classes))
			for unit, times := range draws {
				floats.AddScaled(drawn.cells, times, byUnit[unit].cells)
			}
			return measure(drawn)
		})
	}
	result := &Classification{MacroF1: all.macroF1(), Interval: interval(confusion.macroF1), Tests: len(rows)}
	for i, class := range classes {
		right, labelled, guessed := all.totals(i)
		result.Confusion = append(result.Confusion, all.row(i))
		result.Classes = append(result.Classes, ClassScore{
			Class: class, Precision: ratio(right, guessed), Recall: ratio(right, labelled), F1: ratio(2*right, labelled+guessed),
			Support: support[i], Interval: interval(func(c confusion) float64 { return c.f1(i) }),
		})
	}
	return result
}

func ratio(part, whole float64) float64 {
	if whole == 0 {
		return 0
	}
	return part / whole
}
