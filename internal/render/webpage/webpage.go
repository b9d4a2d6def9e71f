// Package webpage holds the scan report and the service's page. Each is one
// file that loads nothing, and its script puts users' text only into text nodes.
package webpage

import (
	"crypto/sha256"
	_ "embed" // For the files below.
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"strings"

	"neuroflake/features"
)

var (
	//go:embed style.css
	styleSheet string
	//go:embed common.js
	commonScript string
	//go:embed report.html
	reportBody string
	//go:embed report.js
	reportScript string
	//go:embed playground.html
	playgroundBody string
	//go:embed playground.js
	playgroundScript string
)

// WriteReport writes the report of a scan. report.js describes data.
func WriteReport(w io.Writer, data any) error {
	return write(w, "Flaky test risk", reportBody, reportScript, "'none'", data)
}

// WritePlayground writes the page on which a test is pasted. playground.js describes data.
func WritePlayground(w io.Writer, data map[string]any) error {
	var rules []string
	for _, rule := range features.Rules() {
		rules = append(rules, rule.ID)
	}
	data = maps.Clone(data)
	data["rules"], data["languages"] = rules, pageLanguages()
	return write(w, "neuroflake", playgroundBody, playgroundScript, "'self'", data)
}

const layout = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src %s; script-src %s; connect-src %s">
<link rel="icon" href="data:,">
<title>%s</title>
<style>%s</style>
</head>
<body>
%s<noscript>This page needs JavaScript.</noscript>
<script id="data" type="application/json">%s</script>
<script type="module">%s</script>
</body>
</html>
`

func write(w io.Writer, title, body, script, connect string, data any) error {
	encoded, err := json.Marshal(data) // It escapes <, so no text can end the element.
	if err != nil {
		return err
	}
	// Both modules become one, so the line that joins them goes.
	_, script, _ = strings.Cut(script, "\n")
	// Browsers hash text after turning CRLF into LF, and a checkout on Windows has CRLF.
	style, script := strings.ReplaceAll(styleSheet, "\r", ""), strings.ReplaceAll(commonScript+script, "\r", "")
	_, err = fmt.Fprintf(w, layout, allow(style), allow(script), connect, title, style, body, encoded, script)
	return err
}

func allow(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
