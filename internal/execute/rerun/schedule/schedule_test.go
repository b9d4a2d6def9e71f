package schedule

import (
	"slices"
	"testing"
)

// drain passes every run, and counts each test's share of a number of runs.
func drain(s *Scheduler, runs int, startUp map[string]float64) []int {
	counts := make([]int, len(s.items))
	for range runs {
		next, found := s.Next()
		if !found {
			break
		}
		it := s.items[next]
		counts[next]++
		s.Record(next, true, it.Seconds, max(startUp[it.Module], 1))
	}
	return counts
}

func TestRunsFollowRiskAndCost(t *testing.T) {
	tests := []Test{
		{Risk: 0.1, Class: "plain"},
		{Risk: 0.4, Class: "risky"},
		{Risk: 0.1, Class: "slow", Seconds: 4},
		{Risk: 0.1, Class: "plain", Module: "slow to start"},
	}
	counts := drain(New(tests, 1000, 5), 100, map[string]float64{"slow to start": 5})
	if counts[1] < 2*counts[0] || counts[0] < 2*counts[2] || counts[0] < 2*counts[3] || slices.Min(counts) == 0 {
		t.Errorf("runs %v: want most for the risky test, and few for the two costly ones", counts)
	}
}

func TestAFlakeRaisesItsSiblings(t *testing.T) {
	s := New([]Test{{Risk: 0.2, Class: "other"}, {Risk: 0.1, Class: "A"}, {Risk: 0.1, Class: "A"}}, 25, 5)
	s.Record(1, true, 0, 1)
	s.Record(1, false, 0, 1)
	if next, _ := s.Next(); next != 2 {
		t.Errorf("next is %v, want the flake's sibling", next)
	}
	if counts := drain(s, 1000, nil); !slices.Equal(counts, []int{25, 0, 25}) {
		t.Errorf("runs %v: want none more for the flake, and the limit for the others", counts)
	}
}

func TestAFailingTestIsSettledFirst(t *testing.T) {
	s := New([]Test{{Risk: 0.1, Class: "A"}, {Risk: 0.1, Class: "B"}}, 25, 3)
	s.Record(1, false, 0, 1)
	for range 2 {
		if next, _ := s.Next(); next != 1 {
			t.Fatalf("next is %v, want the failing test", next)
		}
		s.Record(1, false, 0, 1)
	}
	if counts := drain(s, 1000, nil); counts[1] != 0 {
		t.Errorf("a broken test got %d more runs", counts[1])
	}
}
