package app

import (
	"context"

	"neuroflake/internal/track/history"
)

// HistoryExport hands write all reports of a history, which is open meanwhile.
func HistoryExport(ctx context.Context, source HistorySource, write func(history.Reports) error) error {
	return readWhole(ctx, source, write)
}
