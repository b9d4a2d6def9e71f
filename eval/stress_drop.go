package eval

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"neuroflake/features"
)

// Drop compares the F1 of one protocol before and after a perturbation.
// Drops are in percentage points, and negative where F1 rose.
type Drop struct {
	OriginalMacroF1 float64 `json:"original_macro_f1"`
	MacroF1         float64 `json:"macro_f1"`
	DropPP          float64 `json:"drop_pp"`
	// Interval is that of DropPP. Each resample scores the same projects before and after.
	Interval *Interval   `json:"interval,omitempty"`
	Classes  []ClassDrop `json:"classes"`
}

// ClassDrop is the drop of one class that occurs among the labels.
type ClassDrop struct {
	Class      features.Class `json:"class"`
	OriginalF1 float64        `json:"original_f1"`
	F1         float64        `json:"f1"`
	DropPP     float64        `json:"drop_pp"`
}

// shift is a row with what one protocol predicts for it, before and after a perturbation.
type shift struct {
	row           Prediction
	before, after features.Class
}

func predictionsOf(shifts []shift) []Prediction {
	rows := make([]Prediction, len(shifts))
	for i, s := range shifts {
		rows[i] = s.row
	}
	return rows
}

// confusionPair holds the tables before and after a perturbation.
type confusionPair struct{ before, after confusion }

func newConfusionPair(size int) confusionPair {
	return confusionPair{newConfusion(size), newConfusion(size)}
}

func (c confusionPair) dropPP() float64 { return 100 * (c.before.macroF1() - c.after.macroF1()) }

func measureDrop(shifts []shift, classes []features.Class) *Drop {
	if len(shifts) == 0 {
		return nil
	}
	units, n := resamplingUnits(predictionsOf(shifts))
	byUnit := make([]confusionPair, n)
	for i := range byUnit {
		byUnit[i] = newConfusionPair(len(classes))
	}
	for i, s := range shifts {
		label := slices.Index(classes, s.row.Label)
		byUnit[units[i]].before.row(label)[slices.Index(classes, s.before)] += s.row.Weight
		byUnit[units[i]].after.row(label)[slices.Index(classes, s.after)] += s.row.Weight
	}
	pool := func(draws []float64) confusionPair {
		pooled := newConfusionPair(len(classes))
		for unit, times := range draws {
			floats.AddScaled(pooled.before.cells, times, byUnit[unit].before.cells)
			floats.AddScaled(pooled.after.cells, times, byUnit[unit].after.cells)
		}
		return pooled
	}
	all := pool(slices.Repeat([]float64{1}, n))
	drop := &Drop{OriginalMacroF1: all.before.macroF1(), MacroF1: all.after.macroF1(), DropPP: all.dropPP(),
		Interval: bootstrap(n, func(draws []float64) float64 { return pool(draws).dropPP() })}
	for i, class := range classes {
		if _, labelled, _ := all.before.totals(i); labelled > 0 {
			before, after := all.before.f1(i), all.after.f1(i)
			drop.Classes = append(drop.Classes, ClassDrop{class, before, after, 100 * (before - after)})
		}
	}
	return drop
}
