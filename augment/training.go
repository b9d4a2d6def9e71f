package augment

import (
	"math/rand/v2"
	"slices"
	"strings"

	"neuroflake/features"
	"neuroflake/internal/lang/java/perturb"
)

// The paper's shares of samples that are perturbed.
const (
	commonClassShare = 0.5
	rareClassShare   = 0.95
)

// ForTraining returns a copy of a training sample, perturbed by a random mix of the Training forms.
// As in the paper, half of the non-flaky samples get a copy, and 95% of the flaky ones.
// It returns false for the others, and for a source that cannot be perturbed.
// The draw depends on the source too, so one seed serves a whole data set.
func ForTraining(source []byte, options Options) (perturbed []byte, ok bool) {
	original, err := Parse(source)
	if err != nil {
		return nil, false
	}
	defer original.parsed.Release()
	random := original.parsed.Random(options.Seed, options.Method)
	share := rareClassShare
	if options.Label == features.NonFlaky || options.Label == "" {
		share = commonClassShare
	}
	if random.Float64() >= share {
		return nil, false
	}
	result, err := original.Apply(trainingMix(random), options)
	if err != nil || !result.Changed {
		return nil, false
	}
	return result.Source, true
}

// trainingMix draws one form that adds a decoy, which fits every method, and each other form with even odds.
func trainingMix(random *rand.Rand) string {
	var names []string
	for _, form := range Forms() {
		if form.Group == Training {
			names = append(names, form.Name)
		}
	}
	withDecoys := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name == perturb.NeutralNames })
	certain := withDecoys[random.IntN(len(withDecoys))]
	return strings.Join(slices.DeleteFunc(names, func(name string) bool { return name != certain && random.IntN(2) == 0 }), "+")
}
