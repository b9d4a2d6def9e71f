package modelreport

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"neuroflake/internal/base/plaintext"
	"neuroflake/internal/predict/encoder"
)

const megabyte = 1_000_000

// Installed says which models are ready, and what is in the cache folder.
type Installed struct {
	Schema int      `json:"schema"`
	Models []Status `json:"models"`
	encoder.Inventory
}

// Status says whether scan can use a model now.
type Status struct {
	// Model is the value for --model, and Name what reports call it.
	Model   string   `json:"model"`
	Name    string   `json:"name"`
	Encoder string   `json:"encoder"`
	Ready   bool     `json:"ready"`
	Missing []string `json:"missing"`
	// Fix is the command that installs what is missing.
	Fix string `json:"fix,omitempty"`
}

func (s Status) summary() string {
	switch {
	case s.Encoder == "":
		return "ready"
	case s.Ready:
		return "ready, with " + s.Encoder
	}
	return fmt.Sprintf("lacks %s; run `%s`", strings.Join(s.Missing, " and "), s.Fix)
}

// WriteText writes a table for people.
func (info *Installed) WriteText(w io.Writer) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	row := func(label, format string, args ...any) {
		fmt.Fprintf(table, "%s\t%s\n", label, plaintext.Line(fmt.Sprintf(format, args...)))
	}
	for _, status := range info.Models {
		row("Model", "%s: %s", status.Model, status.summary())
	}
	if info.Runtime.Version == "" {
		row("ONNX Runtime", "missing")
	} else {
		row("ONNX Runtime", "%s, %s", info.Runtime.Version, info.Runtime.Path)
	}
	if len(info.Encoders) == 0 {
		row("Encoder", "none")
	}
	for _, installed := range info.Encoders {
		origin := "from a local folder"
		if installed.Revision != "" {
			origin = "revision " + installed.Revision
		}
		row("Encoder", "%s@%s %v, %s", installed.Model, installed.Fingerprint, installed.Precisions, origin)
	}
	row("Embeddings", "%d, %d MB", info.Embeddings.Count, info.Embeddings.Bytes/megabyte)
	row("Cache folder", "%s", info.CacheDir)
	for _, problem := range info.Problems {
		row("Problem", "%s", problem)
	}
	return table.Flush()
}
