// Package remote uses a history through `neuroflake serve`, so that a job needs a token and no database password.
package remote

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"neuroflake/internal/track/history"
	"neuroflake/internal/track/history/bundle"
)

// TokenVariable holds the token, for the service and for its clients.
const TokenVariable = "NEUROFLAKE_TOKEN"

// These are judgements: a build should soon learn of an outage, and a large upload may wait for other writers.
const (
	connectTimeout = 5 * time.Second
	queryTimeout   = time.Minute
	uploadTimeout  = 5 * time.Minute
	maxAnswerBytes = 1 << 30
)

// Client is a history.JobStore.
type Client struct {
	address, token string
	http           *http.Client
}

// New checks the address, and connects to nothing yet. Its errors do not repeat the address.
func New(address, token string) (*Client, error) {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" || strings.ContainsAny(address, "@?#") {
		return nil, fmt.Errorf("%w: a service's address is https://HOST:PORT/PATH, with no user, password or query; its token goes in %s", history.ErrUnusable, TokenVariable)
	}
	if token = strings.TrimSpace(token); token == "" || strings.ContainsAny(token, "\r\n") {
		return nil, fmt.Errorf("%s: %w: set %s to the service's token, on one line", address, history.ErrUnusable, TokenVariable)
	}
	transport := &http.Transport{Proxy: http.ProxyFromEnvironment, DialContext: (&net.Dialer{Timeout: connectTimeout}).DialContext,
		TLSHandshakeTimeout: connectTimeout, ExpectContinueTimeout: time.Second}
	// A redirect would turn an upload into a GET, or take the token elsewhere.
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &Client{strings.TrimRight(address, "/"), token, &http.Client{Transport: transport, CheckRedirect: stay}}, nil
}

func (c *Client) String() string { return c.address }

// Close ends idle connections. The client stays usable.
func (c *Client) Close() error {
	c.http.CloseIdleConnections()
	return nil
}

// Import uploads reports as one bundle.
func (c *Client) Import(ctx context.Context, reports history.Reports) (history.Merged, error) {
	held, err := bundle.Hold(reports)
	if err != nil {
		return history.Merged{}, err
	}
	defer held.Close()
	return c.Upload(ctx, held)
}

// Upload is Import for reports that are held already.
func (c *Client) Upload(ctx context.Context, held *bundle.Held) (merged history.Merged, err error) {
	content, err := held.Bundle()
	if err == nil {
		err = c.post(ctx, ResultsPath, "application/gzip", content, uploadTimeout, &merged)
	}
	return merged, err
}

// Load asks for the names first, unless the filter has ids.
func (c *Client) Load(ctx context.Context, filter history.Filter) ([]*history.Record, error) {
	isUnwanted := func(key history.Key) bool { return filter.Keep != nil && !filter.Keep(key) }
	if filter.IDs == nil {
		all, err := c.ask(ctx, Query{Names: true})
		if err != nil {
			return nil, err
		}
		for _, key := range slices.DeleteFunc(all.Names, isUnwanted) {
			filter.IDs = append(filter.IDs, key.ID)
		}
	}
	answer, err := c.ask(ctx, Query{IDs: filter.IDs, Branch: filter.Branch, Environment: filter.Environment, Since: filter.Since, Brief: filter.Brief})
	if err != nil {
		return nil, err
	}
	records, err := answer.records()
	if err != nil {
		return nil, c.failed(history.ErrUnusable, err.Error())
	}
	return slices.DeleteFunc(records, func(r *history.Record) bool { return isUnwanted(r.Key) }), nil
}

// LatestReported returns the newest revision that has a runner's report, or nil.
func (c *Client) LatestReported(ctx context.Context) (*history.Revision, error) {
	answer, err := c.ask(ctx, Query{Latest: true})
	return answer.Latest, err
}

// RecentBuilds returns a job's last builds on a branch and on the main one, newest first.
func (c *Client) RecentBuilds(ctx context.Context, job, branch string) ([]history.Build, error) {
	answer, err := c.ask(ctx, Query{Job: job, Branch: branch})
	return answer.Builds, err
}

func (c *Client) ask(ctx context.Context, query Query) (answer Answer, err error) {
	body, err := json.Marshal(query)
	if err == nil {
		err = c.post(ctx, QueryPath, "application/json", io.NewSectionReader(bytes.NewReader(body), 0, int64(len(body))), queryTimeout, &answer)
	}
	return answer, err
}

func (c *Client) post(ctx context.Context, path, contentType string, body *io.SectionReader, timeout time.Duration, answer any) error {
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	request, err := http.NewRequestWithContext(limited, http.MethodPost, c.address+path, body)
	if err != nil {
		return err
	}
	// Without Expect, a refusal of a large body would look like a broken connection.
	request.ContentLength, request.Header = body.Size(), http.Header{"Authorization": {"Bearer " + c.token}, "Content-Type": {contentType}, "Expect": {"100-continue"}}
	response, err := c.http.Do(request)
	var text []byte
	if err == nil {
		defer response.Body.Close()
		text, err = io.ReadAll(io.LimitReader(response.Body, maxAnswerBytes))
	}
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.As(err, new(*tls.CertificateVerificationError)), errors.Is(err, http.ErrSchemeMismatch):
		return c.failed(history.ErrUnusable, errors.Unwrap(err).Error())
	case err != nil:
		return c.failed(history.ErrUnreachable, cmp.Or(errors.Unwrap(err), err).Error())
	case path == ResultsPath && response.StatusCode == http.StatusRequestEntityTooLarge:
		// Such a bundle must not block the spool.
		return c.failed(bundle.ErrInvalid, fmt.Sprintf("its %d bytes are more than the service's --max-upload, or its proxy, allows", body.Size()))
	}
	return c.decode(response.StatusCode, text, answer)
}

// decode insists on the service's own mark: a proxy's page that says 200 has stored nothing, and knows no test.
func (c *Client) decode(status int, text []byte, answer any) error {
	var head struct {
		Schema int
		Error  struct{ Code, Message string }
	}
	_ = json.Unmarshal(text, &head) // Other text has no schema.
	cause := strings.TrimSuffix(fmt.Sprintf("it answered %d: %.500s", status, head.Error.Message), ": ")
	switch {
	case status >= http.StatusInternalServerError, status == http.StatusTooManyRequests, status == http.StatusRequestTimeout:
		return c.failed(history.ErrUnreachable, cause)
	case head.Schema != 1:
		return c.failed(history.ErrUnusable, cause+", and not as `neuroflake serve` does")
	case head.Error.Code == "invalid_results":
		return c.failed(bundle.ErrInvalid, cause)
	case status != http.StatusOK:
		return c.failed(history.ErrUnusable, cause)
	}
	return json.Unmarshal(text, answer)
}

func (c *Client) failed(kind error, cause string) error {
	return fmt.Errorf("%s: %w: %s", c.address, kind, cause)
}
