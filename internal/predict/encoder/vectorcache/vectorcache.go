// Package vectorcache keeps vectors on disk under the hash of what they were computed from.
//
// Each vector is a file of its own, renamed into place when whole. So processes share
// a cache without locks, a kill loses only what was being computed, and any file may be deleted.
package vectorcache

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"hash/crc32"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strings"

	"neuroflake/internal/base/atomicfile"
	"neuroflake/internal/base/cachelimit"
)

// formatDir keeps formats apart, so that releases can share a folder.
// In version 1 a file is little-endian float32 values, then the CRC-32 of the key and those bytes.
const formatDir = "v1"

const valueBytes, checkBytes = 4, 4

// Key is the hash of everything that determines a vector.
type Key [sha256.Size]byte

// Cache is a folder of vectors. It is created by the first Put.
type Cache struct{ Dir string }

func (c Cache) path(key Key) string {
	name := hex.EncodeToString(key[:])
	return filepath.Join(c.Dir, formatDir, name[:2], name[2:])
}

func check(key Key, values []byte) uint32 {
	return crc32.Update(crc32.ChecksumIEEE(key[:]), crc32.IEEETable, values)
}

// Get returns the vector stored under key. A damaged entry counts as absent.
func (c Cache) Get(key Key) ([]float32, bool) {
	data, err := os.ReadFile(c.path(key))
	size := len(data) - checkBytes
	if err != nil || size <= 0 || check(key, data[:size]) != binary.LittleEndian.Uint32(data[size:]) {
		return nil, false
	}
	cachelimit.Touch(c.path(key))
	vector := make([]float32, size/valueBytes)
	for i := range vector {
		vector[i] = math.Float32frombits(binary.LittleEndian.Uint32(data[i*valueBytes:]))
	}
	return vector, true
}

// Put stores a vector under key.
func (c Cache) Put(key Key, vector []float32) error {
	data, err := binary.Append(nil, binary.LittleEndian, vector)
	if err != nil {
		return err
	}
	return atomicfile.WriteBytes(c.path(key), binary.LittleEndian.AppendUint32(data, check(key, data)))
}

// Trim deletes the vectors that were used least lately, until the rest fit in so many bytes.
func (c Cache) Trim(limit int64) { cachelimit.Trim(filepath.Join(c.Dir, formatDir), "*/*", limit, 0) }

// Size counts the vectors and their bytes, leaving out what cannot be read.
func (c Cache) Size() (vectors int, bytes int64) {
	_ = filepath.WalkDir(filepath.Join(c.Dir, formatDir), func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && !strings.HasPrefix(entry.Name(), ".") {
			if info, err := entry.Info(); err == nil {
				vectors, bytes = vectors+1, bytes+info.Size()
			}
		}
		return nil
	})
	return vectors, bytes
}
