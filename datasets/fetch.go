package datasets

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/csv"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"neuroflake/internal/base/atomicfile"
)

const (
	flakeBenchServer = "https://raw.githubusercontent.com"
	flakeBenchFolder = "UT-SE-Research/FlakyLens/5f0e176beff3502f653d5040ce0825f306b444f0/src/FlakyLens_Categorization_PerProject-Data"

	maxDownloadBytes = 32 << 20
	downloadAttempts = 3
	downloadTimeout  = 5 * time.Minute
	retryPause       = 250 * time.Millisecond
)

// FetchOptions says where data is fetched from.
type FetchOptions struct {
	// From replaces GitHub with a mirror of the same layout.
	From string
	// Progress, if set, hears how many of the files or repositories are done.
	Progress func(done, total int)
}

func (o FetchOptions) report(done, total int) {
	if o.Progress != nil {
		o.Progress(done, total)
	}
}

// FetchFlakeBench downloads FlakeBench's four published files, checks their digests, and joins
// them into a folder that Load reads. Files that are already there and intact are not fetched again.
func FetchFlakeBench(ctx context.Context, folder string, options FetchOptions) error {
	return fetchFolds(ctx, folder, flakeBenchFiles(), options)
}

func fetchFolds(ctx context.Context, folder string, files []upstreamFile, options FetchOptions) error {
	server := strings.TrimRight(cmp.Or(options.From, flakeBenchServer), "/")
	var joined []byte
	for i, file := range files {
		options.report(i, len(files))
		path := filepath.Join(folder, "upstream", file.name)
		content, err := os.ReadFile(path)
		if err != nil || file.verify(content) != nil {
			if content, err = file.download(ctx, server+"/"+flakeBenchFolder+"/"+file.name); err != nil {
				return err
			}
			if err := atomicfile.WriteBytes(path, content); err != nil {
				return err
			}
		}
		if joined, err = appendFold(joined, content, i+1); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
	}
	return atomicfile.WriteBytes(filepath.Join(folder, flakeBenchFile), joined)
}

// appendFold copies records byte for byte and adds their fold. Writing them anew
// would change the line endings within the code, which the leak check reads.
func appendFold(joined, content []byte, fold int) ([]byte, error) {
	reader := csv.NewReader(bytes.NewReader(content))
	for {
		start := reader.InputOffset()
		if _, err := reader.Read(); errors.Is(err, io.EOF) {
			return joined, nil
		} else if err != nil {
			return nil, err
		}
		record := bytes.TrimRight(content[start:reader.InputOffset()], "\r\n")
		if start > 0 {
			joined = fmt.Appendf(joined, "%s,%d\n", record, fold)
		} else if len(joined) == 0 {
			joined = fmt.Appendf(joined, "%s,fold\n", record)
		}
	}
}

func (f upstreamFile) verify(content []byte) error {
	sum := sha256.Sum256(content)
	if got := hex.EncodeToString(sum[:]); got != f.sha256 {
		return fmt.Errorf("its SHA-256 digest is %s, but the published file's is %s", got, f.sha256)
	}
	return nil
}

func (f upstreamFile) download(ctx context.Context, url string) ([]byte, error) {
	for attempt := 1; ; attempt++ {
		content, retry, err := get(ctx, url)
		if err == nil {
			err = f.verify(content)
			if err == nil {
				return content, nil
			}
		}
		if !retry || attempt == downloadAttempts {
			return nil, fmt.Errorf("download %s: %w", f.name, err)
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(time.Duration(attempt*attempt) * retryPause):
		}
	}
}

func get(ctx context.Context, url string) (content []byte, retry bool, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, false, err
	}
	response, err := (&http.Client{Timeout: downloadTimeout}).Do(request)
	if err != nil {
		return nil, true, err
	}
	defer response.Body.Close()
	if code := response.StatusCode; code != http.StatusOK {
		retry = code >= http.StatusInternalServerError || code == http.StatusTooManyRequests
		return nil, retry, fmt.Errorf("%s answered %s", request.URL.Redacted(), response.Status)
	}
	content, err = io.ReadAll(io.LimitReader(response.Body, maxDownloadBytes))
	return content, err != nil, err
}
