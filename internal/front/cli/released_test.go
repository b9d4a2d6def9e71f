package cli

import (
	"cmp"
	"encoding"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"neuroflake/eval"
	"neuroflake/features"
	"neuroflake/internal/app"
	"neuroflake/internal/core"
	"neuroflake/internal/execute/fix"
	"neuroflake/internal/execute/hunt"
	"neuroflake/internal/execute/rerun"
	"neuroflake/internal/execute/supervise"
	"neuroflake/internal/predict/perturbtree"
	"neuroflake/internal/predict/scan"
	"neuroflake/internal/render/datasetreport"
	"neuroflake/internal/render/historyreport"
	"neuroflake/internal/render/modelreport"
	"neuroflake/internal/render/stressreport"
	"neuroflake/internal/testutil/released"
	"neuroflake/internal/track/history"
	"neuroflake/internal/track/quarantine"
	"neuroflake/internal/track/triage"
)

func eachCommand(cmd *cobra.Command, visit func(*cobra.Command)) {
	visit(cmd)
	for _, sub := range cmd.Commands() {
		eachCommand(sub, visit)
	}
}

func TestReleasedCommands(t *testing.T) {
	t.Parallel()
	var lines []string
	eachCommand(newRootCommand(), func(cmd *cobra.Command) {
		lines = append(lines, cmd.CommandPath())
		cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
			name := cmd.CommandPath() + " --" + flag.Name
			lines = append(lines, name+" is "+flag.Value.Type())
			if flag.Shorthand != "" {
				lines = append(lines, name+" is also -"+flag.Shorthand)
			}
			if words, isChoice := flag.Value.(*choice); isChoice {
				lines = append(lines, name+" defaults to "+flag.DefValue)
				for _, word := range words.allowed {
					lines = append(lines, name+" takes "+word)
				}
			}
		})
		for alias := range flagAliases {
			if flag := cmd.Flags().Lookup(alias); flag != nil && flag.Name != alias {
				lines = append(lines, cmd.CommandPath()+" --"+flag.Name+" is also --"+alias)
			}
		}
	})
	lines = append(lines, fmt.Sprint("exit codes ", exitDone, exitGateFailed, exitBadInput, exitToolFailed))
	record := func(kind string, words any) {
		for _, word := range reflect.ValueOf(words).Seq2() {
			if word.Kind() == reflect.Struct {
				word = word.FieldByName("ID")
			}
			lines = append(lines, kind+" "+word.String())
		}
	}
	record("scan gate", scan.GateWords())
	record("rule", features.Rules())
	record("rerun cause", core.Causes())
	record("rerun verdict", []core.Verdict{core.Stable, core.Broken, core.Flake, core.Inconclusive})
	record("triage label", triage.Labels())
	released.Check(t, "commands.txt", lines)
}

func TestReleasedJSON(t *testing.T) {
	t.Parallel()
	var lines []string
	for command, document := range map[string]any{
		"scan":                      scan.Document{},
		"explain":                   scan.Explanation{},
		"hunt":                      hunt.Report{},
		"fix":                       fix.Report{},
		"reproduce":                 app.ReproduceResult{},
		"rerun":                     rerun.Report{},
		"rerun --dry-run":           rerun.Plan{},
		"run":                       supervise.Verdict{},
		"init":                      app.InitResult{},
		"ingest":                    app.IngestResult{},
		"history summary":           history.Summary{},
		"history tests":             history.Stats{},
		"history merge":             app.HistoryMergeResult{},
		"history prune":             app.HistoryPruneResult{},
		"history days":              history.Day{},
		"history export":            historyreport.Row{},
		"history labels":            history.Label{},
		"quarantine add, remove":    app.QuarantineEntryResult{},
		"quarantine list, check":    quarantine.Review{},
		"quarantine gate":           quarantine.Decision{},
		"triage":                    triage.Document{},
		"model pull":                app.PullModelResult{},
		"model info":                modelreport.Installed{},
		"train":                     app.TrainResult{},
		"eval":                      eval.Report{},
		"stress":                    eval.StressReport{},
		"augment":                   perturbtree.Report{},
		"augment --list":            stressreport.Forms{},
		"datasets check":            app.CheckDatasetResult{},
		"datasets fetch flakebench": datasetreport.FlakeBench{},
		"datasets fetch checkouts":  datasetreport.Checkouts{},
		"datasets mine":             datasetreport.Mined{},
		"version":                   modelreport.Version{},
	} {
		lines = append(lines, jsonFields(command+": ", reflect.TypeOf(document))...)
	}
	released.Check(t, "json.txt", lines)
}

// jsonFields lists the path and the JSON type of each value within t.
func jsonFields(path string, t reflect.Type) []string {
	switch kind := t.Kind(); {
	case kind == reflect.String || t.Implements(reflect.TypeFor[encoding.TextMarshaler]()):
		return []string{path + " string"}
	case kind == reflect.Pointer:
		return jsonFields(path, t.Elem())
	case kind == reflect.Slice || kind == reflect.Array:
		return jsonFields(path+"[]", t.Elem())
	case kind == reflect.Map:
		return jsonFields(path+".*", t.Elem())
	case kind == reflect.Bool:
		return []string{path + " boolean"}
	case kind == reflect.Float64:
		return []string{path + " number"}
	case kind != reflect.Struct:
		return []string{path + " integer"}
	}
	var lines []string
	for field := range t.Fields() {
		switch name, _, _ := strings.Cut(field.Tag.Get("json"), ","); {
		case field.Anonymous && name == "":
			lines = append(lines, jsonFields(path, field.Type)...)
		case field.IsExported() && name != "-":
			lines = append(lines, jsonFields(path+"."+cmp.Or(name, field.Name), field.Type)...)
		}
	}
	return lines
}
