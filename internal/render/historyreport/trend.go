package historyreport

import (
	"time"

	"neuroflake/internal/track/history"
)

// trend plots days, with gaps for those without runs.
type trend struct {
	First, Last string
	// Shares is that of any plot. Lost has the same columns, as high as the seconds lost in each.
	Shares, Lost plot
}

// trendOf returns nil for no days.
func trendOf(days []history.Day) *trend {
	if len(days) == 0 {
		return nil
	}
	const secondsPerDay = 24 * 60 * 60
	number := func(day history.Day) int {
		start, _ := time.Parse(time.DateOnly, day.Date) // A store has checked it.
		return int(start.Unix() / secondsPerDay)
	}
	last := days[len(days)-1]
	// A few days would each fill a wide part of the chart.
	const minDays = 14
	length := max(minDays, number(last)-number(days[0])+1)
	first := number(last) - length + 1
	daysEach := (length + plotColumns - 1) / plotColumns
	columns := make([]column, (length+daysEach-1)/daysEach)
	for _, day := range days {
		columns[min(max(0, number(day)-first)/daysEach, len(columns)-1)].add(day.Date, day.Totals)
	}
	t := &trend{First: history.DateOf(time.Unix(int64(first)*secondsPerDay, 0)), Last: last.Date, Shares: plotOf(columns, true), Lost: plotOf(columns, false)}
	most := 0.0
	for _, c := range columns {
		most = max(most, c.LostSeconds)
	}
	t.Lost.Top = roundUp(max(most, 1))
	if most > time.Minute.Seconds() {
		t.Lost.Top = time.Minute.Seconds() * roundUp(most/time.Minute.Seconds())
	}
	for i := range t.Lost.Columns {
		c := &t.Lost.Columns[i]
		c.FlakeHeight, c.FailureHeight = 100*c.LostSeconds/t.Lost.Top, 0
	}
	return t
}
