package eval

import (
	"context"
	"fmt"

	"neuroflake/augment"
	"neuroflake/model"
)

// Ablation holds the figures of one variant of the model, on the folds of the main run.
type Ablation struct {
	Name     string    `json:"name"`
	Measures []Measure `json:"measures"`
	// CauseDrops holds, in a stress test, the largest drop of cause.macro_f1 under each group of forms, in points.
	CauseDrops map[augment.Group]float64 `json:"cause_drops_pp,omitempty"`
}

// variant changes one thing about a run.
type variant struct {
	name    string
	options Options
}

func variants(base Options) ([]variant, error) {
	paper, err := model.Preset("paper")
	if err != nil {
		return nil, err
	}
	paper.Seed, paper.Channels = base.Config.Seed, base.Config.Channels
	tuned := base.Config.Tuning != model.Tuning{}
	if tuned {
		paper = paper.Tuned()
	}
	var all []variant
	add := func(wanted bool, name string, change func(*Options)) {
		if options := base; wanted {
			change(&options)
			if options.Config.Channels == model.Symbolic {
				options.Encoder, options.Config.Tuning = nil, model.Tuning{}
			}
			all = append(all, variant{name, options})
		}
	}
	channels, symbols, encoded := base.Config.Channels, base.Config.Symbols, base.Encoder != nil
	add(encoded && channels != model.Symbolic, "symbolic only", func(o *Options) { o.Config.Channels = model.Symbolic })
	add(encoded && channels != model.Neural, "neural only", func(o *Options) { o.Config.Channels = model.Neural })
	add(encoded && channels != model.Fused, "fused", func(o *Options) { o.Config.Channels = model.Fused })
	add(base.Config.Tuning.Epochs > 0, "frozen encoder", func(o *Options) {
		o.Config.Epochs, o.Config.Tuning.Epochs = o.Config.Epochs+o.Config.Tuning.Epochs, 0
	})
	add(channels != model.Neural && symbols != model.FixedSymbols && !base.Features.Raw, "fixed symbols only", func(o *Options) { o.Config.Symbols = model.FixedSymbols })
	add(channels != model.Neural && symbols != model.MinedSymbols, "mined symbols only", func(o *Options) { o.Config.Symbols = model.MinedSymbols })
	add(base.Augment, "without augmentation", func(o *Options) { o.Augment = false })
	add(!base.Augment, "with augmentation", func(o *Options) { o.Augment = true })
	add(true, "paper preset", func(o *Options) { o.Config, o.Augment = paper, true })
	// Raw tokens share no embedding with canonical ones, so an encoder would add hours here.
	raw := func(copies bool) func(*Options) {
		return func(o *Options) {
			o.Features.Raw, o.Augment, o.Config.Channels, o.Config.Symbols = true, copies, model.Symbolic, model.MinedSymbols
		}
	}
	add(!base.Features.Raw, "raw tokens, symbolic", raw(false))
	add(!base.Features.Raw, "raw tokens, symbolic, with augmentation", raw(true))
	return all, nil
}

func (s study) ablate(ctx context.Context) error {
	if !s.first.options.Ablations {
		return nil
	}
	all, err := variants(s.first.options)
	if err != nil {
		return err
	}
	s.report.Ablations = []Ablation{{Name: "as configured", Measures: s.report.Headline(), CauseDrops: largestCauseDrops(s.report.Perturbations)}}
	corpora := map[[2]bool]*Corpus{{s.first.options.Features.Raw, s.first.options.Augment}: s.first.corpus}
	for _, v := range all {
		ablation, err := s.runVariant(ctx, v, corpora)
		if err != nil {
			return fmt.Errorf("ablation %q: %w", v.name, err)
		}
		s.report.Ablations = append(s.report.Ablations, ablation)
	}
	return nil
}

// runVariant reuses the corpora, which are keyed by raw tokens and augmentation, and adds to them.
func (s study) runVariant(ctx context.Context, v variant, corpora map[[2]bool]*Corpus) (Ablation, error) {
	raw, copies := v.options.Features.Raw, v.options.Augment
	corpus := corpora[[2]bool{raw, copies}]
	var err error
	if other := corpora[[2]bool{raw, !copies}]; corpus == nil && other != nil {
		corpus, err = other.augmented(ctx, copies)
	} else if corpus == nil {
		corpus, err = Prepare(ctx, s.data, s.extra, v.options)
	}
	if err != nil {
		return Ablation{}, err
	}
	corpora[[2]bool{raw, copies}] = corpus
	run, err := corpus.crossValidate(ctx, v.options)
	if err != nil {
		return Ablation{}, err
	}
	ablation := Ablation{Name: v.name, Measures: Score(run.predictions).Headline()}
	if v.options.Stress && s.report.Cause != nil {
		stressed, err := run.stressWith(ctx, StressOptions{Seed: v.options.Config.Seed, FlakyOnly: true})
		if err != nil {
			return ablation, err
		}
		ablation.CauseDrops = largestCauseDrops(stressed.Perturbations)
	}
	return ablation, nil
}

func largestCauseDrops(perturbations []Perturbation) map[augment.Group]float64 {
	drops := map[augment.Group]float64{}
	for _, p := range perturbations {
		if largest, seen := drops[p.Group]; p.Cause != nil && (!seen || p.Cause.DropPP > largest) {
			drops[p.Group] = p.Cause.DropPP
		}
	}
	return drops
}
