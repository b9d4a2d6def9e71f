package hub

import (
	"net/http"
	"strconv"
	"strings"
	"time"
)

// requestedWait returns the longest wait that an answer asks for, or 0.
func requestedWait(response *http.Response, now time.Time) time.Duration {
	retryAfter := response.Header.Get("Retry-After")
	wait := seconds(retryAfter)
	if date, err := http.ParseTime(retryAfter); err == nil {
		wait = date.Sub(now).Round(time.Second)
	}
	// Every answer may say when its quota renews, but only this one was refused for it.
	if response.StatusCode == http.StatusTooManyRequests {
		wait = max(wait, untilRenewal(strings.Join(response.Header.Values("RateLimit"), ",")))
	}
	return max(wait, 0)
}

// untilRenewal reads a RateLimit header such as "resolvers";r=0;t=55, in which r is what remains of a
// quota and t the seconds until it renews. Of several quotas, those that are used up count, or else the first.
func untilRenewal(header string) time.Duration {
	var first, usedUp time.Duration
	for i, quota := range strings.Split(header, ",") {
		parameters := map[string]string{}
		for parameter := range strings.SplitSeq(quota, ";") {
			name, value, _ := strings.Cut(strings.TrimSpace(parameter), "=")
			parameters[name] = value
		}
		if i == 0 {
			first = seconds(parameters["t"])
		}
		if parameters["r"] == "0" {
			usedUp = max(usedUp, seconds(parameters["t"]))
		}
	}
	if usedUp > 0 {
		return usedUp
	}
	return first
}

// seconds returns 0 for text that is no number.
func seconds(text string) time.Duration {
	number, _ := strconv.ParseInt(text, 10, 32)
	return time.Duration(number) * time.Second
}
