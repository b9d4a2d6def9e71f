package triage

import (
	"bytes"
	"context"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"neuroflake/internal/base/lazy"
	"neuroflake/internal/project/checkout"
)

// lookBack is how many commits count as the recent past. It is a judgement.
const lookBack = 30

// maxComparedLines spares generated and vendored files a comparison token by token. It is a judgement.
const maxComparedLines = 2000

// change is a commit, or the uncommitted work.
type change struct {
	commit, subject string
	files           []*fileChange
}

type fileChange struct {
	// old is empty for a new file, and path for a deleted one.
	old, path        string
	oldBlob, newBlob string
	// before and after are nil for a version that was not read.
	before, after *source
	hunks         []hunk
}

type hunk struct {
	// The starts count from 1. An empty side starts at the line after the gap.
	oldStart, newStart int
	removed, added     []string
	before, after      side
	// matters is false when only comments, layout or the project's own version changed.
	matters bool
}

func (c *change) String() string {
	if c.commit == "" {
		return "the uncommitted work"
	}
	return fmt.Sprintf("commit %.8s", c.commit)
}

func (f *fileChange) name() string {
	if f.path == "" {
		return f.old
	}
	return f.path
}

func gitDiff(ctx context.Context, project *checkout.Checkout, command string, args ...string) ([]*change, error) {
	out, err := project.Repo.Run(ctx, slices.Concat([]string{"-c", "core.quotePath=false", "-c", "core.bigFileThreshold=1m", command,
		"--patch", "--full-index", "--unified=0", "--inter-hunk-context=0", "--find-renames", "--no-color", "--no-ext-diff", "--no-textconv", "--src-prefix=a/", "--dst-prefix=b/"}, args, []string{"--"})...)
	if err != nil {
		return nil, err
	}
	changes := parseChanges(out)
	return changes, readVersions(ctx, project, changes, command == "diff" && len(args) == 1)
}

// recentChanges returns the uncommitted work, which may be empty, and then the
// latest commits, newest first. The oldest commit of a clone is no change.
func recentChanges(ctx context.Context, project *checkout.Checkout) ([]*change, error) {
	work, err := gitDiff(ctx, project, "diff", "HEAD")
	if err != nil {
		return nil, err
	}
	untracked, err := project.Repo.Run(ctx, "ls-files", "-z", "--others", "--exclude-standard")
	if err != nil {
		return nil, err
	}
	for file := range strings.SplitSeq(string(untracked), "\x00") {
		if checkout.IsCode(file) && !checkout.IsInstalled(file) {
			added := newSource(file, project.Read(file))
			all := hunk{oldStart: 1, newStart: 1, added: added.lines, before: sideOf(nil, file, 1, nil), after: sideOf(added, file, 1, added.lines), matters: true}
			work[0].files = append(work[0].files, &fileChange{path: file, hunks: []hunk{all}})
		}
	}
	commits, err := gitDiff(ctx, project, "log", "--first-parent", "-m", "--min-parents=1", "--no-show-signature", "-n", strconv.Itoa(lookBack), "--format=%x01%H %s", "HEAD")
	if err != nil {
		return nil, err
	}
	return append(work, commits[1:]...), nil
}

// parseChanges reads patches. The first change holds what comes before any commit's header.
func parseChanges(patch []byte) []*change {
	current, file := &change{}, &fileChange{}
	changes := []*change{current}
	for raw := range bytes.Lines(patch) {
		switch line := strings.TrimRight(string(raw), "\r\n"); {
		case strings.HasPrefix(line, "\x01"):
			current, file = &change{}, &fileChange{}
			current.commit, current.subject, _ = strings.Cut(line[1:], " ")
			changes = append(changes, current)
		case strings.HasPrefix(line, "diff --git "):
			// This name serves for a binary or an empty file, which gets no other.
			_, name, _ := strings.Cut(line, " b/")
			file = &fileChange{old: name, path: name}
			current.files = append(current.files, file)
		default:
			file.parseLine(line)
		}
	}
	return changes
}

var (
	ownVersion = lazy.Regexp(`^\s*(?:"version"\s*:|version\s*=)`)
	pomVersion = lazy.Regexp(`^\s*<(?:version|tag|project\.build\.outputTimestamp)>`)
)

// onlyReleases reports whether a hunk just gives the project a new version.
func (c *change) onlyReleases(file string, h hunk) bool {
	pattern := ownVersion()
	switch path.Base(file) {
	case "pom.xml":
		// A dependency's version looks the same, so only the commit can tell.
		pattern = pomVersion()
		if !strings.HasPrefix(c.subject, "[maven-release-plugin]") {
			return false
		}
	case "package.json", "gradle.properties":
	default:
		return false
	}
	return !slices.ContainsFunc(slices.Concat(h.removed, h.added), func(line string) bool { return !pattern.MatchString(line) })
}

func (f *fileChange) parseLine(line string) {
	if fields := strings.SplitN(line, " ", 4); len(fields) == 4 && fields[0] == "@@" {
		f.hunks = append(f.hunks, hunk{oldStart: hunkStart(fields[1]), newStart: hunkStart(fields[2])})
	} else if len(f.hunks) == 0 {
		f.parseHeader(line)
	} else if h := &f.hunks[len(f.hunks)-1]; strings.HasPrefix(line, "-") {
		h.removed = append(h.removed, line[1:])
	} else if strings.HasPrefix(line, "+") {
		h.added = append(h.added, line[1:])
	}
}

func (f *fileChange) parseHeader(line string) {
	for prefix, name := range map[string]*string{"--- a/": &f.old, "+++ b/": &f.path, "rename from ": &f.old, "rename to ": &f.path} {
		if rest, found := strings.CutPrefix(line, prefix); found {
			*name = strings.TrimSuffix(rest, "\t")
		}
	}
	if blobs, found := strings.CutPrefix(line, "index "); found {
		blobs, _, _ = strings.Cut(blobs, " ")
		f.oldBlob, f.newBlob, _ = strings.Cut(blobs, "..")
	} else if strings.HasPrefix(line, "new file mode") {
		f.old = ""
	} else if strings.HasPrefix(line, "deleted file mode") {
		f.path = ""
	}
}

// hunkStart reads "-12,0" or "+7".
func hunkStart(field string) int {
	number, count, _ := strings.Cut(strings.TrimLeft(field, "+-"), ",")
	start, _ := strconv.Atoi(number)
	if count == "0" {
		start++
	}
	return start
}
