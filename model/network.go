package model

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
)

const (
	projectedSize = 128
	// normEpsilon is the default of PyTorch's LayerNorm.
	normEpsilon = 1e-5
)

// network is the paper's: symbols pass through Linear, ReLU, Linear, LayerNorm
// and ReLU to 128 values, which join the embedding and feed both heads.
type network struct {
	Inputs    int     `json:"inputs"`
	Hidden    int     `json:"hidden"`
	Embedding int     `json:"embedding"`
	Weights   weights `json:"weights"`

	layers
	// slots gives each symbol's row in the first layer, or -1.
	slots []int
}

// layers are views of one flat list of weights, or of their gradient.
type layers struct {
	first, firstBias   []float64 // A row for each input.
	second, secondBias []float64 // A row for each hidden unit.
	gain, shift        []float64
	heads, headBias    []float64 // A row for each score.
}

func (n *network) fusedSize() int { return projectedSize + n.Embedding }

func (n *network) layerSizes() []int {
	return []int{n.Inputs * n.Hidden, n.Hidden, n.Hidden * projectedSize, projectedSize, projectedSize, projectedSize, len(scores{}) * n.fusedSize(), len(scores{})}
}

func (n *network) size() (total int) {
	for _, size := range n.layerSizes() {
		total += size
	}
	return total
}

func (n *network) split(flat []float64) (l layers) {
	sizes := n.layerSizes()
	for i, view := range []*[]float64{&l.first, &l.firstBias, &l.second, &l.secondBias, &l.gain, &l.shift, &l.heads, &l.headBias} {
		*view, flat = flat[:sizes[i]], flat[sizes[i]:]
	}
	return l
}

func networkSlots(inputs []input) (slots []int, count int) {
	slots = make([]int, len(inputs))
	for i, in := range inputs {
		slots[i] = -1
		if feedsNetwork(in) {
			slots[i], count = count, count+1
		}
	}
	return slots, count
}

func newNetwork(inputs []input, hidden, embedding int, random *rand.Rand) *network {
	n := &network{Hidden: hidden, Embedding: embedding}
	n.slots, n.Inputs = networkSlots(inputs)
	n.Weights = make(weights, n.size())
	n.layers = n.split(n.Weights)
	fill := func(w []float64, fanIn int) {
		for i := range w {
			w[i] = (2*random.Float64() - 1) / math.Sqrt(float64(max(fanIn, 1)))
		}
	}
	fill(n.first, n.Inputs)
	fill(n.firstBias, n.Inputs)
	fill(n.second, hidden)
	fill(n.secondBias, hidden)
	floats.AddConst(1, n.gain)
	return n
}

func rowOf(matrix []float64, i, width int) []float64 { return matrix[i*width : (i+1)*width] }

// pass holds the values of one forward pass, which the backward pass needs.
type pass struct {
	hidden, fused []float64
	normal        [projectedSize]float64
	deviation     float64
	// mask multiplies fused: 0 for a dropped value, and more than 1 for a kept one. It is nil outside training.
	mask []float64
}

func (n *network) newPass() *pass {
	return &pass{hidden: make([]float64, n.Hidden), fused: make([]float64, n.fusedSize())}
}

func (n *network) forward(p *point, at *pass) (s scores) {
	copy(at.hidden, n.firstBias)
	for _, r := range p.symbols {
		if slot := n.slots[r.index]; slot >= 0 {
			floats.AddScaled(at.hidden, r.value, rowOf(n.first, slot, n.Hidden))
		}
	}
	normal := at.normal[:]
	copy(normal, n.secondBias)
	for i, h := range at.hidden {
		if h > 0 {
			floats.AddScaled(normal, h, rowOf(n.second, i, projectedSize))
		}
	}
	floats.AddConst(-floats.Sum(normal)/projectedSize, normal)
	at.deviation = math.Sqrt(floats.Dot(normal, normal)/projectedSize + normEpsilon)
	floats.Scale(1/at.deviation, normal)
	for i, x := range normal {
		at.fused[i] = max(n.gain[i]*x+n.shift[i], 0)
	}
	copy(at.fused[projectedSize:], p.embedding)
	if at.mask != nil {
		floats.Mul(at.fused, at.mask)
	}
	for i := range s {
		s[i] = n.headBias[i] + floats.Dot(rowOf(n.heads, i, len(at.fused)), at.fused)
	}
	return s
}

// backward adds to g the gradient of a loss whose slopes in the scores are given.
func (n *network) backward(p *point, at *pass, slopes scores, g *layers) {
	var buffer [projectedSize]float64
	d := buffer[:]
	for i, slope := range slopes {
		if slope != 0 {
			g.headBias[i] += slope
			floats.AddScaled(rowOf(g.heads, i, len(at.fused)), slope, at.fused)
			floats.AddScaled(d, slope, rowOf(n.heads, i, len(at.fused))[:projectedSize])
		}
	}
	for i := range d {
		if at.fused[i] == 0 {
			d[i] = 0
		} else if at.mask != nil {
			d[i] *= at.mask[i]
		}
		g.gain[i] += d[i] * at.normal[i]
		g.shift[i] += d[i]
		d[i] *= n.gain[i]
	}
	mean, along := floats.Sum(d)/projectedSize, floats.Dot(d, at.normal[:])/projectedSize
	for i := range d {
		d[i] = (d[i] - mean - at.normal[i]*along) / at.deviation
	}
	floats.Add(g.secondBias, d)
	// The hidden values are no longer needed, so their slopes take their place.
	for i, h := range at.hidden {
		at.hidden[i] = 0
		if h > 0 {
			floats.AddScaled(rowOf(g.second, i, projectedSize), h, d)
			at.hidden[i] = floats.Dot(rowOf(n.second, i, projectedSize), d)
		}
	}
	floats.Add(g.firstBias, at.hidden)
	for _, r := range p.symbols {
		if slot := n.slots[r.index]; slot >= 0 {
			floats.AddScaled(rowOf(g.first, slot, n.Hidden), r.value, at.hidden)
		}
	}
}
