package http

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path"
	"strings"

	"neuroflake/internal/base/textfile"
	"neuroflake/internal/lang/languages"
	"neuroflake/internal/predict/scan"
)

// Judgements: a large module fits, and a request past them is better sent in batches.
const (
	maxSources     = 10_000
	maxTests       = 50_000
	maxPathBytes   = 1024
	largeBodyBytes = 64 << 10
	requestShape   = `{"files": [{"path": "…", "content": "…"}]} or {"methods": ["…"]}`
)

// request is the body of a scan.
type request struct {
	Model string `json:"model"`
	// Language is that of the methods, and of the files whose extension names none.
	Language string        `json:"language"`
	Files    []requestFile `json:"files"`
	Methods  []string      `json:"methods"`
}

type requestFile struct {
	// Path is only a label.
	Path        string  `json:"path"`
	Content     *string `json:"content"`
	ContextOnly bool    `json:"context_only"`
}

func invalid(format string, args ...any) *problem {
	return refuse(http.StatusBadRequest, "invalid_request", format, args...)
}

func refuseEncoded(r *http.Request) *problem {
	if encoding := r.Header.Get("Content-Encoding"); encoding != "" && encoding != "identity" {
		return refuse(http.StatusUnsupportedMediaType, "unsupported_encoding", "send the body uncompressed")
	}
	return nil
}

func (s *Service) readRequest(x *exchange, ticket *ticket) (*request, *problem) {
	limit := s.config.Limits.BodyBytes
	tooLarge := func() *problem {
		return refuse(http.StatusRequestEntityTooLarge, "too_large", "the body is larger than the limit of %d bytes; send smaller batches", limit)
	}
	if refusal := refuseEncoded(x.r); refusal != nil {
		return nil, refusal
	}
	if x.r.ContentLength > limit {
		return nil, tooLarge()
	}
	body, err := ticket.readAll(http.MaxBytesReader(x.w, x.r.Body, limit))
	switch {
	case err == nil:
		if len(body) > largeBodyBytes {
			s.decoding.Lock()
			defer s.decoding.Unlock()
		}
		return parseRequest(body)
	case errors.As(err, new(*http.MaxBytesError)):
		return nil, tooLarge()
	case errors.Is(err, errOverloaded):
		return nil, overloaded()
	case errors.Is(err, os.ErrDeadlineExceeded):
		return nil, refuse(http.StatusRequestTimeout, "slow_upload", "the body did not arrive within %v", s.config.Limits.Timeout)
	default:
		return nil, invalid("the body broke off: %v", err)
	}
}

func parseRequest(body []byte) (*request, *problem) {
	text, err := textfile.Decode(body)
	if err != nil {
		return nil, invalid("the body is %v", err)
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	var r request
	var wrongType *json.UnmarshalTypeError
	switch err := decoder.Decode(&r); {
	case errors.Is(err, io.EOF):
		return nil, invalid("the body is empty; send %s", requestShape)
	case errors.As(err, &wrongType):
		return nil, invalid("%s cannot be a JSON %s; send %s", strings.TrimSuffix("body."+wrongType.Field, "."), wrongType.Value, requestShape)
	case err != nil:
		return nil, invalid("bad JSON: %.200s; send %s", strings.TrimPrefix(err.Error(), "json: "), requestShape)
	case len(bytes.TrimSpace(text[decoder.InputOffset():])) > 0:
		return nil, invalid("bad JSON: more follows the first value")
	case len(r.Files)+len(r.Methods) > maxSources:
		return nil, refuse(http.StatusRequestEntityTooLarge, "too_large", "more than %d files and methods; send smaller batches", maxSources)
	}
	return &r, nil
}

func (r *request) sources() ([]scan.Source, *problem) {
	files := r.Files
	for i := range r.Methods {
		files = append(files, requestFile{Path: fmt.Sprintf("methods/%d", i), Content: &r.Methods[i]})
	}
	if len(files) == 0 {
		return nil, invalid("nothing to scan; send %s", requestShape)
	}
	language, err := languages.ParseName(cmp.Or(r.Language, languages.DefaultName()))
	if err != nil {
		return nil, invalid("%v", err)
	}
	sources, seen := make([]scan.Source, len(files)), map[string]bool{}
	for i, file := range files {
		label := path.Clean(strings.ReplaceAll(file.Path, `\`, "/"))
		if language != languages.NameOf(label) && !languages.Supports(label) && languages.Layouts().Unsupported(label) == "" {
			label = languages.SnippetPath(label, language)
		}
		switch {
		case file.Path == "" || len(file.Path) > maxPathBytes:
			return nil, invalid("files[%d] needs a path of 1 to %d bytes", i, maxPathBytes)
		case file.Content == nil:
			return nil, invalid("files[%d] needs its content: the service does not read paths", i)
		case seen[label]:
			return nil, invalid("the path %q stands twice", label)
		}
		seen[label] = true
		sources[i] = scan.Source{Path: label, Content: []byte(*file.Content), ContextOnly: file.ContextOnly, Alone: i >= len(r.Files)}
	}
	return sources, nil
}
