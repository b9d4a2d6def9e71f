package cli

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"neuroflake/internal/base/plaintext"
	"neuroflake/internal/predict/encoder"
)

type modelInfo struct {
	Schema int           `json:"schema"`
	Models []modelStatus `json:"models"`
	encoder.Inventory
}

// modelStatus says whether scan can use a model now.
type modelStatus struct {
	// Model is the value for --model, and Name what reports call it.
	Model   string   `json:"model"`
	Name    string   `json:"name"`
	Encoder string   `json:"encoder"`
	Ready   bool     `json:"ready"`
	Missing []string `json:"missing"`
	// Fix is the command that installs what is missing.
	Fix string `json:"fix,omitempty"`
}

func newModelInfoCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "info [MODEL...]",
		Short: "Say what is installed and what is missing",
		Long: `Say whether models are ready to use, and list the installed encoders and ONNX Runtime.
MODEL is symbolic, fused, or a file made by train. The default is the first two.`,
	}
	flags, format := addEncoderLocationFlags(cmd), formatFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, names []string) error {
		inventory, err := encoder.TakeInventory(flags.settings)
		if err != nil {
			return badInput(err)
		}
		if len(names) == 0 {
			names = []string{symbolicModel, fusedModel}
		}
		info := modelInfo{Schema: 1, Inventory: inventory}
		for _, name := range names {
			status, err := statusOfModel(name, inventory)
			if err != nil {
				return badInput(err)
			}
			info.Models = append(info.Models, status)
		}
		if *format == "json" {
			return writeJSON(cmd.OutOrStdout(), info)
		}
		return info.writeText(cmd.OutOrStdout())
	}
	return cmd
}

func statusOfModel(name string, inventory encoder.Inventory) (modelStatus, error) {
	head, err := loadScanModel(name)
	if err != nil {
		return modelStatus{}, err
	}
	status := modelStatus{Model: name, Name: head.Info().Name, Encoder: head.Info().Encoder, Ready: true, Missing: []string{}}
	if status.Encoder == "" {
		return status, nil
	}
	spec, err := encoder.ParseSpec(status.Encoder)
	if status.Missing = inventory.Missing(spec); len(status.Missing) > 0 {
		status.Ready, status.Fix = false, spec.PullCommand()
	}
	return status, err
}

func (s modelStatus) summary() string {
	switch {
	case s.Encoder == "":
		return "ready"
	case s.Ready:
		return "ready, with " + s.Encoder
	}
	return fmt.Sprintf("lacks %s; run `%s`", strings.Join(s.Missing, " and "), s.Fix)
}

func (info modelInfo) writeText(w io.Writer) error {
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
