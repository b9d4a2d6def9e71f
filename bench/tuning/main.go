// Command tuning measures tuned models on FlakeBench, for docs/benchmarks/tuning.md.
//
//	go run ./bench/tuning [flags] DATA RUN...
//
// DATA holds the public sets. A RUN is symbolic, neural, light, fused or layout, followed by any
// changes to its model.Config as JSON. Unlike eval, it embeds non-flaky tests only if their risk is tuned.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"neuroflake/datasets"
	"neuroflake/eval"
	"neuroflake/features"
	"neuroflake/internal/predict/encoder"
	"neuroflake/model"
)

var (
	name    = flag.String("encoder", encoder.MiniLM, "the encoder, which must be installed")
	extra   = flag.String("extra", "flakycat,idoft", "the sets that only train, in DATA unless the path is absolute")
	inner   = flag.Bool("inner", false, "validate on inner folds: 1 and 2 after training on 3 and 4, and the reverse")
	only    = flag.Int("fold", 0, "hold out only this fold in a layout run")
	every   = flag.Int("every", 1, "score one in so many non-flaky tests, which then stands for the others")
	causes  = flag.Bool("causes", false, "leave out the tests that have no cause, which is quicker")
	raw     = flag.Bool("raw", false, "use tokens as written")
	augment = flag.Bool("augment", false, "also train on perturbed copies")
	stress  = flag.String("stress", "", "forms under which to score the flaky tests again, with commas between")
)

func main() {
	flag.Parse()
	if flag.NArg() < 2 || *every < 1 {
		fmt.Fprintln(os.Stderr, "usage: tuning [flags] DATA RUN...")
		os.Exit(2)
	}
	if err := measure(context.Background(), flag.Arg(0), flag.Args()[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "tuning:", err)
		os.Exit(1)
	}
}

func measure(ctx context.Context, data string, runs []string) error {
	base, err := encoder.Open(encoder.Settings{}, encoder.Spec{Model: *name, Precision: encoder.Int8, DataFlow: encoder.KnowsDataFlow(*name)})
	if err != nil {
		return err
	}
	defer base.Close()
	tuner, err := encoder.NewTuner(ctx, base, encoder.TuneOptions{
		Say: func(message string) { fmt.Fprintln(os.Stderr, message) }, Progress: func(string, int, int) {}})
	if err != nil {
		return err
	}
	folds, err := loadFolds(ctx, data)
	if err != nil {
		return err
	}
	var baseline []eval.Prediction
	for _, run := range runs {
		config, err := configOf(run)
		if err != nil {
			return fmt.Errorf("%s: %w", run, err)
		}
		fmt.Println(run)
		if strings.HasPrefix(run, "layout") {
			if err := measureLayout(ctx, folds, config, tuner); err != nil {
				return err
			}
			continue
		}
		models, err := train(ctx, folds, config, tuner)
		if err != nil {
			return err
		}
		predictions, err := predict(ctx, folds, models, tuner, func(s *eval.Sample) *features.Test {
			if config.EmbedForCause && !s.HasCause() {
				return nil
			}
			return s.Test
		})
		if err != nil {
			return err
		}
		report(predictions, baseline)
		if run == "symbolic" {
			baseline = predictions
		}
		if *stress != "" {
			if err := measureStress(ctx, folds, models, tuner, predictions); err != nil {
				return err
			}
		}
	}
	return nil
}

func loadFolds(ctx context.Context, data string) ([]eval.Fold, error) {
	var paths []string
	for set := range strings.FieldsFuncSeq("flakebench,"+*extra, func(r rune) bool { return r == ',' }) {
		if !filepath.IsAbs(set) {
			set = filepath.Join(data, set)
		}
		paths = append(paths, set)
	}
	sets, err := datasets.LoadAll(paths, datasets.Options{})
	if err != nil {
		return nil, err
	}
	for _, set := range sets {
		set.Rows = slices.DeleteFunc(set.Rows, func(r datasets.Row) bool { return *causes && !r.HasCause() })
	}
	corpus, err := eval.Prepare(ctx, sets[0], sets[1:], eval.Options{Features: features.Options{Raw: *raw}, Augment: *augment, Config: model.Config{Seed: 1}})
	if err != nil {
		return nil, err
	}
	folds, err := corpus.Folds(eval.Split{Inner: *inner})
	return slices.DeleteFunc(folds, func(f eval.Fold) bool {
		return *inner && (f.Number <= 2) != (f.Outer <= 2)
	}), err
}

func configOf(run string) (config model.Config, err error) {
	kind, changes, changed := strings.Cut(run, "{")
	preset, known := map[string]string{"symbolic": "default", "fused": "default", "light": "light", "neural": "light", "layout": "paper"}[kind]
	if !known {
		return config, errors.New("unknown run")
	}
	if config, err = model.Preset(preset); kind != "symbolic" {
		config = config.Tuned()
		config.Channels = model.Fused
	}
	if kind == "neural" || kind == "layout" {
		config.Channels = model.Neural
	}
	if changed {
		decoder := json.NewDecoder(strings.NewReader("{" + changes))
		decoder.DisallowUnknownFields()
		err = decoder.Decode(&config)
	}
	return config, err
}

// train returns each fold's model. Inner folds come in pairs that share theirs.
func train(ctx context.Context, folds []eval.Fold, config model.Config, tuner model.Encoder) ([]*model.Model, error) {
	models := make([]*model.Model, len(folds))
	for i, fold := range folds {
		if twin := slices.IndexFunc(folds[:i], func(f eval.Fold) bool { return f.Number == fold.Outer && f.Outer == fold.Number }); twin >= 0 {
			models[i] = models[twin]
			continue
		}
		var err error
		if models[i], err = model.Train(ctx, fold.Train, model.Training{Config: config, Encoder: tuner}); err != nil {
			return nil, err
		}
	}
	return models, nil
}

// predict scores each held-out row in the form that view gives it, unless that is nil.
func predict(ctx context.Context, folds []eval.Fold, models []*model.Model, tuner model.Encoder, view func(*eval.Sample) *features.Test) (all []eval.Prediction, err error) {
	for i, fold := range folds {
		for _, s := range fold.Test {
			test := view(s)
			if test == nil || !s.Flaky() && s.Number%*every != 0 {
				continue
			} else if !s.Flaky() {
				standing := *s
				standing.Weight, s = float64(*every), &standing
			}
			p, err := models[i].Predict(ctx, test, tuner)
			if err != nil {
				return nil, err
			}
			all = append(all, eval.Prediction{Sample: s, Fold: fold.Number, Outer: fold.Outer, Risk: p.Risk, Class: p.Class, Cause: p.Cause})
		}
	}
	return all, nil
}
