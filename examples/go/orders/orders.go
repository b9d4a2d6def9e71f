// Package orders packs orders in the background.
package orders

import (
	"crypto/sha256"
	"sync/atomic"
)

// Packer packs each order on a goroutine of its own.
type Packer struct{ packed atomic.Int64 }

// Pack starts work on an order, and returns a channel that gives its seal.
func (p *Packer) Pack(order string) <-chan [32]byte {
	sealed := make(chan [32]byte, 1)
	go func() {
		seal := sha256.Sum256([]byte(order))
		for range 20000 {
			seal = sha256.Sum256(seal[:])
		}
		p.packed.Add(1)
		sealed <- seal
	}()
	return sealed
}

// Packed returns how many orders are done.
func (p *Packer) Packed() int64 { return p.packed.Load() }
