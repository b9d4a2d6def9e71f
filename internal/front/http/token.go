package http

import (
	"crypto/sha256"
	"crypto/subtle"
	"net/http"
	"strings"
)

func (s *Service) authorized(r *http.Request) bool {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	return s.config.Token == "" || s.isToken(token) && strings.EqualFold(scheme, "Bearer")
}

// isToken compares digests, which have one length, in constant time.
func (s *Service) isToken(text string) bool {
	got, want := sha256.Sum256([]byte(strings.TrimSpace(text))), sha256.Sum256([]byte(s.config.Token))
	return subtle.ConstantTimeCompare(got[:], want[:]) == 1
}

func unauthorized() *problem {
	return refuse(http.StatusUnauthorized, "unauthorized", "send the service's token as `Authorization: Bearer TOKEN`")
}
