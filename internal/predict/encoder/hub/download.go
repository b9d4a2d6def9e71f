package hub

import (
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

const (
	// maxFileBytes is over ten times the size of the known models' weights.
	maxFileBytes = 8 << 30
	lockPoll     = 200 * time.Millisecond
)

// remoteFile is a file as the hub describes it. Its checksum is the SHA-256
// of a large file, and Git's object id of a small one.
type remoteFile struct {
	name, address, commit, checksum string
	size                            int64
}

func (f remoteFile) verify(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	hash := sha256.New()
	if len(f.checksum) == sha1Digits {
		hash = sha1.New()
		fmt.Fprintf(hash, "blob %d\x00", f.size)
	}
	if _, err := io.Copy(hash, file); err != nil {
		return err
	}
	if got := hex.EncodeToString(hash.Sum(nil)); got != f.checksum {
		return fmt.Errorf("its checksum is %s, but the hub lists %s", got, f.checksum)
	}
	return nil
}

// download puts a whole, checked file at path. What has arrived so far stays in workDir for the next try or run.
func (c *Client) download(ctx context.Context, file remoteFile, path, workDir string) error {
	if file.verify(path) == nil {
		return nil
	}
	if err := errors.Join(os.MkdirAll(workDir, 0o777), os.MkdirAll(filepath.Dir(path), 0o777)); err != nil {
		return err
	}
	partial := filepath.Join(workDir, file.checksum+".partial")
	lock := flock.New(partial + ".lock")
	if _, err := lock.TryLockContext(ctx, lockPoll); err != nil {
		return err
	}
	defer lock.Close()
	if file.verify(path) == nil {
		return nil // Another process finished it while we waited.
	}
	t := transfer{client: c, file: file, partial: partial}
	err := c.retry(ctx, func() error {
		if err := t.resume(ctx); err != nil {
			return err
		}
		if err := file.verify(partial); err != nil {
			return temporary{error: errors.Join(err, os.Remove(partial))}
		}
		return nil
	})
	if err != nil {
		return err
	}
	return os.Rename(partial, path)
}

// transfer is the state of one file's download across tries.
type transfer struct {
	client         *Client
	file           remoteFile
	partial        string
	size, furthest int64
}

func (t *transfer) resume(ctx context.Context) error {
	out, err := os.OpenFile(t.partial, os.O_CREATE|os.O_WRONLY, 0o666)
	if err != nil {
		return err
	}
	defer out.Close()
	t.size, err = out.Seek(0, io.SeekEnd)
	if err != nil || t.size >= t.file.size {
		return err
	}
	t.furthest = max(t.furthest, t.size)
	err = t.client.exchange(ctx, http.MethodGet, t.file.address, t.size, func(response *http.Response) error {
		if response.StatusCode != http.StatusPartialContent {
			t.size = 0 // The server ignored the range.
		}
		return t.receive(io.LimitReader(response.Body, t.file.size-t.size), out)
	})
	if err != nil {
		return err
	}
	return out.Sync()
}

// receive tells a broken connection, which is worth another try, from a full disk, which is not.
func (t *transfer) receive(body io.Reader, out *os.File) error {
	buffer := make([]byte, 256<<10)
	for t.size < t.file.size {
		count, readErr := body.Read(buffer)
		if _, err := out.WriteAt(buffer[:count], t.size); err != nil {
			return err
		}
		t.size += int64(count)
		if t.client.Progress != nil {
			t.client.Progress(t.file.name, t.size, t.file.size)
		}
		if readErr != nil && t.size < t.file.size {
			return temporary{error: fmt.Errorf("stopped at byte %d of %d: %w", t.size, t.file.size, readErr), advanced: t.size > t.furthest}
		}
	}
	return nil
}
