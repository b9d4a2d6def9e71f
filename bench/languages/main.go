// Command languages labels, scores and trains on the repositories of repositories.csv, for the languages other than Java.
//
//	languages label   WORK CLONES [GROUP...]   mines each history, and chooses the commits to analyse
//	languages analyse WORK CLONES [GROUP...]   analyses those commits
//	languages score   WORK FLAKYCAT            compares the approaches and the baselines
//	languages train   WORK FLAKYCAT MODEL      writes the built-in model
//
// CLONES holds owner/name clones, which may be bare. WORK keeps each step's results; label skips what is there.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
)

func main() {
	if err := run(context.Background(), os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "languages:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string) error {
	switch {
	case len(args) >= 3 && args[0] == "label":
		return eachRepository(args[3:], func(r repository) error { return r.label(ctx, args[1], args[2]) })
	case len(args) >= 3 && args[0] == "analyse":
		return eachRepository(args[3:], func(r repository) error { return r.analyse(ctx, args[1], args[2]) })
	case len(args) == 3 && args[0] == "score":
		return score(ctx, os.Stdout, args[1], args[2])
	case len(args) == 4 && args[0] == "train":
		return train(ctx, args[1], args[2], args[3])
	}
	return errors.New("usage: languages label|analyse WORK CLONES [GROUP...], score WORK FLAKYCAT, or train WORK FLAKYCAT MODEL")
}

// eachRepository goes on after a failure, since a step takes minutes. A repository's name may stand for its group.
func eachRepository(groups []string, step func(repository) error) (failures error) {
	for _, r := range repositories() {
		if len(groups) > 0 && !slices.Contains(groups, r.group) && !slices.Contains(groups, r.name) {
			continue
		}
		if err := step(r); err != nil {
			failures = errors.Join(failures, fmt.Errorf("%s: %w", r.name, err))
		}
	}
	return failures
}
