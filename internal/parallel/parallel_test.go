package parallel

import "testing"

func TestForVisitsEachIndexOnce(t *testing.T) {
	for _, n := range []int{0, 1, 1000} {
		visits := make([]int, n)
		For(n, func(i int) { visits[i]++ })
		for i, count := range visits {
			if count != 1 {
				t.Fatalf("n=%d: index %d visited %d times", n, i, count)
			}
		}
	}
}
