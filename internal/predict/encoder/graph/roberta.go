// Package graph writes a RoBERTa or BERT checkpoint as an ONNX graph for one sequence,
// with the square attention mask and the averaged node embeddings of GraphCodeBERT.
package graph

import (
	"context"
	"io"
	"slices"

	"neuroflake/internal/predict/encoder/checkpoint"
)

// The graph's inputs and its output, for a sequence of n slots.
const (
	IDs       = "ids"       // int64 [1, n]: token ids.
	Positions = "positions" // int64 [1, n]: rows of the position table.
	Mixture   = "mixture"   // float [1, n, n]: row i weighs the word embeddings that make up slot i.
	Mask      = "mask"      // float [1, 1, n, n]: added to the attention scores of slot i for slot j.
	States    = "states"    // float [1, n, hidden]: the last layer.
)

// Options says how to write a graph.
type Options struct {
	// Int8Sample, if not empty, asks for int8 linear layers fitted to this typical sequence of token ids.
	Int8Sample []int
	// Weights receives the large tensors, and WeightsName is its file's name in the graph's folder.
	Weights     io.Writer
	WeightsName string
}

type network struct {
	builder
	config checkpoint.Config
	sample *sampleRun // Nil for fp32.
	states string     // The output of what has been added so far.
}

// Write returns the graph of a checkpoint.
func Write(ctx context.Context, source *checkpoint.Checkpoint, options Options) ([]byte, error) {
	n := network{builder: builder{weights: options.Weights, weightsName: options.WeightsName}, config: source.Config}
	if len(options.Int8Sample) > 0 {
		n.sample = &sampleRun{config: source.Config, ids: options.Int8Sample}
	}
	const length = -1
	n.input(IDs, int64Type, 1, length)
	n.input(Positions, int64Type, 1, length)
	n.input(Mixture, float32Type, 1, length, length)
	n.input(Mask, float32Type, 1, 1, length, length)
	r := reader{source: source}
	if err := r.walk(ctx, n.addEmbeddings, n.addLayer); err != nil {
		return nil, err
	}
	n.output(States, n.states, 1, length, n.config.Hidden)
	return n.model(), n.err
}

func (n *network) addEmbeddings(e embeddings) {
	if n.sample != nil {
		n.sample.embed(e)
	}
	hidden := n.config.Hidden
	words := n.op("Gather", []string{n.floats(e.words, n.config.Vocabulary, hidden), IDs})
	n.states = n.op("Gather", []string{n.floats(e.positions, checkpoint.Positions, hidden), Positions})
	// Every token has type 0, so that embedding is a bias.
	n.addAndNormalise(n.op("MatMul", []string{Mixture, words}), e.tokenTypes[:hidden], e.norm)
}

func (n *network) addLayer(l layer) {
	var sample layerInputs
	if n.sample != nil {
		sample = n.sample.advance(l)
	}
	product, bias := n.multiply(n.attend(l, sample.joined), l.attended, sample.attended)
	n.addAndNormalise(product, bias, l.attentionNorm)

	product, bias = n.multiply(n.states, l.expand, sample.expand)
	activated := n.op(contrib+":BiasGelu", []string{product, n.floats(bias, len(bias))})
	product, bias = n.multiply(activated, l.contract, sample.contract)
	n.addAndNormalise(product, bias, l.outputNorm)
}

func (n *network) attend(l layer, sample matrix) string {
	hidden := n.config.Hidden
	joined := dense{
		weight: slices.Concat(l.query.weight, l.key.weight, l.value.weight),
		bias:   slices.Concat(l.query.bias, l.key.bias, l.value.bias),
		inputs: hidden, outputs: 3 * hidden,
	}
	product, bias := n.multiply(n.states, joined, sample)
	parts := []string{n.newName("query"), n.newName("key"), n.newName("value")}
	n.node("Split", []string{product}, parts, intAttribute("axis", 2))
	const noPaddingMask = ""
	return n.op(contrib+":MultiHeadAttention", append(parts, n.floats(bias, 3*hidden), noPaddingMask, Mask),
		intAttribute("num_heads", n.config.Heads))
}

func (n *network) addAndNormalise(x string, bias []float32, by norm) {
	hidden := n.config.Hidden
	inputs := []string{x, n.states, n.floats(by.scale, hidden), n.floats(by.shift, hidden), n.floats(bias, hidden)}
	n.states = n.op(contrib+":SkipLayerNormalization", inputs, floatAttribute("epsilon", n.config.Epsilon))
}

// multiply applies a layer's weight, and returns the bias for the next fused operator to add.
func (n *network) multiply(x string, d dense, sample matrix) (product string, bias []float32) {
	if n.sample != nil {
		return n.multiplyInt8(x, d, sample)
	}
	weight := n.floats(transpose(d.weight, d.outputs, d.inputs), d.inputs, d.outputs)
	return n.op("MatMul", []string{x, weight}), d.bias
}

func transpose[T any](values []T, rows, columns int) []T {
	transposed := make([]T, len(values))
	for row := range rows {
		for column, v := range values[row*columns : (row+1)*columns] {
			transposed[column*rows+row] = v
		}
	}
	return transposed
}
