package dtm

import (
	"slices"
	"strings"

	"neuroflake/features"
	"neuroflake/internal/lang/languages"
)

// Group is one value of the symbolic vector: a family of related words.
type Group struct {
	Name  string
	Class features.Class
}

// seeded lists the families that API knowledge gives, with the words that start them in any language.
// Each platform adds the names of its own libraries and types.
var seeded = []struct {
	Group
	words string
}{
	{Group{"waiting", features.AsyncWait}, "sleep await wait waiting timeout seconds milliseconds delay eventually until poll retry idle"},
	{Group{"network", features.AsyncWait}, "socket http https server client connect connected connection port host endpoint channel request response rpc cluster broker remote"},
	{Group{"futures", features.AsyncWait}, "future futures latch async callback promise listener subscribe subscriber publish consumer producer receive received send event message"},
	{Group{"threads", features.Concurrency}, "thread threads executor pool submit worker parallel concurrent concurrently interrupt interrupted scheduler task"},
	{Group{"atomics", features.Concurrency}, "atomic increment decrement"},
	{Group{"locks", features.Concurrency}, "lock unlock barrier semaphore acquire release mutex"},
	{Group{"clocks", features.Time}, "clock stopwatch duration time date now instant millis nano nanos timestamp calendar zone timezone utc epoch day days hour hours minute month year elapsed expiry expiration expires expired ttl"},
	{Group{"collections", features.UnorderedCollections}, "json mapper serialize serializer serialized hash map keys values iterator entries xml yaml declared fields"},
	{Group{"persistence", features.OrderDependency}, "repository database db dao sql table file files directory dir folder path store persist save cache registry singleton naming lookup bind property"},
}

// Groups returns the 16 groups of the symbolic vector: nine families of known
// words, one group for each class's other mined tokens, and one for all tokens of any cause.
func Groups() []Group {
	var groups []Group
	for _, family := range seeded {
		groups = append(groups, family.Group)
	}
	for _, class := range features.Classes() {
		groups = append(groups, Group{"other " + string(class), class})
	}
	return append(groups, Group{"any cause", features.Flaky})
}

// Grouping maps a term to the indices of its groups.
type Grouping map[string][]int

// Fixed returns the grouping of Java's known words alone, which needs no training.
func Fixed() Grouping { return FixedFor(languages.Default.SnippetPath()) }

// FixedFor is Fixed for the language of a file. Platforms keep their words apart, so that a new one changes no other's scores.
func FixedFor(file string) Grouping {
	g, platform := Grouping{}, languages.For(file).Platform()
	for i, family := range seeded {
		words := strings.Fields(family.words + " " + platform.Words[family.Name])
		slices.Sort(words)
		for _, word := range slices.Compact(words) {
			g[word] = append(g[word], i)
		}
	}
	return g
}

// Grouping puts each mined token in the family of its class that one of its
// words belongs to, or else with the other tokens of its class.
func (v Vocabulary) Grouping() Grouping {
	g, known, anyCause := Grouping{}, Fixed(), len(Groups())-1
	for c, class := range features.Classes() {
		for _, token := range v[class] {
			group := len(seeded) + c
			for word := range strings.FieldsSeq(token.Text) {
				if families := known[word]; len(families) > 0 && seeded[families[0]].Class == class {
					group = families[0]
				}
			}
			g[token.Text] = append(g[token.Text], group)
			if class != features.NonFlaky && !slices.Contains(g[token.Text], anyCause) {
				g[token.Text] = append(g[token.Text], anyCause)
			}
		}
	}
	return g
}

// Match is one value of the symbolic vector.
type Match struct {
	// Sum adds up the weights of the group's distinct terms.
	Sum float64
	// Best is the weightiest of them, or nil.
	Best *Term
}

// Vector returns the symbolic vector of the terms within one scope, in the order of Groups.
func (g Grouping) Vector(terms []Term, scope features.Scope) (vector [16]Match) {
	var counted []*Term
	for i := range terms {
		term := &terms[i]
		if term.Scope != scope {
			continue
		}
		groups := g[term.Text]
		if len(groups) == 0 {
			continue
		}
		gain := term.Weight
		if at := slices.IndexFunc(counted, func(t *Term) bool { return t.Text == term.Text }); at < 0 {
			counted = append(counted, term)
		} else {
			gain -= counted[at].Weight
			if gain > 0 {
				counted[at] = term
			}
		}
		for _, group := range groups {
			match := &vector[group]
			match.Sum += max(gain, 0)
			if match.Best == nil || term.Weight > match.Best.Weight {
				match.Best = term
			}
		}
	}
	return vector
}
