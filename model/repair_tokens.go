package model

import (
	"maps"
	"math"
	"slices"

	"neuroflake/features"
)

// minRepairProjects is by how many the projects whose repairs add a token must outnumber those that remove it, or the reverse.
const minRepairProjects = 3

// repairTokens mines the tokens that repairs add or remove across projects, such as "sort".
func repairTokens(rows []row) (tokens []string) {
	type cell struct{ family, token string }
	added := map[cell]float64{}
	for _, pair := range repairs(rows) {
		for position, change := range map[int]float64{pair.above: -1, pair.below: 1} {
			for token := range bodyTokens(&rows[position]) {
				added[cell{rows[position].Family, token}] += change
			}
		}
	}
	votes := map[string]float64{}
	for c, change := range added {
		votes[c.token] += max(-1, min(change, 1))
	}
	for _, token := range slices.Sorted(maps.Keys(votes)) {
		if math.Abs(votes[token]) >= minRepairProjects {
			tokens = append(tokens, token)
		}
	}
	return tokens
}

func bodyTokens(r *row) map[string]bool {
	tokens := map[string]bool{}
	for _, term := range r.terms {
		if term.Scope == features.InBody {
			tokens[term.Text] = true
		}
	}
	return tokens
}
