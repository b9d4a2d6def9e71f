package graph

import (
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"math"

	"neuroflake/internal/predict/encoder/checkpoint"
)

// dense is a linear layer, with its weight stored as [outputs, inputs].
type dense struct {
	weight, bias    []float32
	inputs, outputs int
}

type norm struct{ scale, shift []float32 }

type embeddings struct {
	words, positions, tokenTypes []float32
	norm                         norm
}

type layer struct {
	query, key, value, attended, expand, contract dense
	attentionNorm, outputNorm                     norm
}

// reader takes the network's parts from a checkpoint, and keeps the first error.
type reader struct {
	source *checkpoint.Checkpoint
	seen   func([]float32) // If set, it is shown every tensor.
	err    error
}

func (r *reader) tensor(name string, shape ...int) (values []float32) {
	if r.err == nil {
		values, r.err = r.source.Tensor(name, shape...)
	}
	if r.seen != nil {
		r.seen(values)
	}
	return values
}

func (r *reader) dense(name string, inputs, outputs int) dense {
	return dense{r.tensor(name+".weight", outputs, inputs), r.tensor(name+".bias", outputs), inputs, outputs}
}

func (r *reader) norm(name string) norm {
	hidden := r.source.Config.Hidden
	return norm{r.tensor(name+".LayerNorm.weight", hidden), r.tensor(name+".LayerNorm.bias", hidden)}
}

// positions returns the table as RoBERTa has it, which starts at row 2.
func (r *reader) positions() []float32 {
	hidden, unused := r.source.Config.Hidden, 0
	if r.source.Config.BERT {
		unused = 2
	}
	return append(make([]float32, unused*hidden), r.tensor("embeddings.position_embeddings.weight", checkpoint.Positions-unused, hidden)...)
}

// walk visits the embeddings and then each layer, holding one at a time in memory.
func (r *reader) walk(ctx context.Context, first func(embeddings), next func(layer)) error {
	config := r.source.Config
	hidden := config.Hidden
	e := embeddings{
		words:      r.tensor("embeddings.word_embeddings.weight", config.Vocabulary, hidden),
		positions:  r.positions(),
		tokenTypes: r.tensor("embeddings.token_type_embeddings.weight", config.TokenTypes, hidden),
		norm:       r.norm("embeddings"),
	}
	if r.err != nil {
		return r.err
	}
	first(e)
	for i := range config.Layers {
		if err := ctx.Err(); err != nil {
			return err
		}
		prefix := fmt.Sprintf("encoder.layer.%d.", i)
		l := layer{
			query:         r.dense(prefix+"attention.self.query", hidden, hidden),
			key:           r.dense(prefix+"attention.self.key", hidden, hidden),
			value:         r.dense(prefix+"attention.self.value", hidden, hidden),
			attended:      r.dense(prefix+"attention.output.dense", hidden, hidden),
			attentionNorm: r.norm(prefix + "attention.output"),
			expand:        r.dense(prefix+"intermediate.dense", hidden, config.Intermediate),
			contract:      r.dense(prefix+"output.dense", config.Intermediate, hidden),
			outputNorm:    r.norm(prefix + "output"),
		}
		if r.err != nil {
			return r.err
		}
		next(l)
	}
	return nil
}

// Digest writes to a hash everything of a checkpoint that the graph uses, so
// that equal weights give an equal sum in either file format.
func Digest(ctx context.Context, source *checkpoint.Checkpoint, hash io.Writer) error {
	c := source.Config
	fmt.Fprintln(hash, c.Vocabulary, c.Hidden, c.Intermediate, c.Layers, c.Heads, c.Epsilon)
	r := reader{source: source, seen: func(values []float32) {
		for len(values) > 0 {
			size := min(len(values), 1<<16)
			_, _ = hash.Write(littleEndian(values[:size])) // A hash never fails.
			values = values[size:]
		}
	}}
	return r.walk(ctx, func(embeddings) {}, func(layer) {})
}

func littleEndian(values []float32) []byte {
	data := make([]byte, 4*len(values))
	for i, v := range values {
		binary.LittleEndian.PutUint32(data[4*i:], math.Float32bits(v))
	}
	return data
}
