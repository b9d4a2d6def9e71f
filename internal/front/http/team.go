package http

import (
	"bytes"
	"context"
	"io"
	"maps"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"neuroflake/internal/render/historyreport"
	"neuroflake/internal/track/history"
)

type page interface{ WriteHTML(io.Writer) error }

// forReaders guards a page of the history.
func (s *Service) forReaders(build func(context.Context, historyreport.Choice, history.Key) (page, error)) func(*exchange) *problem {
	return func(x *exchange) *problem {
		if refusal := s.admitReader(x); refusal != nil {
			return refusal
		}
		choice, test, refusal := readChoice(x.r)
		if refusal != nil {
			return refusal
		}
		ticket := s.pages.admission.enter()
		if ticket == nil {
			return overloaded()
		}
		defer ticket.leave()
		ctx, cancel := context.WithTimeout(x.r.Context(), s.config.Limits.Timeout)
		defer cancel()
		var html bytes.Buffer
		if err := s.pages.serve(ctx, func() error {
			built, err := build(ctx, choice, test)
			if err != nil {
				return err
			}
			return built.WriteHTML(&html)
		}); err != nil {
			return s.historyFailure(x, err)
		}
		x.w.Header().Set("Cache-Control", "no-store")
		return fixed(htmlType, html.Bytes())(x)
	}
}

func (s *Service) teamPage(ctx context.Context, choice historyreport.Choice, _ history.Key) (page, error) {
	return s.config.History.Team(ctx, choice)
}

func (s *Service) testPage(ctx context.Context, choice historyreport.Choice, test history.Key) (page, error) {
	if test.ID == "" {
		return nil, invalid("name a test, as in ?id=shop.CartTest%%23expires")
	}
	return s.config.History.Test(ctx, choice, test)
}

func (s *Service) admitReader(x *exchange) *problem {
	switch _, password, _ := x.r.BasicAuth(); {
	case s.config.History == nil:
		return noHistory()
	case s.config.Private && !s.authorized(x.r) && !s.isToken(password):
		x.w.Header().Set("WWW-Authenticate", `Basic realm="neuroflake", charset="UTF-8"`)
		return refuse(http.StatusUnauthorized, "unauthorized", "log in with any name, and the service's token as the password")
	case !s.config.Private && s.isRebound(x.r):
		return refuse(http.StatusForbidden, "unknown_host", "to be read under another name than localhost, start the service with --public-host NAME")
	}
	return nil
}

// isRebound recognises a request that reached loopback under a foreign name. A web site can
// point its own name there, and would read the pages through the browser of whoever visits it.
func (s *Service) isRebound(r *http.Request) bool {
	local, isTCP := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
	host := (&url.URL{Host: r.Host}).Hostname()
	_, notAnAddress := netip.ParseAddr(host)
	return isTCP && local.IP.IsLoopback() && notAnAddress != nil &&
		!slices.ContainsFunc(append([]string{"localhost"}, s.config.PublicHosts...), func(name string) bool { return strings.EqualFold(name, host) })
}

func readChoice(r *http.Request) (choice historyreport.Choice, test history.Key, refusal *problem) {
	days := "0"
	choice.Sort = "flakes"
	refusal = readQuery(r, map[string]*string{"branch": &choice.Branch, "environment": &choice.Environment, "days": &days, "sort": &choice.Sort,
		"id": &test.ID, "case": &test.Case, "variant": &test.Variant, "module": &test.Module})
	number, err := strconv.ParseUint(days, 10, 16)
	if choice.Period = int(number); refusal == nil && (err != nil || !slices.Contains([]string{"flakes", "cost", "status"}, choice.Sort)) {
		refusal = invalid("days is a number, and sort is flakes, cost or status")
	}
	return choice, test, refusal
}

// readQuery refuses a parameter that it does not know: under a mistyped branch, results would mix with others.
func readQuery(r *http.Request, parameters map[string]*string) *problem {
	query, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		return invalid("the query is malformed: %.200s", err)
	}
	for name := range query {
		if parameters[name] == nil {
			return invalid("the parameter %.40q is unknown; use %s", name, strings.Join(slices.Sorted(maps.Keys(parameters)), ", "))
		}
		*parameters[name] = query.Get(name)
	}
	return nil
}
