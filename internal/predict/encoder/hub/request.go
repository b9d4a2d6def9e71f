package hub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

const (
	// maxAttempts is a judgement: with waits that double from a second, it outlasts a quarter of a minute.
	maxAttempts = 5
	// maxRedirects is that of net/http's own client.
	maxRedirects = 10
	// maxWait covers the five-minute windows in which the hub counts requests.
	maxWait = 6 * time.Minute
)

// temporary is a failure that another try may get past.
type temporary struct {
	error
	wait     time.Duration // What the hub asked for, if anything.
	advanced bool          // The try got further than any before it.
}

func (t temporary) Unwrap() error { return t.error }

// retry repeats a whole step. A retrying HTTP client would not do: it returns with the headers, whereas a
// download mostly breaks within the body, goes on from where it stopped, and can fail its checksum at the end.
func (c *Client) retry(ctx context.Context, try func() error) error {
	for failures := 1; ; failures++ {
		err := try()
		var failure temporary
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if !errors.As(err, &failure) {
			return err
		}
		if failure.advanced {
			failures = 1
		}
		if failures == maxAttempts {
			return fmt.Errorf("gave up after %d tries: %w", maxAttempts, err)
		}
		if failure.wait > 0 && c.Warn != nil {
			c.Warn(fmt.Sprintf("%v; waiting %s as it asks", err, failure.wait))
		}
		select {
		case <-ctx.Done():
		case <-time.After(max(failure.wait, c.Backoff<<(failures-1))):
		}
	}
}

// exchange sends one request and hands the answer to read. It gives up when the hub is silent for c.Timeout.
func (c *Client) exchange(ctx context.Context, method, address string, offset int64, read func(*http.Response) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(c.Timeout, func() { cancel(fmt.Errorf("no answer for %s", c.Timeout)) })
	defer watchdog.Stop()
	request, err := http.NewRequestWithContext(ctx, method, address, nil)
	if err != nil || request.URL.Host == "" {
		return errors.New("HF_ENDPOINT is not an http or https address")
	}
	request.Header.Set("User-Agent", "neuroflake")
	request.Header.Set("Accept-Encoding", "identity") // Sizes and ranges are those of the file itself.
	if c.Token != "" {
		request.Header.Set("Authorization", "Bearer "+c.Token)
	}
	if offset > 0 {
		request.Header.Set("Range", fmt.Sprintf("bytes=%d-", offset))
	}
	response, err := (&http.Client{CheckRedirect: checkRedirect}).Do(request)
	if err != nil {
		// The error's own text would repeat the address, which may be signed.
		return temporary{error: fmt.Errorf("reach %s: %w", request.URL.Host, errors.Unwrap(err))}
	}
	defer response.Body.Close()
	if err := statusError(response); err != nil {
		return err
	}
	response.Body = watchedBody{response.Body, func() { watchdog.Reset(c.Timeout) }}
	return read(response)
}

// checkRedirect keeps the token for the hub itself. A HEAD request stops
// there too, because the hub's answer describes the file and the store's does not.
func checkRedirect(next *http.Request, before []*http.Request) error {
	if len(before) >= maxRedirects {
		return errors.New("too many redirects")
	}
	if first := before[0].URL; next.URL.Host != first.Host || next.URL.Scheme != first.Scheme {
		next.Header.Del("Authorization")
	}
	if next.Method == http.MethodHead && next.Response.Header.Get("X-Linked-Size") != "" {
		return http.ErrUseLastResponse
	}
	return nil
}

func statusError(response *http.Response) error {
	host := response.Request.URL.Host
	switch code := response.StatusCode; {
	case code < http.StatusBadRequest:
		return nil
	case code == http.StatusUnauthorized, code == http.StatusForbidden:
		return fmt.Errorf("%w by %s (%s): check the name, and HF_TOKEN if the model is private", ErrNotServed, host, response.Status)
	case code == http.StatusNotFound:
		return fmt.Errorf("%w by %s (%s)", ErrNotServed, host, response.Status)
	case code == http.StatusRequestTimeout, code == http.StatusTooManyRequests, code >= http.StatusInternalServerError:
		wait := requestedWait(response, time.Now())
		if wait > maxWait {
			return fmt.Errorf("%s answered %s and asks to wait %s: try again then, or set HF_TOKEN for a higher limit", host, response.Status, wait)
		}
		return temporary{error: fmt.Errorf("%s answered %s", host, response.Status), wait: wait}
	}
	return fmt.Errorf("%s answered %s", host, response.Status)
}

type watchedBody struct {
	io.ReadCloser
	alive func()
}

func (b watchedBody) Read(p []byte) (int, error) {
	b.alive()
	return b.ReadCloser.Read(p)
}

// describe asks the hub for a file's commit, size and checksum.
func (c *Client) describe(ctx context.Context, request Request, name string) (remoteFile, error) {
	file := remoteFile{name: name, address: c.Endpoint + "/" + request.Model + "/resolve/" + url.PathEscape(request.Revision) + "/" + name}
	err := c.retry(ctx, func() error {
		return c.exchange(ctx, http.MethodHead, file.address, 0, file.readHeaders)
	})
	return file, err
}

func (f *remoteFile) readHeaders(response *http.Response) error {
	// A header may be on any answer along the redirects.
	header := func(name string) string {
		for r := response; r != nil; r = r.Request.Response {
			if value := r.Header.Get(name); value != "" {
				return value
			}
		}
		return ""
	}
	f.commit = header("X-Repo-Commit")
	f.checksum = strings.Trim(strings.TrimPrefix(cmp.Or(header("X-Linked-Etag"), header("Etag")), "W/"), `"`)
	var err error
	f.size, err = strconv.ParseInt(cmp.Or(header("X-Linked-Size"), response.Header.Get("Content-Length")), 10, 64)
	if err != nil || !isHex(f.commit, sha1Digits) || !isHex(f.checksum, sha1Digits) && !isHex(f.checksum, sha256Digits) {
		return fmt.Errorf("%s gave no commit, size or checksum, so it is not a Hugging Face hub; check HF_ENDPOINT and any proxy", response.Request.URL.Host)
	}
	if f.size > maxFileBytes {
		return fmt.Errorf("it is larger than the limit of %d GiB", maxFileBytes>>30)
	}
	return nil
}
