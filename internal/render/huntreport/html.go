package huntreport

import (
	_ "embed"
	"html/template"
	"io"
	"strings"

	"neuroflake/internal/base/plaintext"
	"neuroflake/internal/base/textfile"
	"neuroflake/internal/execute/hunt"
)

//go:embed page.html
var page string

//go:embed style.css
var styleSheet string

// Style returns the page's style sheet, which that of fix shares.
func Style() template.CSS { return template.CSS(styleSheet) }

const (
	// linesAround is how much source is shown on each side of a root cause.
	linesAround = 3
	// maxSourceBytes is far above any file that people edit.
	maxSourceBytes = 16 << 20
)

type sourceLine struct {
	Number  int
	Text    string
	IsCause bool
}

// excerpt returns the source around a place, or nothing if it cannot be read: the page is whole without it.
func excerpt(place hunt.Place) (lines []sourceLine) {
	text, err := textfile.Read(place.File, maxSourceBytes)
	if err != nil || place.Line == 0 {
		return nil
	}
	for i, line := range strings.Split(string(text), "\n") {
		if number := i + 1; number >= place.Line-linesAround && number <= place.Line+linesAround {
			lines = append(lines, sourceLine{number, line, number == place.Line})
		}
	}
	return lines
}

// proof is one test beneath a root cause.
type proof struct {
	hunt.Result
	Finding hunt.Finding
}

func writeHTML(w io.Writer, r *hunt.Report) error {
	results := map[string]hunt.Result{}
	for _, result := range r.Results {
		results[result.ID] = result
	}
	proofs := func(root hunt.RootCause) (all []proof) {
		for _, id := range root.Tests {
			for _, finding := range results[id].Findings {
				if finding.RootKey == root.Key {
					all = append(all, proof{results[id], finding})
				}
			}
		}
		return all
	}
	parsed, err := template.New("page").Funcs(template.FuncMap{"style": Style, "headline": headline, "where": where, "excerpt": excerpt, "advice": advice,
		"proofs": proofs, "lists": lists, "coverage": coverageText, "count": plaintext.Count}).Parse(page)
	if err != nil {
		return err
	}
	return parsed.Execute(w, r)
}
