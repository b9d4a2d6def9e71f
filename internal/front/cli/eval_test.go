package cli

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"neuroflake/augment"
	"neuroflake/eval"
	"neuroflake/features"
	"neuroflake/internal/testutil/labeltest"
	"neuroflake/model"
)

// outputOf runs a command line in process, and insists on its exit code.
func outputOf(t *testing.T, code int, args ...string) string {
	t.Helper()
	var stdout, stderr bytes.Buffer
	if got := run(t.Context(), args, strings.NewReader(""), &stdout, &stderr); got != code {
		t.Fatalf("%q exits with %d, want %d: %s", args, got, code, &stderr)
	}
	return stdout.String()
}

func contentOf(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// noisyRows has wrong labels, so that no figure is perfect.
func noisyRows() []labeltest.Row {
	rows := labeltest.Rows("ant", "bee", "cat", "dog", "eel", "fox", "gnu", "hen")
	for i := 0; i < len(rows); i += 7 {
		rows[i].Label = features.Causes()[i%5]
	}
	return rows
}

// recomputed derives figures from a predictions file by their definitions, sharing no code with package eval.
func recomputed(t *testing.T, path string) (cause, sixClass, averagePrecision, meanAUC float64) {
	t.Helper()
	table, err := csv.NewReader(strings.NewReader(contentOf(t, path))).ReadAll()
	if err != nil || !strings.HasPrefix(strings.Join(table[0], ","), "row,project,fold,label,risk,class,cause,") {
		t.Fatal(table, err)
	}
	rows := table[1:]
	flaky := func(row []string) bool { return row[3] != "non-flaky" }
	risk := func(row []string) float64 { value, _ := strconv.ParseFloat(row[4], 64); return value }
	count := func(holds func([]string) bool) (n float64) {
		for _, row := range rows {
			if holds(row) {
				n++
			}
		}
		return n
	}
	for _, name := range features.Classes() {
		class := string(name)
		labelled := count(func(r []string) bool { return r[3] == class })
		sixClass += 2 * count(func(r []string) bool { return r[3] == class && r[5] == class }) / (labelled + count(func(r []string) bool { return r[5] == class })) / 6
		cause += 2 * count(func(r []string) bool { return r[3] == class && r[6] == class }) / (labelled + count(func(r []string) bool { return flaky(r) && r[6] == class })) / 5
	}
	for i, row := range rows {
		if row[0] != strconv.Itoa(i+1) {
			t.Fatalf("line %d is %q", i+2, row)
		}
		if !flaky(row) {
			continue
		}
		averagePrecision += count(func(r []string) bool { return flaky(r) && risk(r) >= risk(row) }) / count(func(r []string) bool { return risk(r) >= risk(row) }) / count(flaky)
		rival := func(r []string) bool { return r[1] == row[1] && !flaky(r) }
		wins := count(func(r []string) bool { return rival(r) && risk(r) < risk(row) }) + count(func(r []string) bool { return rival(r) && risk(r) == risk(row) })/2
		meanAUC += wins / count(rival) / (labeltest.PerProject - count(rival)) / 8
	}
	return cause, sixClass, averagePrecision, meanAUC
}

func TestEvalFiguresCanBeRecomputed(t *testing.T) {
	t.Parallel()
	predictions := filepath.Join(t.TempDir(), "predictions.csv")
	output := outputOf(t, 0, "eval", labeltest.Table(t, "data", noisyRows()), "--format", "json", "--predictions", predictions,
		"--extra", labeltest.Table(t, "more", labeltest.Rows("yak")), labeltest.Table(t, "more", labeltest.Rows("zebu")))
	var report map[string]any
	if err := json.Unmarshal([]byte(output), &report); err != nil || report["schema"] != 1.0 || len(report["extra"].([]any)) != 2 {
		t.Fatal(output, err)
	}
	cause, sixClass, averagePrecision, meanAUC := recomputed(t, predictions)
	for name, want := range map[string]float64{
		"cause.macro_f1": cause, "comparable.macro_f1": (5*cause + 1) / 6, "six_class.macro_f1": sixClass,
		"detection.average_precision": averagePrecision, "ranking.mean_auc": meanAUC,
	} {
		protocol, field, _ := strings.Cut(name, ".")
		if got := report[protocol].(map[string]any)[field].(float64); !(math.Abs(got-want) < 1e-9) || got == 1 {
			t.Errorf("%s is %v, and recomputes to %v", name, got, want)
		}
	}
}

func TestEvalReportsKeepUsersTextInert(t *testing.T) {
	t.Parallel()
	rows := noisyRows()
	for i := range labeltest.PerProject {
		rows[i].Project = "=<b>x</b>|\x1b[2J"
	}
	folder := t.TempDir()
	in := func(name string) string { return filepath.Join(folder, name) }
	text := outputOf(t, 0, "eval", labeltest.Table(t, "data", rows), "--fold-count", "2", "--ablations", "--repeats", "2",
		"--extra", labeltest.Table(t, "more", labeltest.Rows("owl", "pig", "yak")),
		"--report", in("r.html"), "--report", in("r.md"), "--predictions", in("p.csv"))
	for content, wanted := range map[string][]string{
		text:                       {`=<b>x</b>|\u001b[2J`, "Over 2 seeds", "paper preset", "raw tokens, symbolic, with augmentation"},
		contentOf(t, in("r.md")):   {`| =\<b\>x\</b\>\|\\u001b\[2J |`, "## Ablations"},
		contentOf(t, in("r.html")): {"=&lt;b&gt;x&lt;/b&gt;|", "Precision by recall", "Recall by rerun budget", "Confusion matrix", "Top mined tokens"},
		contentOf(t, in("p.csv")):  {",'=<b>x</b>|"},
	} {
		for _, want := range wanted {
			if !strings.Contains(content, want) || strings.Contains(content, "ZgotmplZ") {
				t.Errorf("no %q in:\n%s", want, content)
			}
		}
	}
}

func TestEvalStressesEachAblation(t *testing.T) {
	t.Parallel()
	page := filepath.Join(t.TempDir(), "r.html")
	output := outputOf(t, 0, "eval", labeltest.Table(t, "data", labeltest.Rows("ant", "bee")), "--stress", "--ablations", "--format", "json", "--report", page)
	var report eval.Report
	if err := json.Unmarshal([]byte(output), &report); err != nil || len(report.Perturbations) != len(augment.Forms()) || len(report.Ablations) != 7 {
		t.Fatal(output, err)
	}
	for _, ablation := range report.Ablations {
		drop, measured := ablation.CauseDrops[augment.Removable]
		if !measured || drop != 0 && !strings.HasPrefix(ablation.Name, "raw") {
			t.Errorf("%s drops by %v", ablation.Name, ablation.CauseDrops)
		}
	}
	if !strings.Contains(contentOf(t, page), "Drop by perturbation") {
		t.Error("the page has no plot of the drops")
	}
}

func TestATeamTrainsAndEvaluatesOnItsOwnCheckout(t *testing.T) {
	t.Parallel()
	folder, list := t.TempDir(), filepath.Join(t.TempDir(), "flaky.csv")
	listed := labeltest.Checkout(t, folder, labeltest.Rows("ant", "bee", "cat"))
	labeltest.Write(t, list, "test,cause\nant.Gone#check,time\n"+strings.Join(listed, ""))
	text := outputOf(t, 0, "eval", folder, "--flaky-list", list)
	for _, want := range []string{"by-class folds", "unlabelled, not proven stable", "ant.Gone#check", "ranking.mean_auc", "without the code under test"} {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in:\n%s", want, text)
		}
	}

	var files [2]string
	for i := range files {
		path := filepath.Join(t.TempDir(), fmt.Sprintf("%d.model", i))
		var document struct{ Data []eval.SetSummary }
		output := outputOf(t, 0, "train", folder, "--flaky-list", list, "--out", path, "--format", "json")
		if err := json.Unmarshal([]byte(output), &document); err != nil || len(document.Data[0].NotFound) != 1 {
			t.Fatal(output, err)
		}
		trained, err := model.Load(path)
		if err != nil {
			t.Fatal(err)
		}
		if source := trained.Info().Sources[0]; source.Tests != 36 || source.Flaky != 15 || source.Families != 1 {
			t.Errorf("trained on %+v", source)
		}
		files[i] = contentOf(t, path)
	}
	if files[0] != files[1] {
		t.Error("the same data and seed gave two models")
	}
}

