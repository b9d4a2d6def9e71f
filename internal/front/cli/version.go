package cli

import (
	"cmp"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"neuroflake/internal/base/buildinfo"
)

type versionDocument struct {
	Schema int `json:"schema"`
	buildinfo.Build
	Models []builtInModel `json:"models"`
}

type builtInModel struct {
	Name     string `json:"name"`
	Checksum string `json:"checksum"`
	Encoder  string `json:"encoder"`
}

func newVersionCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "version", Short: "Name this build and its built-in models", Args: cobra.NoArgs}
	format := formatFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return writeVersion(cmd.OutOrStdout(), *format) }
	return cmd
}

func writeVersion(w io.Writer, format string) error {
	doc := versionDocument{Schema: 1, Build: buildinfo.Current()}
	for _, name := range []string{symbolicModel, fusedModel} {
		m, err := loadScanModel(name)
		if err != nil {
			return err
		}
		doc.Models = append(doc.Models, builtInModel{m.Info().Name, m.Info().Checksum, m.Info().Encoder})
	}
	if format == "json" {
		return writeJSON(w, doc)
	}
	commit := fmt.Sprintf("%.12s", cmp.Or(doc.Commit, "unknown"))
	if doc.Modified {
		commit += " with changes"
	}
	text := fmt.Sprintf("neuroflake %s, commit %s, %s, %s\n", doc.Version, commit, doc.Go, doc.Platform)
	for _, m := range doc.Models {
		if text += fmt.Sprintf("model %s, checksum %.12s", m.Name, m.Checksum); m.Encoder != "" {
			text += ", encoder " + m.Encoder
		}
		text += "\n"
	}
	_, err := io.WriteString(w, text)
	return err
}
