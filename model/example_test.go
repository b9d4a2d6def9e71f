package model_test

import (
	"context"
	"fmt"
	"log"

	"neuroflake/features"
	"neuroflake/model"
)

func ExampleModel_Predict() {
	tests, err := features.Extract("TagsTest.java", []byte(`class TagsTest {
  @Test void prints() { assertEquals("[a, b]", new HashSet<>(tags()).toString()); }
}`), features.Options{})
	if err != nil {
		log.Fatal(err)
	}
	m, err := model.Default()
	if err != nil {
		log.Fatal(err)
	}
	prediction, err := m.Predict(context.Background(), tests[0], nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(prediction.Cause, prediction.Evidence[0].Rule)
	// Output: unordered-collections hash-order
}
