package orders

import (
	"testing"
	"time"
)

// Flaky: a busy machine needs longer than the sleep.
func TestPacksInTheBackground(t *testing.T) {
	var packer Packer
	packer.Pack("tea")
	time.Sleep(15 * time.Millisecond)
	if got := packer.Packed(); got != 1 {
		t.Errorf("%d orders are packed, want 1", got)
	}
}

// Flaky: a busy machine needs longer than the timer.
func TestSealsQuickly(t *testing.T) {
	var packer Packer
	select {
	case <-packer.Pack("tea"):
	case <-time.After(15 * time.Millisecond):
		t.Fatal("the order was not sealed")
	}
}

func TestCountsSealedOrders(t *testing.T) {
	var packer Packer
	select {
	case <-packer.Pack("tea"):
	case <-time.After(time.Minute):
		t.Fatal("the order was not sealed")
	}
	if got := packer.Packed(); got != 1 {
		t.Errorf("%d orders are packed, want 1", got)
	}
}
