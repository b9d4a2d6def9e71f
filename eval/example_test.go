package eval_test

import (
	"context"
	"fmt"
	"log"

	"neuroflake/datasets"
	"neuroflake/eval"
	"neuroflake/features"
	"neuroflake/model"
)

func ExampleRun() {
	data, err := datasets.Load("../examples/tests.csv", datasets.Options{})
	if err != nil {
		log.Fatal(err)
	}
	config, err := model.Preset("default")
	if err != nil {
		log.Fatal(err)
	}
	report, err := eval.Run(context.Background(), data, nil, eval.Options{Config: config})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(report.Folds), "folds")
	for _, measure := range report.Headline() {
		fmt.Println(measure.Name)
	}
	// Output:
	// 4 folds
	// cause.macro_f1
	// six_class.macro_f1
	// detection.average_precision
}

// Another learner can be measured on the same folds. This one learns nothing, and always names one cause.
func ExampleScore() {
	data, err := datasets.Load("../examples/tests.csv", datasets.Options{})
	if err != nil {
		log.Fatal(err)
	}
	corpus, err := eval.Prepare(context.Background(), data, nil, eval.Options{})
	if err != nil {
		log.Fatal(err)
	}
	folds, err := corpus.Folds(eval.Split{})
	if err != nil {
		log.Fatal(err)
	}
	var predictions []eval.Prediction
	for _, fold := range folds {
		for _, sample := range fold.Test {
			predictions = append(predictions, eval.Prediction{Sample: sample, Fold: fold.Number, Class: features.NonFlaky, Cause: features.AsyncWait})
		}
	}
	fmt.Printf("%.2f\n", eval.Score(predictions).Detection.AUC)
	// Output: 0.50
}
