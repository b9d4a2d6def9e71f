package bpe

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

	"neuroflake/internal/base/textfile"
)

// maxTableBytes is over fifty times the size of RoBERTa's vocabulary.
const maxTableBytes = 64 << 20

// Tables holds a tokenizer's files in one spelling, whatever encoding, line endings
// or indentation they were saved with.
type Tables struct{ Vocabulary, Merges []byte }

// ReadTables reads and checks the tokenizer's files in a folder.
func ReadTables(dir string) (Tables, error) {
	path := filepath.Join(dir, VocabularyFile)
	text, err := textfile.Read(path, maxTableBytes)
	if err != nil {
		return Tables{}, err
	}
	var ids map[string]int
	if err := json.Unmarshal(text, &ids); err != nil {
		return Tables{}, fmt.Errorf("%s: not a map from tokens to ids: %w", path, err)
	}
	owners := make(map[int]string, len(ids))
	for token, id := range ids {
		if other, taken := owners[id]; taken {
			return Tables{}, fmt.Errorf("%s: %q and %q both have id %d", path, min(token, other), max(token, other), id)
		}
		owners[id] = token
	}
	vocabulary, err := json.Marshal(ids)
	if err != nil {
		return Tables{}, err
	}
	merges, err := readMerges(filepath.Join(dir, MergesFile), ids)
	return Tables{vocabulary, merges}, err
}

func readMerges(path string, ids map[string]int) ([]byte, error) {
	text, err := textfile.Read(path, maxTableBytes)
	if err != nil {
		return nil, err
	}
	var merges []byte
	for i, line := range strings.Split(string(text), "\n") {
		pair := strings.Fields(line)
		if len(pair) == 0 || strings.HasPrefix(pair[0], "#version") {
			continue
		}
		if len(pair) != 2 {
			return nil, fmt.Errorf("%s:%d: a merge is two tokens, not %d", path, i+1, len(pair))
		}
		for _, token := range []string{pair[0], pair[1], pair[0] + pair[1]} {
			if _, ok := ids[token]; !ok {
				return nil, fmt.Errorf("%s:%d: %q is not in %s", path, i+1, token, VocabularyFile)
			}
		}
		merges = fmt.Appendf(merges, "%s %s\n", pair[0], pair[1])
	}
	if len(merges) == 0 {
		return nil, fmt.Errorf("%s: no merges", path)
	}
	return merges, nil
}
