package runner

import "slices"

// Quoter is a Suite whose runner can be told some plans on its own command line.
type Quoter interface {
	// Quote returns a shell line that does what a plan asks, or "" if the runner alone cannot.
	Quote(plan Plan) string
}

// Only returns the plan that runs one test.
func Only(id string) Plan { return Plan{Steps: []Step{{Tests: []string{id}}}} }

// Tests returns the ids of all steps in order, repeats included.
func (p Plan) Tests() []string {
	var ids []string
	for _, step := range p.Steps {
		ids = append(ids, step.Tests...)
	}
	return ids
}

// Rounds returns how often the plan lists each of its tests, and those tests once. It returns 0 for a plan
// that is anything but the same tests over and over, which is all that a runner's own flags can ask for.
func (p Plan) Rounds() (rounds int, once []string) {
	all := p.Tests()
	if len(all) == 0 {
		return 1, nil
	}
	once = all[:len(Distinct(all))]
	if rounds = len(all) / len(once); !slices.Equal(all, slices.Repeat(once, rounds)) {
		return 0, nil
	}
	return rounds, once
}

// Distinct returns a list without its repeats.
func Distinct(list []string) []string {
	seen := make(map[string]bool, len(list))
	return slices.DeleteFunc(slices.Clone(list), func(item string) bool {
		repeated := seen[item]
		seen[item] = true
		return repeated
	})
}

// Tell passes entries to OnEntry, if it is set.
func (p Plan) Tell(entries ...Entry) {
	for _, entry := range entries {
		if p.OnEntry != nil {
			p.OnEntry(entry)
		}
	}
}
