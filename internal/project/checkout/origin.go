package checkout

import (
	"cmp"
	"context"
	"os"
	"strconv"
	"strings"
	"time"
)

// Origin says on what code, and in which run, results came about.
type Origin struct {
	Commit string
	// Edits identifies the uncommitted changes, and is empty if there are none.
	Edits       string
	Branch      string
	Run         string
	Environment string
	// URL is the page of the run, or empty.
	URL string
	// Time orders the states of the code: it is the commit's when git knows it.
	Time time.Time
	// Guessed is true when nothing but the checkout's present state says where the results are from.
	Guessed bool
}

// ciSystem lists the variables of a CI system. The first one that is set gives
// the branch; all that are set make up the run. url is the run's page, if all of its variables are set.
type ciSystem struct {
	commit      string
	branch, run []string
	url         string
}

func ciSystems() []ciSystem {
	words := strings.Fields
	return []ciSystem{
		{"GITHUB_SHA", words("GITHUB_HEAD_REF GITHUB_REF_NAME GITHUB_REF"), words("GITHUB_RUN_ID GITHUB_RUN_ATTEMPT"),
			"$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/actions/runs/$GITHUB_RUN_ID/attempts/$GITHUB_RUN_ATTEMPT"},
		{"CI_COMMIT_SHA", words("CI_MERGE_REQUEST_SOURCE_BRANCH_NAME CI_COMMIT_BRANCH CI_COMMIT_REF_NAME"), words("CI_PIPELINE_ID"), "$CI_JOB_URL"},
		{"CIRCLE_SHA1", words("CIRCLE_BRANCH"), words("CIRCLE_WORKFLOW_ID"), "$CIRCLE_BUILD_URL"},
		{"BUILDKITE_COMMIT", words("BUILDKITE_BRANCH"), words("BUILDKITE_BUILD_ID BUILDKITE_RETRY_COUNT"), "$BUILDKITE_BUILD_URL"},
		{"BUILD_SOURCEVERSION", words("SYSTEM_PULLREQUEST_SOURCEBRANCH BUILD_SOURCEBRANCH"), words("BUILD_BUILDID SYSTEM_JOBATTEMPT"),
			"$SYSTEM_COLLECTIONURI$SYSTEM_TEAMPROJECTID/_build/results?buildId=$BUILD_BUILDID"},
		{"BITBUCKET_COMMIT", words("BITBUCKET_BRANCH"), words("BITBUCKET_BUILD_NUMBER"), "$BITBUCKET_GIT_HTTP_ORIGIN/pipelines/results/$BITBUCKET_BUILD_NUMBER"},
		{"TRAVIS_COMMIT", words("TRAVIS_PULL_REQUEST_BRANCH TRAVIS_BRANCH"), words("TRAVIS_BUILD_ID"), "$TRAVIS_JOB_WEB_URL"},
		{"GIT_COMMIT", words("CHANGE_BRANCH BRANCH_NAME GIT_BRANCH"), words("JOB_NAME BUILD_NUMBER"), "$BUILD_URL"},
	}
}

func originFromCI(getenv func(string) string) Origin {
	for _, system := range ciSystems() {
		origin := Origin{Commit: getenv(system.commit)}
		if origin.Commit == "" {
			continue
		}
		for _, name := range system.branch {
			origin.Branch = cmp.Or(origin.Branch, strings.TrimPrefix(strings.TrimPrefix(getenv(name), "refs/heads/"), "origin/"))
		}
		for _, name := range system.run {
			origin.Run = strings.Trim(origin.Run+"."+getenv(name), ".")
		}
		complete := true
		url := os.Expand(system.url, func(name string) string {
			complete = complete && getenv(name) != ""
			return getenv(name)
		})
		if complete {
			origin.URL = url
		}
		return origin
	}
	return Origin{}
}

// Origin completes what is given, first from the CI's variables and then from git.
// Changes to the files in outputs are not changes to the code.
func (c *Checkout) Origin(ctx context.Context, given Origin, getenv func(string) string, outputs []string) Origin {
	origin, ci := given, originFromCI(getenv)
	origin.Commit, origin.Branch, origin.Run = cmp.Or(given.Commit, ci.Commit), cmp.Or(given.Branch, ci.Branch), cmp.Or(given.Run, ci.Run)
	origin.URL = cmp.Or(given.URL, ci.URL)
	origin.Guessed = origin.Commit == "" && origin.Run == ""
	if c.Repo != nil {
		c.completeFromGit(ctx, &origin, outputs)
	}
	if origin.Time.IsZero() {
		origin.Time = time.Now()
	}
	return origin
}

// completeFromGit ignores git's errors: they mean an unborn branch or a commit that this clone lacks.
func (c *Checkout) completeFromGit(ctx context.Context, origin *Origin, outputs []string) {
	head, _ := c.Repo.Commit(ctx, "HEAD")
	if origin.Commit == "" && head != "" {
		origin.Commit, origin.Edits = head, c.edits(ctx, outputs)
	} else if full, err := c.Repo.Commit(ctx, origin.Commit); err == nil {
		origin.Commit = full
	} else {
		return
	}
	if origin.Branch == "" && origin.Commit == head {
		origin.Branch, _ = c.Repo.Branch(ctx)
	}
	if origin.Time.IsZero() && origin.Edits == "" {
		stamp, _ := c.Repo.Line(ctx, "log", "-1", "--no-show-signature", "--format=%ct", origin.Commit, "--")
		if seconds, err := strconv.ParseInt(stamp, 10, 64); err == nil {
			origin.Time = time.Unix(seconds, 0)
		}
	}
}
