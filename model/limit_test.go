package model

import (
	"testing"

	"neuroflake/features"
)

func TestALimitedRiskKeepsItsOrder(t *testing.T) {
	t.Parallel()
	d, inClass := &definiteRisks{Without: 0.2}, &features.Test{Context: features.ClassContext}
	last := 0.0
	for risk := 0.01; risk < 1; risk += 0.01 {
		got := d.limited(risk, inClass)
		if got <= last || got >= d.Without || got > risk+1e-12 || risk < 0.1 && got != risk {
			t.Fatalf("%g became %g, after %g", risk, got, last)
		}
		last = got
	}
	if got := d.limited(0.5, &features.Test{Context: features.MethodContext}); got != 0.5 {
		t.Errorf("a bare method got %g", got)
	}
}

func TestScoresAreLimitedOnlyWhereTheLabelsSaySo(t *testing.T) {
	t.Parallel()
	c := &calibration{Slope: 1, Ceiling: 1} // A score of 0 is a risk of a half.
	for _, want := range []struct {
		context       features.Context
		flaky, others float64
		limited       bool
	}{
		{features.ProjectContext, 10, 190, true},
		{features.ProjectContext, 60, 140, false},
		{features.ProjectContext, 1, 19, false},
		{features.MethodContext, 10, 190, false},
	} {
		test := &features.Test{Context: want.context}
		held := []heldOut{
			{row: &row{Example: &Example{Test: test, Label: features.Flaky}, stands: want.flaky}},
			{row: &row{Example: &Example{Test: test, Label: features.NonFlaky}, stands: want.others}},
		}
		if got := c.fitDefinite(held, 0.2, false).Without == 0.2; got != want.limited {
			t.Errorf("%+v: got %v", want, got)
		}
	}
}
