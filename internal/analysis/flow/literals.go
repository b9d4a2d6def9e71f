package flow

import (
	"strconv"
	"strings"

	"neuroflake/internal/analysis/ir"
)

// Ports below 1024 need privileges, so smaller numbers in a test are rarely ports.
const minPort, maxPort = 1024, 65535

func (f *frame) literal(file *ir.File, op *ir.Op) (v Value) {
	text := file.Symbols[op.Name]
	if op.Kind == ir.Number {
		if len(text) == 4 || len(text) == 5 {
			if port, err := strconv.Atoi(text); err == nil && minPort <= port && port <= maxPort {
				return f.marked(nil, PortNumber)
			}
		}
		return nil
	}
	switch {
	case isRemoteAddress(text):
		v = f.marked(v, RemoteAddress)
	case hasLocalPort(text):
		v = f.marked(v, PortNumber)
	case text != "" && !strings.ContainsAny(text, " {<"):
		v = f.marked(v, FixedPath)
	}
	if mayBeQuery(text) {
		v = v.merge(queryMarks(text, f.here()), allKinds, 1)
	}
	v = f.markedAt(v, ObjectText, objectTextStrength(text))
	if v.Has(ObjectText) || hasSeveralEntries(text) {
		v = f.marked(v, Composite)
	}
	return v
}

func isRemoteAddress(text string) bool {
	if strings.HasPrefix(text, "www.") {
		return true
	}
	scheme, rest, ok := strings.Cut(text, "://")
	if !ok || scheme != "http" && scheme != "https" && scheme != "ftp" && scheme != "ws" && scheme != "wss" {
		return false
	}
	host := rest[:strings.IndexAny(rest+"/", "/:?")]
	return strings.Contains(host, ".") && !strings.HasPrefix(host, "127.") && host != "0.0.0.0"
}

func hasLocalPort(text string) bool {
	for _, host := range []string{"localhost:", "127.0.0.1:"} {
		if _, port, ok := strings.Cut(text, host); ok && port != "" && '1' <= port[0] && port[0] <= '9' {
			return true
		}
	}
	return false
}

// objectTextStrength recognises text with two or more named members. JSON is
// mostly written by a serialiser; query strings and printed objects, by hand.
func objectTextStrength(text string) float32 {
	switch {
	case len(text) < len("a=1&b=2"):
		return 0
	case strings.Count(text, `":`)+strings.Count(text, `" :`)+strings.Count(text, `':`) >= 2:
		return 1
	case strings.Count(text, "=") >= 2 && strings.ContainsAny(text, `,&;<`),
		strings.Count(text, ":") >= 2 && strings.Contains(text, "{") && strings.Contains(text, ","):
		return handWrittenText
	}
	return 0
}

func hasSeveralEntries(text string) bool {
	return len(text) > 2 && (strings.ContainsAny(text[1:len(text)-1], ",;|") || strings.Contains(text[:len(text)-2], `\n`) || strings.Contains(text, "><"))
}
