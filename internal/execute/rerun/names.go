package rerun

import (
	"context"
	"errors"
	"regexp"
	"slices"

	"neuroflake/internal/core"
	"neuroflake/internal/execute/runner"
	"neuroflake/internal/execute/runner/detect"
)

var javaName = regexp.MustCompile(`^[\pL\pN_$.#]+(?:\(\))?$`)

// CompleteNames replaces each name that no runner knows with the id of the Java test in dir that ends in it, if there is one.
func CompleteNames(ctx context.Context, project *detect.Project, dir string, names []string) error {
	var unknown []int
	var matchers []func(string) bool
	for i, name := range names {
		if !javaName.MatchString(name) {
			continue
		}
		if _, err := project.Find(ctx, name, ""); errors.As(err, new(runner.Unavailable)) {
			unknown, matchers = append(unknown, i), append(matchers, core.IDMatcher(name))
		}
	}
	if unknown == nil {
		return nil
	}
	doc, err := scanOnly(ctx, func(id string) bool {
		return slices.ContainsFunc(matchers, func(fits func(string) bool) bool { return fits(id) })
	}, dir)
	if err != nil {
		return err
	}
	var ids []string
	for i := range doc.Tests {
		ids = append(ids, doc.Tests[i].ID)
	}
	for _, i := range unknown {
		if names[i], err = core.CompleteID(names[i], ids); err != nil {
			return err
		}
	}
	return nil
}
