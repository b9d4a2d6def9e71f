package python_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"neuroflake/features"
	"neuroflake/internal/testutil/archivetest"
)

// seenByModel returns all that a test's score is computed from.
func seenByModel(tests []*features.Test) (lines []string) {
	for _, test := range tests {
		line := fmt.Sprint(test.ID, test.Flow, test.BodyCalls, test.FixtureCalls)
		for _, token := range test.Tokens {
			line += " " + token.Text
		}
		for _, name := range test.Names {
			line += fmt.Sprint(" ", name.Text, name.Scope, name.Strength)
		}
		for _, fact := range test.Facts {
			line += fmt.Sprint(" ", fact.Rule, fact.Scope, fact.Strength)
		}
		lines = append(lines, line)
	}
	slices.Sort(lines)
	return lines
}

var (
	// locals holds names that the archives use for nothing else.
	locals   = regexp.MustCompile(`([^.\w])(ready|results|before|original|listener|word|made|job|thread|pool)\b`)
	header   = regexp.MustCompile(`(?m)^( *)(async )?def .*:(  #.*)?\n`)
	deadCode = []string{
		"if False:\n    time.sleep(5)", "while 0:\n    os.environ['A'] = 'b'", "for _ in []:\n    random.random()", "unused = {'a', 'b'}",
		"print('sleep', 'thread')", "'''Sleeps in a thread.'''", "# time.sleep(1)", "pass", "def never():\n    time.sleep(1)", "if None:\n    assert False",
	}
)

func perturb(source []byte, chance *rand.Rand) []byte {
	source = locals.ReplaceAll(source, fmt.Appendf(nil, "${1}sleep_%d_${2}", chance.IntN(100)))
	source = header.ReplaceAllFunc(source, func(line []byte) []byte {
		line, indent := slices.Clone(line), string(header.FindSubmatch(line)[1])+"    "
		for dead := range strings.SplitSeq(deadCode[chance.IntN(len(deadCode))], "\n") {
			line = append(line, indent+dead+"\n"...)
		}
		return line
	})
	if chance.IntN(2) == 0 {
		source = append([]byte("\uFEFF"), bytes.ReplaceAll(source, []byte("\n"), []byte("\r\n"))...)
	}
	return source
}

func TestRenamingDeadCodeAndLineEndsChangeNothing(t *testing.T) {
	t.Parallel()
	archivetest.Each(t, "hazards", func(t *testing.T, archive *txtar.Archive) {
		want := seenByModel(archivetest.Analyse(t, archive))
		for seed := range uint64(4) {
			chance, changed := rand.New(rand.NewPCG(seed, 0)), &txtar.Archive{Files: slices.Clone(archive.Files)}
			for i := range changed.Files {
				changed.Files[i].Data = perturb(changed.Files[i].Data, chance)
			}
			got := seenByModel(archivetest.Analyse(t, changed))
			if len(got) != len(want) {
				t.Fatalf("seed %d: %d tests, want %d", seed, len(got), len(want))
			}
			for i := range got {
				if got[i] != want[i] {
					t.Fatalf("seed %d:\ngot  %s\nwant %s", seed, got[i], want[i])
				}
			}
		}
	})
}
