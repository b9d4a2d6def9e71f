package datasets_test

import (
	"fmt"
	"log"

	"neuroflake/datasets"
)

func ExampleLoad() {
	set, err := datasets.Load("../examples/tests.csv", datasets.Options{})
	if err != nil {
		log.Fatal(err)
	}
	first := set.Rows[0]
	fmt.Println(set.Kind, len(set.Rows), first.Project, first.Label, first.HasCause())
	// Output: table 24 shop async-wait true
}
