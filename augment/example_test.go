package augment_test

import (
	"fmt"
	"log"

	"neuroflake/augment"
)

func ExampleSource_Apply() {
	source, err := augment.Parse([]byte(`@Test void adds() { int total = cart.total(); assertEquals(3, total); }`))
	if err != nil {
		log.Fatal(err)
	}
	result, err := source.Apply("neutral-names", augment.Options{Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s\n", result.Source)
	// Output: @Test void adds() { int v1 = cart.total(); assertEquals(3, v1); }
}
