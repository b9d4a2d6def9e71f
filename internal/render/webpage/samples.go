package webpage

import (
	"embed"
	"strings"

	"neuroflake/internal/lang/languages"
)

// samples holds a flaky test under the name of each language.
//
//go:embed samples
var samples embed.FS

type pageLanguage struct {
	Name   string `json:"name"`
	Title  string `json:"title"`
	Sample string `json:"sample"`
}

func pageLanguages() (list []pageLanguage) {
	for _, name := range languages.Names() {
		sample, _ := samples.ReadFile("samples/" + name + ".txt") // A language without one starts empty.
		list = append(list, pageLanguage{name, languages.Title(name), strings.TrimSpace(strings.ReplaceAll(string(sample), "\r", ""))})
	}
	return list
}
