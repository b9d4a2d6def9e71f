package scan

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"strconv"
	"strings"
)

// maxShards only catches a mistyped number.
const maxShards = 10_000

// Shard is one part of a scan that is spread over several jobs.
type Shard struct {
	// Index runs from 1 to Count.
	Index int `json:"index"`
	Count int `json:"count"`
	// Input is a digest of the sources and settings, which all parts must share.
	Input string `json:"input"`
}

// ParseShard reads "i/n".
func ParseShard(text string) (*Shard, error) {
	left, right, _ := strings.Cut(text, "/")
	index, indexErr := strconv.Atoi(strings.TrimSpace(left))
	count, countErr := strconv.Atoi(strings.TrimSpace(right))
	if indexErr != nil || countErr != nil || index < 1 || index > count || count > maxShards {
		return nil, fmt.Errorf("bad shard %q: use i/n, with i from 1 to n and n at most %d", text, maxShards)
	}
	return &Shard{Index: index, Count: count}, nil
}

// Holds reports whether a test belongs to the shard. Only its id decides, so
// a test stays in its shard whatever else changes. A nil shard holds every test.
func (s *Shard) Holds(id string) bool {
	if s == nil {
		return true
	}
	sum := sha256.Sum256([]byte(id))
	return binary.BigEndian.Uint64(sum[:])%uint64(s.Count) == uint64(s.Index-1)
}
