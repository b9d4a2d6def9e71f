package app

import (
	"context"
	"errors"
	"regexp"
	"slices"

	"neuroflake/internal/core"
	"neuroflake/internal/execute/runner"
	"neuroflake/internal/execute/runner/detect"
)

// rerunShortName matches what may be the end of an id, such as Class#method or Class.method().
var rerunShortName = regexp.MustCompile(`^[\pL\pN_$.#]+(?:\(\))?$`)

// rerunCompleteNames replaces each name that no runner knows with the id of the test in dir that ends in it, if there is one.
func rerunCompleteNames(ctx context.Context, project *detect.Project, dir string, names []string) ([]string, error) {
	names = slices.Clone(names)
	var unknown []int
	var matchers []func(string) bool
	for i, name := range names {
		if !rerunShortName.MatchString(name) {
			continue
		}
		if _, err := project.Find(ctx, name, ""); errors.As(err, new(runner.Unavailable)) {
			unknown, matchers = append(unknown, i), append(matchers, core.IDMatcher(name))
		}
	}
	if unknown == nil {
		return names, nil
	}
	doc, err := rerunScan(ctx, func(id string) bool {
		return slices.ContainsFunc(matchers, func(fits func(string) bool) bool { return fits(id) })
	}, dir)
	if err != nil {
		return nil, err
	}
	var ids []string
	for i := range doc.Tests {
		ids = append(ids, doc.Tests[i].ID)
	}
	for _, i := range unknown {
		if names[i], err = core.CompleteID(names[i], ids); err != nil {
			return nil, err
		}
	}
	return names, nil
}
