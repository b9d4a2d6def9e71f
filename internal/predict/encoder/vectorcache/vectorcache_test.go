package vectorcache

import (
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"neuroflake/internal/base/atomicfile"
)

func TestVersion1Opens(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	const name = "00000000000000000000000000000000000000000000000000000000000000"
	if err := atomicfile.WriteBytes(filepath.Join(dir, "v1", "ab", name), []byte("\x00\x00\x80\x3f\x00\x00\x20\xc0\x12\xd6\x41\x72")); err != nil {
		t.Fatal(err)
	}
	if got, _ := (Cache{dir}).Get(Key{0xab}); !slices.Equal(got, []float32{1, -2.5}) {
		t.Errorf("read %v", got)
	}
}

func TestDamagedEntriesAreAbsent(t *testing.T) {
	t.Parallel()
	cache, key := Cache{t.TempDir()}, Key{1}
	if err := cache.Put(key, []float32{1, 2}); err != nil {
		t.Fatal(err)
	}
	whole, _ := os.ReadFile(cache.path(key))
	plant := func(key Key, content []byte) {
		if err := atomicfile.WriteBytes(cache.path(key), content); err != nil {
			t.Fatal(err)
		}
		if got, ok := cache.Get(key); ok {
			t.Errorf("%x was read as %v", content, got)
		}
	}
	plant(Key{2}, whole)
	for i := range whole {
		flipped := slices.Clone(whole)
		flipped[i] ^= 1
		plant(key, flipped)
		plant(key, whole[:i])
	}
}

func TestReadersNeverMissAStoredVector(t *testing.T) {
	t.Parallel()
	cache, want := Cache{t.TempDir()}, slices.Repeat([]float32{0.25}, 1536)
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			for i := range 20 {
				key := Key{byte(i % 3)}
				err := cache.Put(key, want)
				if got, _ := cache.Get(key); err != nil || !slices.Equal(got, want) {
					t.Errorf("read %d values, error %v", len(got), err)
				}
			}
		})
	}
	group.Wait()
	if vectors, bytes := cache.Size(); vectors != 3 || bytes != 3*(1536*4+4) {
		t.Errorf("%d vectors in %d bytes", vectors, bytes)
	}
}
