package graph

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas32"

	"neuroflake/internal/predict/encoder/checkpoint"
)

// matrix has one row for each token.
type matrix = blas32.General

func newMatrix(rows, columns int) matrix {
	return matrix{Rows: rows, Cols: columns, Stride: columns, Data: make([]float32, rows*columns)}
}

// layerInputs holds what each linear map of a layer received.
type layerInputs struct{ joined, attended, expand, contract matrix }

// sampleRun takes one sequence through the network in plain Go, a layer at a time,
// to show the quantiser the range of every channel.
type sampleRun struct {
	config checkpoint.Config
	ids    []int
	states matrix
}

func (s *sampleRun) embed(e embeddings) {
	const firstPosition = 2
	hidden := s.config.Hidden
	s.states = newMatrix(len(s.ids), hidden)
	for i := range s.states.Data {
		token, channel := i/hidden, i%hidden
		s.states.Data[i] = e.words[s.ids[token]*hidden+channel] + e.positions[firstPosition*hidden+i] + e.tokenTypes[channel]
	}
	s.normalise(s.states, e.norm)
}

func (s *sampleRun) advance(l layer) layerInputs {
	x := s.states
	attended := s.attend(l.query.apply(x), l.key.apply(x), l.value.apply(x))
	middle := s.normalise(add(l.attended.apply(attended), x), l.attentionNorm)
	activated := l.expand.apply(middle)
	for i, v := range activated.Data {
		activated.Data[i] = v * float32(1+math.Erf(float64(v)/math.Sqrt2)) / 2
	}
	s.states = s.normalise(add(l.contract.apply(activated), middle), l.outputNorm)
	return layerInputs{x, attended, middle, activated}
}

func (d dense) apply(x matrix) matrix {
	y := matrix{Rows: x.Rows, Cols: d.outputs, Stride: d.outputs, Data: slices.Repeat(d.bias, x.Rows)}
	blas32.Gemm(blas.NoTrans, blas.Trans, 1, x, matrix{Rows: d.outputs, Cols: d.inputs, Stride: d.inputs, Data: d.weight}, 1, y)
	return y
}

func add(sum, x matrix) matrix {
	for i, v := range x.Data {
		sum.Data[i] += v
	}
	return sum
}

func (s *sampleRun) attend(query, key, value matrix) matrix {
	size := s.config.Hidden / s.config.Heads
	attended, scores := newMatrix(query.Rows, query.Cols), newMatrix(query.Rows, query.Rows)
	for head := range s.config.Heads {
		part := func(m matrix) matrix {
			return matrix{Rows: m.Rows, Cols: size, Stride: m.Stride, Data: m.Data[head*size:]}
		}
		blas32.Gemm(blas.NoTrans, blas.Trans, float32(1/math.Sqrt(float64(size))), part(query), part(key), 0, scores)
		for row := range slices.Chunk(scores.Data, scores.Cols) {
			softmax(row)
		}
		blas32.Gemm(blas.NoTrans, blas.NoTrans, 1, scores, part(value), 0, part(attended))
	}
	return attended
}

func softmax(row []float32) {
	var sum float32
	highest := slices.Max(row)
	for i, v := range row {
		row[i] = float32(math.Exp(float64(v - highest)))
		sum += row[i]
	}
	for i := range row {
		row[i] /= sum
	}
}

func (s *sampleRun) normalise(x matrix, by norm) matrix {
	for row := range slices.Chunk(x.Data, x.Cols) {
		var mean, square float64
		for _, v := range row {
			mean += float64(v) / float64(x.Cols)
			square += float64(v) * float64(v) / float64(x.Cols)
		}
		deviation := math.Sqrt(square - mean*mean + float64(s.config.Epsilon))
		for i, v := range row {
			row[i] = float32((float64(v)-mean)/deviation)*by.scale[i] + by.shift[i]
		}
	}
	return x
}
