package dtm

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat/distuv"

	"neuroflake/features"
)

// Document is one labelled test. One labelled features.Flaky counts only against the non-flaky class.
type Document struct {
	Terms   []Term
	Class   features.Class
	Project string
}

// Options are the filters of mining.
type Options struct {
	// TopK is the most tokens kept for one class.
	TopK int `json:"top_k"`
	// MaxP is the p-value that a token must stay below.
	MaxP float64 `json:"max_p"`
	// MinProjects is the number of projects that a token must occur in.
	MinProjects int `json:"min_projects"`
	// Presence tests whether a token occurs at all, instead of its TF-IDF value.
	Presence bool `json:"presence"`
}

// Token is a mined term with its statistics.
type Token struct {
	Text      string  `json:"text"`
	ChiSquare float64 `json:"chi_square"`
	P         float64 `json:"p"`
	Projects  int     `json:"projects"`
}

// Vocabulary holds each class's tokens, best first.
type Vocabulary map[features.Class][]Token

// Mine tests each term, for each class, against the other classes, and keeps
// those that are significantly more common in the class.
func Mine(documents []Document, options Options) Vocabulary {
	t := tabulate(documents, options.Presence)
	vocabulary := Vocabulary{}
	for class := range features.Classes() {
		var tokens []Token
		for i := range t.columns {
			c := &t.columns[i]
			if c.projects < options.MinProjects {
				continue
			}
			if chi, favours := t.chiSquare(c, class); favours {
				if p := (distuv.ChiSquared{K: 1}).Survival(chi); p < options.MaxP {
					tokens = append(tokens, Token{c.text, chi, p, c.projects})
				}
			}
		}
		slices.SortFunc(tokens, func(a, b Token) int {
			return cmp.Or(cmp.Compare(b.ChiSquare, a.ChiSquare), strings.Compare(a.Text, b.Text))
		})
		vocabulary[features.Classes()[class]] = slices.Clone(tokens[:min(len(tokens), options.TopK)])
	}
	return vocabulary
}

// Indices of classes in a table, after the five causes.
const (
	nonFlaky = 5 + iota
	unknownCause
	numLabels
)

// table holds, for each term, the sum of its values in each class.
type table struct {
	columns   []column
	documents [numLabels]float64
}

type column struct {
	text                string
	sums                [numLabels]float64
	documents, projects int
	lastDocument        int
	lastProject         string
	place               int // In the current document's cells.
}

type cell struct {
	column int
	value  float64
}

func tabulate(documents []Document, presence bool) *table {
	documents = slices.Clone(documents)
	slices.SortStableFunc(documents, func(a, b Document) int { return strings.Compare(a.Project, b.Project) })
	t, index := &table{}, map[string]int{}
	rows := make([][]cell, len(documents))
	for i, document := range documents {
		rows[i] = t.count(document, i+1, index, presence)
	}
	classes := features.Classes()
	for i, row := range rows {
		label := slices.Index(classes, documents[i].Class)
		if label < 0 {
			label = unknownCause
		}
		if !presence {
			t.weighByIDF(row, len(documents))
		}
		t.documents[label]++
		for _, c := range row {
			t.columns[c.column].sums[label] += c.value
		}
	}
	return t
}

func (t *table) count(document Document, number int, index map[string]int, presence bool) (row []cell) {
	for _, term := range document.Terms {
		at, ok := index[term.Text]
		if !ok {
			at, index[term.Text] = len(t.columns), len(t.columns)
			t.columns = append(t.columns, column{text: term.Text})
		}
		c := &t.columns[at]
		if c.lastDocument != number {
			if c.documents == 0 || c.lastProject != document.Project {
				c.projects++
			}
			c.documents, c.lastDocument, c.lastProject, c.place = c.documents+1, number, document.Project, len(row)
			row = append(row, cell{column: at})
		}
		if presence {
			row[c.place].value = max(row[c.place].value, term.Weight)
		} else {
			row[c.place].value += term.Weight
		}
	}
	return row
}

// weighByIDF applies smoothed inverse document frequency and scales the row to unit length.
func (t *table) weighByIDF(row []cell, documents int) {
	var squares float64
	for i, c := range row {
		row[i].value *= 1 + math.Log(float64(1+documents)/float64(1+t.columns[c.column].documents))
		squares += row[i].value * row[i].value
	}
	for i := range row {
		row[i].value /= math.Sqrt(squares)
	}
}

// chiSquare compares a term's mass in a class with the class's share of the documents.
func (t *table) chiSquare(c *column, class int) (statistic float64, favours bool) {
	var mass, documents float64
	for label := range numLabels {
		if label != unknownCause || class == nonFlaky {
			mass, documents = mass+c.sums[label], documents+t.documents[label]
		}
	}
	expected := mass * t.documents[class] / documents
	excess := c.sums[class] - expected
	if !(excess > 0) {
		return 0, false
	}
	return excess*excess/expected + excess*excess/(mass-expected), true
}
