// Command discovery compares the Kotlin tests that scan finds with those in the runner's own reports.
// Run each checkout's tests with Maven or Gradle first, and then: go run ./bench/discovery CHECKOUT...
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"neuroflake/features"
	"neuroflake/internal/core"
	"neuroflake/internal/predict/scan"
	"neuroflake/internal/project/sourcetree"
	"neuroflake/internal/track/testreport"
)

func main() {
	for _, checkout := range os.Args[1:] {
		compare(checkout)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// compare prints each id on which the two differ, and then the counts.
func compare(checkout string) {
	listed, ranClasses := reported(checkout)
	languageOf, kotlinText := scanned(checkout)
	counts := map[string]int{}
	differs := func(kind, id string) {
		counts[kind]++
		fmt.Println(kind, id)
	}
	for id := range listed {
		switch name := core.NameOf(id); {
		case languageOf[id] != "":
			counts[languageOf[id]]++
		case strings.Contains(kotlinText, `"`+name+`"`), strings.Contains(kotlinText, "`"+name+"`"), strings.Contains(kotlinText, "fun "+name+"("):
			differs("missed", id)
		default:
			differs("named-at-run-time", id)
		}
	}
	for id, language := range languageOf {
		switch class, _ := core.SplitID(id); {
		case language != "kotlin" || listed[id]:
		case ranClasses[class]:
			differs("invented", id)
		default:
			differs("class-not-run", id)
		}
	}
	fmt.Printf("%s: %d found, %d missed, %d invented; %d named at run time, %d in classes that were not run\n", checkout,
		counts["kotlin"], counts["missed"], counts["invented"], counts["named-at-run-time"], counts["class-not-run"])
}

func reported(checkout string) (ids, classes map[string]bool) {
	ids, classes = map[string]bool{}, map[string]bool{}
	for _, path := range must(doublestar.Glob(os.DirFS(checkout), "**/{surefire-reports,test-results}/**/TEST-*.xml")) {
		for _, test := range must(testreport.ReadFile(filepath.Join(checkout, path))).Tests {
			if class, _ := core.SplitID(test.ID); !test.Setup {
				ids[test.ID], classes[class] = true, true
			}
		}
	}
	if len(ids) == 0 {
		log.Fatalf("%s has no reports: run its tests first", checkout)
	}
	return ids, classes
}

func scanned(checkout string) (languageOf map[string]string, kotlinText string) {
	builder := features.NewBuilder(features.Options{SkipCallees: true})
	var text strings.Builder
	for _, source := range must(scan.Find(context.Background(), []string{checkout}, nil, sourcetree.Options{})).Sources {
		content := must(os.ReadFile(source.Path))
		if must(builder.Add(source.Path, content)); filepath.Ext(source.Path) == ".kt" {
			text.Write(content)
		}
	}
	index := must(builder.Build())
	languageOf = map[string]string{}
	for i := range index.Len() {
		test := index.Test(i)
		languageOf[test.ID] = test.Language()
	}
	return languageOf, text.String()
}
