package quarantine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"

	"neuroflake/internal/project/checkout"
)

const (
	// groupWords make any name a group's; groupNames do so only as the whole name.
	groupWords = "team teams squad group guild crew devs developers maintainers owners reviewers engineering engineers everyone bot"
	groupNames = "all anyone nobody none someone tbd todo unassigned unknown qa dev devops sre infra platform backend frontend core ci support"
)

// checkOwner refuses what is plainly not one person. No list can know every team's name.
func checkOwner(owner string) error {
	name := strings.ToLower(strings.TrimSpace(owner))
	local, _, _ := strings.Cut(strings.TrimPrefix(name, "@"), "@")
	words := strings.FieldsFunc(local, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	switch {
	case len(words) == 0:
		return errors.New("it needs an owner: one person's name, handle or address")
	case strings.ContainsAny(name, "/;&,") || strings.Count(name, "@") > 1 || strings.Contains(name, " and "),
		slices.Contains(strings.Fields(groupNames), strings.Join(words, "")),
		slices.ContainsFunc(words, func(word string) bool { return slices.Contains(strings.Fields(groupWords), word) }):
		return fmt.Errorf("the owner %q is a team or a placeholder; name one person", owner)
	}
	return nil
}

// suggestOwner names a person for a test and says where the name is from, or returns "".
func suggestOwner(ctx context.Context, project *checkout.Checkout, test checkout.Declaration) (owner, source string) {
	if test.File == "" {
		return "", ""
	}
	for _, file := range []string{".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS", ".gitlab/CODEOWNERS"} {
		if rules := project.Read(file); rules != "" {
			owners := codeOwners(rules, test.File)
			if i := slices.IndexFunc(owners, func(owner string) bool { return checkOwner(owner) == nil }); i >= 0 {
				return owners[i], file
			}
			break
		}
	}
	return mainAuthor(ctx, project, test), "git blame"
}

// codeOwners returns the owners in the last rule that matches a file.
func codeOwners(rules, file string) []string {
	var owners []string
	for line := range strings.Lines(rules) {
		line, _, _ = strings.Cut(line, "#")
		fields := strings.Fields(strings.ReplaceAll(line, `\ `, "\x00"))
		if len(fields) == 0 || strings.HasPrefix(strings.TrimPrefix(fields[0], "^"), "[") {
			continue
		}
		pattern := strings.TrimSuffix(strings.ReplaceAll(fields[0], "\x00", " "), "/")
		if !strings.Contains(pattern, "/") {
			pattern = "**/" + pattern
		}
		pattern = strings.TrimPrefix(pattern, "/")
		// "docs/*" owns the files of docs, but not those of its folders.
		if doublestar.MatchUnvalidated(pattern, file) || !strings.HasSuffix(pattern, "/*") && doublestar.MatchUnvalidated(pattern+"/**", file) {
			owners = fields[1:]
		}
	}
	return owners
}

// mainAuthor returns the person who wrote most of a test's first lines.
func mainAuthor(ctx context.Context, project *checkout.Checkout, test checkout.Declaration) string {
	if project.Repo == nil {
		return ""
	}
	// Without blame there is just no suggestion.
	blame, _ := project.Repo.Run(ctx, "blame", "--line-porcelain", "-w", "-L", fmt.Sprintf("%d,+12", max(1, test.Line)), "--", test.File)
	lines, best := map[string]int{}, ""
	for line := range strings.Lines(string(blame)) {
		address, found := strings.CutPrefix(line, "author-mail ")
		if address = strings.Trim(address, "<>\n"); found && address != "not.committed.yet" && checkOwner(address) == nil {
			if lines[address]++; lines[address] > lines[best] {
				best = address
			}
		}
	}
	return best
}