func TestDatasetsCheckGatesOnALeak(t *testing.T) {
	t.Parallel()
	rows := noisyRows()
	if text := outputOf(t, 0, "datasets", "check", "--fail-on-leak", labeltest.Table(t, "fair", rows)); !strings.Contains(text, "No leak was found") {
		t.Error(text)
	}
	for i := range rows {
		if rows[i].Label == features.NonFlaky {
			rows[i].Code += "\n"
		}
	}
	leaky := labeltest.Table(t, "leaky", rows)
	outputOf(t, 0, "datasets", "check", leaky)
	if text := outputOf(t, 1, "datasets", "check", "--fail-on-leak", leaky); !strings.Contains(text, "final line break") {
		t.Error(text)
	}
}

func TestEvalScoresAnExistingModel(t *testing.T) {
	t.Parallel()
	data := filepath.Join("..", "..", "..", "examples", "tests.csv")
	var alone, beside eval.Report
	for report, flag := range map[*eval.Report]string{&alone: "--no-training", &beside: "--against=symbolic"} {
		if err := json.Unmarshal([]byte(outputOf(t, 0, "eval", data, flag, "--format", "json")), report); err != nil {
			t.Fatal(err)
		}
	}
	if alone.Validation != "existing" || beside.Existing.Name != "symbolic" || beside.Existing.Cause.MacroF1 != alone.Cause.MacroF1 {
		t.Errorf("alone %+v, beside %+v", alone.Cause, beside.Existing)
	}
	if text := outputOf(t, 0, "eval", data, "--against", "symbolic"); !strings.Contains(text, "Trained here") {
		t.Errorf("no comparison in:\n%s", text)
	}
	outputOf(t, 2, "eval", data, "--no-training", "--ablations")
	outputOf(t, 2, "eval", data, "--against", "missing.model")
}
