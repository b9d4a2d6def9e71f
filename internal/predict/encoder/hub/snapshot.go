package hub

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"neuroflake/internal/base/atomicfile"
)

// ErrNotServed means that the hub lacks a model, revision or file, or will not give it to this user.
var ErrNotServed = errors.New("not served")

// Snapshot is a folder with a model's files at one commit.
type Snapshot struct{ Dir, Commit string }

// Request names the files to fetch. Of each list in Files, the first that exists is taken.
type Request struct {
	Model, Revision string
	Files           [][]string
}

// CheckName refuses a model or revision that is not plain names joined by slashes, since both become paths.
func CheckName(name string) error {
	if !regexp.MustCompile(`^\w[\w.-]{0,99}(/\w[\w.-]{0,99}){0,3}$`).MatchString(name) {
		return fmt.Errorf("%q is not a name on the hub: use letters, digits, '.', '_' and '-', as in owner/name", name)
	}
	return nil
}

func isHex(text string, digits int) bool {
	return len(text) == digits && strings.Trim(text, "0123456789abcdef") == ""
}

const sha1Digits, sha256Digits = 40, 64

func modelDir(cache, model string) string {
	return filepath.Join(cache, "models--"+strings.ReplaceAll(model, "/", "--"))
}

// Fetch returns a snapshot with the requested files. It checks every file against the hub's
// checksum, cached ones too; offline, it takes a cached snapshot as it is.
func (c *Client) Fetch(ctx context.Context, request Request) (Snapshot, error) {
	if err := errors.Join(CheckName(request.Model), CheckName(request.Revision)); err != nil {
		return Snapshot{}, err
	}
	if c.Offline {
		for _, cache := range c.Caches {
			if snapshot, ok := cached(cache, request); ok {
				return snapshot, nil
			}
		}
		return Snapshot{}, fmt.Errorf("%s is %w: HF_HUB_OFFLINE is set, and %s does not hold it", request.Model, ErrNotServed, c.Caches[0])
	}
	files, err := c.describeAll(ctx, request)
	if err != nil {
		return Snapshot{}, err
	}
	commit := files[0].commit
	for _, cache := range c.Caches[1:] {
		dir := filepath.Join(modelDir(cache, request.Model), "snapshots", commit)
		if !slices.ContainsFunc(files, func(f remoteFile) bool { return f.verify(filepath.Join(dir, f.name)) != nil }) {
			return Snapshot{dir, commit}, nil
		}
	}
	root := modelDir(c.Caches[0], request.Model)
	dir := filepath.Join(root, "snapshots", commit)
	for _, file := range files {
		if err := c.download(ctx, file, filepath.Join(dir, file.name), filepath.Join(root, "blobs")); err != nil {
			return Snapshot{}, fmt.Errorf("download %s of %s: %w", file.name, request.Model, err)
		}
	}
	if request.Revision != commit {
		err = atomicfile.WriteBytes(filepath.Join(root, "refs", request.Revision), []byte(commit))
	}
	return Snapshot{dir, commit}, err
}

func (c *Client) describeAll(ctx context.Context, request Request) ([]remoteFile, error) {
	var files []remoteFile
	for _, choices := range request.Files {
		var file remoteFile
		var err error
		for _, name := range choices {
			file, err = c.describe(ctx, request, name)
			if !errors.Is(err, ErrNotServed) {
				break
			}
		}
		if err != nil {
			return nil, fmt.Errorf("%s of %s at %s: %w", strings.Join(choices, " or "), request.Model, request.Revision, err)
		}
		if len(files) > 0 && file.commit != files[0].commit {
			return nil, fmt.Errorf("%s changed on the hub just now; try again", request.Model)
		}
		files = append(files, file)
	}
	return files, nil
}

func cached(cache string, request Request) (Snapshot, bool) {
	root, commit := modelDir(cache, request.Model), request.Revision
	if reference, err := os.ReadFile(filepath.Join(root, "refs", request.Revision)); err == nil {
		commit = strings.TrimSpace(string(reference))
	}
	dir := filepath.Join(root, "snapshots", commit)
	exists := func(name string) bool {
		_, err := os.Stat(filepath.Join(dir, name))
		return err == nil
	}
	lacksOne := slices.ContainsFunc(request.Files, func(choices []string) bool { return !slices.ContainsFunc(choices, exists) })
	return Snapshot{dir, commit}, isHex(commit, sha1Digits) && !lacksOne
}
