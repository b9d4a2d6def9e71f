package eval

import (
	"cmp"
	"maps"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"neuroflake/features"
	"neuroflake/model"
)

// minedTokensShown fits one line of a report.
const minedTokensShown = 10

// Report is the result of Run. Its Figures are those of the first seed.
type Report struct {
	Schema int `json:"schema"`
	// Validation is "out-of-fold", "inner" when the figures serve for tuning and are not test results,
	// or "existing" when they are those of a model that was trained earlier.
	Validation string        `json:"validation"`
	Data       SetSummary    `json:"data"`
	Extra      []SetSummary  `json:"extra"`
	Settings   Settings      `json:"settings"`
	Folds      []FoldSummary `json:"folds"`
	Figures

	// Existing is the model of Assess, or that of Options.Against.
	Existing *ExistingFigures `json:"existing,omitempty"`
	Rules    []RulePrecision  `json:"rules,omitempty"`
	// ByOuterFold holds the inner figures of each outer fold's training side.
	ByOuterFold    []OuterFigures `json:"by_outer_fold,omitempty"`
	Repeats        []Spread       `json:"repeats,omitempty"`
	WithoutCallees *Comparison    `json:"without_callees,omitempty"`
	Ablations      []Ablation     `json:"ablations,omitempty"`
	Perturbations  []Perturbation `json:"perturbations,omitempty"`
	Leaks          *LeakCheck     `json:"leak_check,omitempty"`
	MinedTokens    []MinedToken   `json:"mined_tokens,omitempty"`
	// Notes says what a reader must know to judge the figures.
	Notes []string `json:"notes"`

	// Predictions holds those of each seed in turn.
	Predictions [][]Prediction `json:"-"`
}

// Settings records what is needed to repeat a run.
type Settings struct {
	Config      model.Config `json:"config"`
	Encoder     string       `json:"encoder"`
	Raw         bool         `json:"raw"`
	SkipCallees bool         `json:"skip_callees"`
	Augment     bool         `json:"augment"`
	Scheme      Scheme       `json:"folds"`
	Seed        uint64       `json:"seed"`
	// Negatives is the size of each project's sample, or 0 for all.
	Negatives  int    `json:"negatives"`
	SampleSeed uint64 `json:"sample_seed"`
}

// FoldSummary counts the two sides of a fold.
type FoldSummary struct {
	Fold          int `json:"fold"`
	Outer         int `json:"outer_fold,omitempty"`
	Tests         int `json:"tests"`
	Flaky         int `json:"flaky"`
	TrainingTests int `json:"training_tests"` // Perturbed copies included.
	// Related counts the rows beyond the fold's own that were kept out of training for their family,
	// and Duplicates those kept out for their canonical form.
	Related    int `json:"related"`
	Duplicates int `json:"duplicates"`
}

// OuterFigures holds the inner figures of one outer fold.
type OuterFigures struct {
	Outer    int       `json:"outer_fold"`
	Measures []Measure `json:"measures"`
}

// Spread describes one measure over consecutive seeds.
type Spread struct {
	Name      string    `json:"name"`
	Mean      float64   `json:"mean"`
	Deviation float64   `json:"standard_deviation"`
	Min       float64   `json:"min"`
	Max       float64   `json:"max"`
	Values    []float64 `json:"values"`
}

// MinedToken is a token that mining chose for a cause.
type MinedToken struct {
	Cause features.Class `json:"cause"`
	Text  string         `json:"text"`
	// ChiSquare is the mean over all folds, counting zero where the token was not chosen.
	ChiSquare float64 `json:"chi_square"`
	Folds     int     `json:"folds"`
}

func (r *crossRun) settings() Settings {
	o := r.options
	settings := Settings{Config: o.Config, Raw: o.Features.Raw, SkipCallees: o.Features.SkipCallees, Augment: o.Augment,
		Scheme: r.corpus.scheme(o.Split), Seed: o.Split.Seed, Negatives: o.Negatives, SampleSeed: o.SampleSeed}
	if o.Encoder != nil {
		settings.Encoder = o.Encoder.Name()
	}
	return settings
}

func (r *crossRun) foldSummaries() []FoldSummary {
	var summaries []FoldSummary
	for _, fold := range r.folds {
		summary := FoldSummary{Fold: fold.Number, Outer: fold.Outer, Tests: len(fold.Test),
			TrainingTests: len(fold.Train), Related: fold.side.related, Duplicates: fold.side.duplicates}
		for _, s := range fold.Test {
			if s.Flaky() {
				summary.Flaky++
			}
		}
		summaries = append(summaries, summary)
	}
	return summaries
}

func (r *crossRun) outerFigures() []OuterFigures {
	var figures []OuterFigures
	for i, fold := range r.folds {
		if fold.Outer != 0 && (i == 0 || r.folds[i-1].Outer != fold.Outer) {
			inner := keep(r.predictions, func(p Prediction) bool { return p.Outer == fold.Outer })
			figures = append(figures, OuterFigures{fold.Outer, Score(inner).Headline()})
		}
	}
	return figures
}

func (r *crossRun) minedTokens() []MinedToken {
	var shown []MinedToken
	for _, cause := range features.Causes() {
		tokens := map[string]MinedToken{}
		for _, m := range r.models {
			for _, token := range m.MinedTokens()[cause] {
				sum := tokens[token.Text]
				tokens[token.Text] = MinedToken{cause, token.Text, sum.ChiSquare + token.ChiSquare/float64(len(r.models)), sum.Folds + 1}
			}
		}
		best := slices.SortedFunc(maps.Values(tokens), func(a, b MinedToken) int {
			return cmp.Or(descending(a.ChiSquare, b.ChiSquare), cmp.Compare(a.Text, b.Text))
		})
		shown = append(shown, best[:min(len(best), minedTokensShown)]...)
	}
	return shown
}

// spreads describes each measure that more than one run has.
func spreads(runs [][]Measure) []Spread {
	var result []Spread
	for _, first := range runs[0] {
		var values []float64
		for _, measure := range slices.Concat(runs...) {
			if measure.Name == first.Name {
				values = append(values, measure.Value)
			}
		}
		if len(values) > 1 {
			mean, deviation := stat.MeanStdDev(values, nil)
			result = append(result, Spread{first.Name, mean, deviation, floats.Min(values), floats.Max(values), values})
		}
	}
	return result
}
