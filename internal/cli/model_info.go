package cli

import (
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"neuroflake/internal/encoder"
	"neuroflake/internal/plaintext"
)

type modelInfo struct {
	Schema int `json:"schema"`
	encoder.Inventory
}

func newModelInfoCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "info",
		Short: "Say what is installed and what is missing",
		Args:  cobra.NoArgs,
	}
	flags, format := addEncoderLocationFlags(cmd), formatFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		inventory, err := encoder.TakeInventory(flags.settings)
		if err != nil {
			return badInput(err)
		}
		info := modelInfo{Schema: 1, Inventory: inventory}
		if *format == "json" {
			return writeJSON(cmd.OutOrStdout(), info)
		}
		return info.writeText(cmd.OutOrStdout())
	}
	return cmd
}

func (info modelInfo) writeText(w io.Writer) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	row := func(label, format string, args ...any) {
		fmt.Fprintf(table, "%s\t%s\n", label, plaintext.Line(fmt.Sprintf(format, args...)))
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
