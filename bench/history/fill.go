//go:build linux

package main

import (
	"context"
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"time"

	"neuroflake/internal/core"
	"neuroflake/internal/track/history"
	"neuroflake/internal/track/history/postgres"
	"neuroflake/internal/track/history/sqlite"
)

// fill stores results like those of ingest, one commit a day and one transaction each. It only skips writing and parsing XML.
func fill(folder string) error {
	const commits, tests, perReport = 200, 100_000, 100
	ctx, random := context.Background(), rand.New(rand.NewPCG(3, 4))
	store, err := create(ctx, folder)
	if err != nil {
		return err
	}
	defer store.Close()
	results := make([]history.Result, tests)
	for test := range results {
		results[test].Key.ID = core.JoinID(classOf(test), methodOf(test))
	}
	for commit := range commits {
		for test := range results {
			results[test].Attempts = attemptsOf(test, random)
		}
		var reports []*history.Report
		revision := history.Revision{Commit: fmt.Sprint(commit), Branch: "main", Time: time.Now().AddDate(0, 0, commit-commits)}
		for part := range slices.Chunk(results, perReport) {
			identity := sha256.Sum256(fmt.Append(nil, commit, part[0].Key.ID))
			reports = append(reports, &history.Report{Identity: identity[:16], Stamp: identity[16:], Revision: revision, Source: "junit", Recorded: revision.Time, Results: part})
		}
		if _, err := store.Import(ctx, history.Stream(reports...)); err != nil {
			return err
		}
	}
	return nil
}

func attemptsOf(test int, random *rand.Rand) []history.Attempt {
	pass, element := history.Attempt{Outcome: core.Passed, Duration: time.Duration(random.IntN(1000)) * time.Millisecond}, failureOf(random)
	if element == "" {
		return []history.Attempt{pass}
	}
	headline := fmt.Sprintf("java.lang.AssertionError: expected:<%d> but was:<0>", test)
	failure := history.Attempt{Outcome: core.Failed, Signature: headline + " in Basket.total", Trace: headline + trace}
	if element == "flakyFailure" {
		return []history.Attempt{failure, pass}
	}
	failure.Duration = pass.Duration
	return []history.Attempt{failure}
}

func create(ctx context.Context, folder string) (history.Store, error) {
	location := os.Getenv("NEUROFLAKE_HISTORY")
	if location == "" {
		return sqlite.Create(ctx, sqlite.DefaultPath(folder))
	}
	address, err := postgres.ParseAddress(location)
	if err != nil {
		return nil, err
	}
	return postgres.Create(ctx, address)
}
