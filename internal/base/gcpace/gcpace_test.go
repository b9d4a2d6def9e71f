package gcpace

import "testing"

func TestLargerHeapsGetLessRoom(t *testing.T) {
	t.Parallel()
	for live, want := range map[uint64]int{0: 800, 32 << 20: 200, 128 << 20: 50, 4 << 30: 15} {
		if got := percentFor(live); got != want {
			t.Errorf("%d live bytes give %d%%, want %d%%", live, got, want)
		}
	}
}
