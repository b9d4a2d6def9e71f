package encoder

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"neuroflake/internal/testutil/encodertest"
	"neuroflake/internal/tuning"
)

// tinyJob has two causes, which differ in one word.
func tinyJob() tuning.Job {
	job := tuning.Job{Shape: tuning.Shape{Input: tuning.Code, Length: 40, Rank: 2}, Settings: tuning.Settings{
		Seed: 1, Symbols: 1, Hidden: 4, FrozenEpochs: 1, Epochs: 20, Batch: 4, NetworkRate: 0.01, AdapterRate: 0.02, Dropout: 0.1, FocalGamma: 2}}
	for i := range 12 {
		test := testOf(fmt.Sprintf("$x = %d ; %s ( $x ) ; %s", i, []string{"wwwwww", "ssssss"}[i%2], strings.Repeat("b ; ", i)))
		job.Examples = append(job.Examples, tuning.Example{Test: test, Symbols: []float32{1}, Flaky: i < 6, RiskWeight: 0.1, Cause: i % 2, CauseWeight: 1})
	}
	return job
}

func tinyTuner(t *testing.T, precision Precision, say func(string)) *Tuner {
	t.Helper()
	settings := emptySettings(t)
	settings.Threads = 1
	spec := pullTiny(t, settings, precision, 1)
	spec.DataFlow = true
	return must(NewTuner(t.Context(), open(t, settings, spec), TuneOptions{Python: encodertest.Python(t), Say: say, Progress: func(string, int, int) {}}))
}

func TestTheRuntimeComputesWhatPyTorchLearnt(t *testing.T) {
	t.Parallel()
	for precision, layers := range map[Precision]int{FP32: 2, Int8: 1} {
		var losses []float64
		tuner := tinyTuner(t, precision, func(message string) {
			var epoch int
			var loss float64
			if _, err := fmt.Sscanf(message, "epoch %d of 20: loss %g", &epoch, &loss); err == nil {
				losses = append(losses, loss)
			}
		})
		job := tinyJob()
		job.Shape.Layers, job.Settings.FirstToken = layers, precision == FP32
		result := must(tuner.Tune(t.Context(), job)) // It fails unless the two agree.
		if len(losses) != 20 || losses[19] > losses[0]/2 {
			t.Errorf("%s: the losses are %v", precision, losses)
		}

		if precision == Int8 {
			continue
		}
		// The comparison must be able to fail: here with the embeddings of the encoder before tuning.
		var untuned []float32
		frozen := tuner.Adapt(&tuning.Adapters{Shape: result.Shape, Weights: make([]float32, len(result.Adapters)), Digest: "zero"})
		for _, example := range job.Examples[:4] {
			untuned = append(untuned, must(frozen.Embed(t.Context(), example.Test))[:encodertest.TinyWidth]...)
		}
		wantError(t, tuner.compare(t.Context(), job, result, untuned), "differs between PyTorch and ONNX Runtime")

		_, err := tuner.Adapt(&tuning.Adapters{Shape: result.Shape, Weights: result.Adapters[1:]}).Embed(t.Context(), job.Examples[0].Test)
		wantError(t, err, "weights, but example/tiny takes")
	}
}

func TestAKilledTuningResumesToTheSameResult(t *testing.T) {
	t.Parallel()
	job := tinyJob()
	whole := tinyTuner(t, FP32, func(string) {})
	want := must(whole.Tune(t.Context(), job))

	ctx, kill := context.WithCancel(t.Context())
	defer kill()
	var said []string
	tuner := tinyTuner(t, FP32, func(message string) {
		if said = append(said, message); strings.HasPrefix(message, "epoch 2 ") {
			kill()
		}
	})
	if _, err := tuner.Tune(ctx, job); !errors.Is(err, context.Canceled) {
		t.Fatalf("error = %v", err)
	}
	said = nil
	got := must(tuner.Tune(t.Context(), job))
	if !reflect.DeepEqual(got, want) || !slices.ContainsFunc(said, func(m string) bool { return strings.HasPrefix(m, "resuming after step") }) {
		t.Errorf("equal: %v, after %q", reflect.DeepEqual(got, want), said)
	}
	if left := must(filepath.Glob(filepath.Join(tuner.kept.Dir, "jobs", "*", "*"))); len(left) > 0 {
		t.Errorf("the job left %q", left)
	}
	said = nil
	if again := must(tuner.Tune(t.Context(), job)); !reflect.DeepEqual(again, want) || len(said) != 1 {
		t.Errorf("a finished job ran again: %q", said)
	}

	job.Settings.Seed++
	if other := must(whole.Tune(t.Context(), job)); slices.Equal(other.Adapters, want.Adapters) {
		t.Error("another seed gave the same adapters")
	}
}

// Model files rely on these exact words.
func TestDistinctWords(t *testing.T) {
	var words []string
	for _, token := range distinctWords(testOf(`getHTTPUrl2 ( MAX_WAIT , "Größe·1·ok" ) ; list1 list2 max_wait a·b·c·d·e·f·g·h·i last never`).Tokens, 17) {
		words = append(words, token.Text)
	}
	if got, want := strings.Join(words, " "), "get http url max wait größe ok list a b c d e f g h last"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
