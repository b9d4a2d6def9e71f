package quarantine

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"reflect"
	"testing"
)

const withAnchors = `version: 1
entries:
  - &first
    test: p.A#b
    category: TIMING
    owner: &me '@handle' # On leave in May.
    deadline: &sprint "2027-01-31"
    signatures: &known [&one 'E: one', 'E: two']
  - test: p.A#d
    category: CLOCK
    owner: *me
    deadline: *sprint
    signatures: *known
  - <<: *first
    test: p.A#f
    owner: &me '@other'
  - {test: p.A#h, category: CLOCK, owner: *me, deadline: *sprint, signatures: [*one]}
`

func TestAnEditLeavesWhatOthersShareByAnchors(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	for range 50 {
		text := []byte(withAnchors)
		for range 5 {
			list, err := parse(text)
			if err != nil {
				t.Fatal(err)
			}
			test := "p.A#" + string(rune('a'+random.IntN(8)))
			if list.index(test, "") >= 0 && random.IntN(2) == 0 {
				_, err = list.Remove(test, "")
			} else {
				err = list.put(&Entry{Test: test, Category: "TIMING", Owner: "@handle", Deadline: "2030-01-01", Signatures: []string{"E: one"}})
			}
			edited, encodeErr := list.encode()
			again, parseErr := parse(edited)
			if err := errors.Join(err, encodeErr, parseErr); err != nil || !reflect.DeepEqual(again.Entries, list.Entries) || bytes.Contains(edited, []byte("!!")) {
				t.Fatalf("editing %s in\n%s\ngave\n%s\nerror %v", test, text, edited, err)
			}
			text = edited
		}
	}
}
