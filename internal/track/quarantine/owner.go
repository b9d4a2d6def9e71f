package quarantine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/hmarr/codeowners"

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
	rules := ReadCodeOwners(project)
	owners := rules.Of(test.File)
	if i := slices.IndexFunc(owners, func(owner string) bool { return checkOwner(owner) == nil }); i >= 0 {
		return owners[i], rules.file
	}
	return mainAuthor(ctx, project, test), "git blame"
}

// CodeOwners is a project's CODEOWNERS file. Its zero value has no rule.
type CodeOwners struct {
	file  string
	rules codeowners.Ruleset
}

// ReadCodeOwners looks where GitHub and GitLab do.
func ReadCodeOwners(project *checkout.Checkout) CodeOwners {
	for _, file := range []string{".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS", ".gitlab/CODEOWNERS"} {
		if rules := project.Read(file); rules != "" {
			return CodeOwners{file, parseCodeOwners(rules)}
		}
	}
	return CodeOwners{}
}

func parseCodeOwners(rules string) codeowners.Ruleset {
	// GitLab allows more in a name than GitHub does, and checkOwner judges it anyway.
	anyOwner := codeowners.OwnerMatchFunc(func(name string) (codeowners.Owner, error) { return codeowners.Owner{Value: name}, nil })
	var ruleset codeowners.Ruleset
	for line := range strings.Lines(rules) {
		// Like GitHub, pass over a line that is no rule, such as the heading of a GitLab section.
		rule, _ := codeowners.ParseFile(strings.NewReader(line), codeowners.WithOwnerMatchers([]codeowners.OwnerMatcher{anyOwner}))
		ruleset = append(ruleset, rule...)
	}
	return ruleset
}

// Of returns the owners in the last rule that matches a file.
func (c CodeOwners) Of(file string) []string {
	var owners []string
	if rule, err := c.rules.Match(file); err == nil && rule != nil {
		for _, owner := range rule.Owners {
			owners = append(owners, owner.Value)
		}
	}
	return owners
}

// mainAuthor returns the person who wrote most of a test's first lines.
func mainAuthor(ctx context.Context, project *checkout.Checkout, test checkout.Declaration) string {
	if project.Repo == nil {
		return ""
	}
	const blamedLines = 12 // A judgement: about the length of a test.
	// Without blame there is just no suggestion.
	blame, _ := project.Repo.Run(ctx, "blame", "--line-porcelain", "-w", "-L", fmt.Sprintf("%d,+%d", max(1, test.Line), blamedLines), "--", test.File)
	lines, best := map[string]int{}, ""
	for line := range strings.Lines(string(blame)) {
		address, found := strings.CutPrefix(line, "author-mail ")
		address = strings.Trim(address, "<>\n")
		if !found || address == "not.committed.yet" || checkOwner(address) != nil {
			continue
		}
		lines[address]++
		if lines[address] > lines[best] {
			best = address
		}
	}
	return best
}
