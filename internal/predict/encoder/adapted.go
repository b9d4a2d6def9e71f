package encoder

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"neuroflake/features"
	"neuroflake/internal/predict/encoder/onnxrt"
	"neuroflake/internal/predict/encoder/vectorcache"
	"neuroflake/internal/tuning"
)

// Adapted is an Encoder that runs with a tuned model's adapters.
type Adapted struct {
	*Encoder
	adapters *tuning.Adapters
}

// Adapt returns an *Adapted.
func (e *Encoder) Adapt(adapters *tuning.Adapters) tuning.Encoder { return &Adapted{e, adapters} }

func (a *Adapted) part() part {
	return part{true, a.adapters.Depth, a.adapters.Layers, a.adapters.Rank}
}

func (a *Adapted) key(test *features.Test) vectorcache.Key { return a.keyOf(a.adapters.Digest, test) }

// Embed returns the state of <s> followed by the mean state, after the last tuned layer.
func (a *Adapted) Embed(ctx context.Context, test *features.Test) ([]float32, error) {
	return a.remember(a.key(test), test, a.part(), func(engine *engine) ([]float32, error) { return a.run(ctx, engine, test) })
}

func (a *Adapted) run(ctx context.Context, engine *engine, test *features.Test) ([]float32, error) {
	matrices, err := a.matrices(engine)
	if err != nil {
		return nil, err
	}
	return engine.pool(ctx, [][]leaf{a.window(engine.tokenizer, a.adapters.Shape, test)}, matrices)
}

// Cached says whether Embed would answer without running the model.
func (a *Adapted) Cached(test *features.Test) bool {
	_, ok := a.cache.Get(a.key(test))
	return ok
}

// Load loads the runtime and the weights now, for a caller that wants to fail early.
func (a *Adapted) Load() error {
	engine, err := a.loadPart(a.part())
	if err == nil {
		_, err = a.matrices(engine)
	}
	return err
}

func (a *Adapted) matrices(engine *engine) (matrices []onnxrt.Tensor, err error) {
	weights, size := a.adapters.Weights, 0
	for _, input := range engine.adapters {
		start := size
		if size += input.Rows * input.Columns; size <= len(weights) {
			matrices = append(matrices, onnxrt.Tensor{Shape: []int64{int64(input.Rows), int64(input.Columns)}, Floats: weights[start:size]})
		}
	}
	if size != len(weights) {
		return nil, fmt.Errorf("the model's adapters have %d weights, but %s takes %d", len(weights), a.spec.Model, size)
	}
	return matrices, nil
}

// window returns the start of a test, as much as a tuned encoder reads.
func (e *Encoder) window(tokenizer *tokenizer, shape tuning.Shape, test *features.Test) []leaf {
	tokens, flow := test.Tokens, e.flowOf(test)
	if shape.Input == tuning.Words {
		tokens, flow = distinctWords(tokens, shape.Length), nil
	}
	leaves := leavesOf(tokenizer, tokens[:min(len(tokens), shape.Length)], flow)
	room, nodes := shape.Length, 0
	for i := range leaves {
		l := &leaves[i]
		if l.node = l.node && nodes < maxNodes && len(l.ids) < room; l.node {
			nodes++
		}
		l.ids = l.ids[:min(len(l.ids), room)]
		if room -= l.slots(); room == 0 {
			return leaves[:i+1]
		}
	}
	return leaves
}

// maxWordsPerToken keeps a long string from filling the window.
const maxWordsPerToken = 8

// distinctWords turns code into what an encoder of English knows, until it has enough words.
// Model files rely on its exact result.
func distinctWords(tokens []features.Token, enough int) (words []features.Token) {
	seen := map[string]bool{}
	for _, token := range tokens {
		if len(words) >= enough {
			break
		}
		parts := wordsOf(token.Text)
		if phrase := strings.Join(parts, " "); !seen[phrase] {
			seen[phrase] = true
			for _, part := range parts {
				words = append(words, features.Token{Text: part})
			}
		}
	}
	return words
}

// wordsOf returns the first words of a token in lower case, as get, http and url for getHTTPUrl2.
func wordsOf(text string) (words []string) {
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) }) {
		letters, start := []rune(run), 0
		for end := 1; end <= len(letters); end++ {
			next := letters[end:min(end+2, len(letters))]
			if len(next) > 0 && (!unicode.IsUpper(next[0]) || unicode.IsUpper(letters[end-1]) && !slices.ContainsFunc(next, unicode.IsLower)) {
				continue
			}
			if words, start = append(words, strings.ToLower(string(letters[start:end]))), end; len(words) == maxWordsPerToken {
				return words
			}
		}
	}
	return words
}
