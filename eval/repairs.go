package eval

import "neuroflake/features"

// Repairs compares repaired tests with their flaky selves, which have the same project and name.
type Repairs struct {
	Pairs int `json:"pairs"`
	// Lower, Equal and Higher count the pairs by the repaired test's risk.
	Lower  int `json:"lower"`
	Equal  int `json:"equal"`
	Higher int `json:"higher"`
	// LowerShare is Lower over Pairs, so an unchanged risk counts as a miss.
	LowerShare float64   `json:"lower_share"`
	Interval   *Interval `json:"interval,omitempty"`
}

func repairFigures(predictions []Prediction) *Repairs {
	type test struct {
		project, name string
		outer         int
	}
	flaky := map[test][]float64{}
	for _, p := range keep(predictions, isFlaky) {
		key := test{p.Project, p.Name, p.Outer}
		flaky[key] = append(flaky[key], p.Risk)
	}
	result := &Repairs{}
	var paired []Prediction
	var lower []float64
	for _, p := range predictions {
		key := test{p.Project, p.Name, p.Outer}
		if p.Origin != features.Repaired || p.Name == "" || len(flaky[key]) == 0 {
			continue
		}
		// A test that was repaired twice pairs in the order of its rows.
		before := flaky[key][0]
		flaky[key] = flaky[key][1:]
		switch {
		case p.Risk < before:
			result.Lower++
		case p.Risk > before:
			result.Higher++
		default:
			result.Equal++
		}
		paired, lower = append(paired, p), append(lower, indicator(p.Risk < before))
	}
	if result.Pairs = len(paired); result.Pairs == 0 {
		return nil
	}
	result.LowerShare, result.Interval = float64(result.Lower)/float64(result.Pairs), shareInterval(paired, lower)
	return result
}
