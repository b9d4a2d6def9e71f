package dtm_test

import (
	"fmt"
	"log"

	"neuroflake/dtm"
	"neuroflake/features"
)

func ExampleMine() {
	bodies := map[features.Class]string{features.AsyncWait: "pause(); check();", features.NonFlaky: "add(); check();"}
	var documents []dtm.Document
	for class, body := range bodies {
		test, err := features.Method("", []byte("void t() {"+body+"}"), "", features.Options{})
		if err != nil {
			log.Fatal(err)
		}
		for _, project := range []string{"a", "b", "c", "d"} {
			documents = append(documents, dtm.Document{Terms: dtm.NameTerms(test), Class: class, Project: project})
		}
	}
	for _, token := range dtm.Mine(documents, dtm.Options{TopK: 5, MaxP: 0.05, MinProjects: 3, Presence: true})[features.AsyncWait] {
		fmt.Printf("%s: χ² %.0f in %d projects\n", token.Text, token.ChiSquare, token.Projects)
	}
	// Output: pause: χ² 4 in 4 projects
}
