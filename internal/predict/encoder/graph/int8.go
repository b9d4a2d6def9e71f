package graph

import (
	"math"
	"slices"
)

// weightLimit is 63, not 127: without VNNI, x86 adds pairs of u8×s8 products in
// 16 bits, and larger weights would saturate that sum.
const weightLimit = 63

// multiplyInt8 is multiply in 8-bit integers.
//
// The runtime quantises a layer's input with one scale. A few of RoBERTa's channels
// are many times larger than the rest, and would leave the others a handful of levels.
// So each channel is first centred and scaled, and the layer's weight and bias undo that.
func (n *network) multiplyInt8(x string, d dense, sample matrix) (product string, bias []float32) {
	centres := columnMeans(sample)
	scales := smoothingScales(sample, centres, d)
	levels := make([]byte, len(d.weight))
	steps := make([]float32, d.outputs)
	bias = make([]float32, d.outputs)
	scaled := make([]float32, d.inputs)
	for output := range d.outputs {
		sum := float64(d.bias[output])
		for i, w := range d.weight[output*d.inputs:][:d.inputs] {
			scaled[i] = w * scales[i]
			sum += float64(w) * float64(centres[i])
		}
		bias[output] = float32(sum)
		steps[output] = quantise(scaled, levels[output*d.inputs:])
	}
	inverses := make([]float32, d.inputs)
	for i, scale := range scales {
		inverses[i] = 1 / scale
	}
	x = n.op("Sub", []string{x, n.floats(centres, d.inputs)})
	x = n.op("Mul", []string{x, n.floats(inverses, d.inputs)})
	weight := n.constant(int8Type, transpose(levels, d.outputs, d.inputs), []int{d.inputs, d.outputs})
	return n.op(contrib+":DynamicQuantizeMatMul", []string{x, weight, n.floats(steps, d.outputs)}), bias
}

// tiny stands in for a zero that would be divided by.
const tiny = 1e-12

// quantise rounds values to signed multiples of one step, and returns the step.
func quantise(values []float32, levels []byte) float32 {
	step := max(slices.Max(values), -slices.Min(values), tiny) / weightLimit
	for i, v := range values {
		levels[i] = byte(int8(math.Round(float64(v / step))))
	}
	return step
}

func columnMeans(m matrix) []float32 {
	means := make([]float32, m.Cols)
	for i, v := range m.Data {
		means[i%m.Cols] += v / float32(m.Rows)
	}
	return means
}

// smoothingScales shares each channel's range equally between the input and the
// weight, after Xiao et al.'s SmoothQuant.
func smoothingScales(sample matrix, centres []float32, d dense) []float32 {
	ranges := make([]float32, d.inputs)
	for i, v := range sample.Data {
		channel := i % d.inputs
		ranges[channel] = max(ranges[channel], v-centres[channel], centres[channel]-v)
	}
	squares := make([]float64, d.inputs)
	for i, w := range d.weight {
		squares[i%d.inputs] += float64(w) * float64(w)
	}
	// A channel that is quiet on the sample may be loud on other code, so none counts as below the median.
	floor := max(slices.Sorted(slices.Values(ranges))[d.inputs/2], tiny)
	scales := make([]float32, d.inputs)
	for i := range scales {
		typicalWeight := max(math.Sqrt(squares[i]/float64(d.outputs)), tiny)
		scales[i] = float32(math.Sqrt(float64(max(ranges[i], floor)) / typicalWeight))
	}
	return scales
}
