package app

import (
	"context"
	"errors"

	"neuroflake/internal/predict/scan"
)

// ExplainOptions are the options of Explain.
type ExplainOptions struct {
	Scanner *Scanner
	Sources Sources
	// ID is a test's id, or any end of it that fits one test.
	ID       string
	History  HistorySource
	Progress func(stage string, done, total int)
}

// ExplainResult is the result of Explain.
type ExplainResult struct {
	Explanation *scan.Explanation
	// Text returns a source, for excerpts.
	Text func(path string) ([]byte, error)
}

// Explain gathers everything behind one test's risk.
func Explain(ctx context.Context, options ExplainOptions) (*ExplainResult, error) {
	input, err := options.Sources.find(ctx)
	if err != nil {
		return nil, BadInput(err)
	}
	scanner := options.Scanner.settings
	scanner.Progress = options.Progress
	explanation, err := scanner.Explain(ctx, input, options.ID)
	if errors.As(err, new(*scan.UnknownTestError)) {
		return nil, BadInput(err)
	} else if err != nil {
		return nil, err
	}
	document := explanation.Document()
	if err := options.History.UpdateRisks(ctx, document); err != nil {
		return nil, err
	}
	explanation.Update(document)
	return &ExplainResult{explanation, input.Text}, nil
}
