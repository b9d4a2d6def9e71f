package graph

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strconv"

	"google.golang.org/protobuf/encoding/protowire"
)

// Installed is a graph that Write made, read back. Tuning starts from it and not from the
// checkpoint, which may be gone, and whose weights are not those that an int8 graph runs.
type Installed struct {
	// Hidden and Intermediate are the widths of the states and of the feed-forward maps.
	Hidden, Intermediate, Heads int
	Epsilon                     float32

	dir     string
	inputs  [][]byte
	tensors map[string]fields
	// stages holds the nodes of the embeddings, and then those of each layer.
	stages [][]node
}

// fields is a decoded message: the values of each field, as numbers or as bytes.
type fields struct {
	raw     []byte
	numbers map[protowire.Number][]int
	bytes   map[protowire.Number][][]byte
}

// decode stops at the first malformed field. The graph's checksum was verified, and Read checks its outline.
func decode(m []byte) fields {
	f := fields{m, map[protowire.Number][]int{}, map[protowire.Number][][]byte{}}
	for {
		field, kind, size := protowire.ConsumeField(m)
		if size < 0 {
			return f
		}
		value := m[protowire.SizeTag(field):size]
		if kind == protowire.VarintType {
			number, _ := protowire.ConsumeVarint(value)
			f.numbers[field] = append(f.numbers[field], int(number))
		} else {
			if kind == protowire.BytesType {
				value, _ = protowire.ConsumeBytes(value)
			}
			f.bytes[field] = append(f.bytes[field], value)
		}
		m = m[size:]
	}
}

func (f fields) first(field protowire.Number) []byte {
	if len(f.bytes[field]) == 0 {
		return nil
	}
	return f.bytes[field][0]
}

type node struct{ fields }

func (n node) operator() string   { return string(n.first(4)) }
func (n node) input(i int) string { return string(n.bytes[1][i]) }
func (n node) output() string     { return string(n.first(2)) }
func (n node) attribute() fields  { return decode(n.first(5)) }

// linear is one of a layer's maps: the node that multiplies, and the one that adds the bias.
type linear struct {
	product, bias node
	// centre and scale prepare the input of an int8 product.
	centre, scale *node
}

func (l linear) input() string {
	if l.centre != nil {
		return l.centre.input(0)
	}
	return l.product.input(0)
}

// mapsPerLayer counts the joined query, key and value, the attention's output, and the two feed-forward maps.
const mapsPerLayer = 4

const normOperator = "SkipLayerNormalization"

// biasInput gives the place of the bias among the inputs of the operators that follow a product.
var biasInput = map[string]int{"MultiHeadAttention": 3, normOperator: 4, "BiasGelu": 1}

func linearsOf(layer []node) (linears []linear) {
	var l linear
	for i, n := range layer {
		switch _, addsBias := biasInput[n.operator()]; {
		case n.operator() == "Sub":
			l.centre = &layer[i]
		case n.operator() == "Mul":
			l.scale = &layer[i]
		case n.operator() == "MatMul", n.operator() == "DynamicQuantizeMatMul":
			l.product = n
		case addsBias:
			l.bias = n
			linears, l = append(linears, l), linear{}
		}
	}
	return linears
}

// Read reads the outline of a graph, without its weights.
func Read(path string) (*Installed, error) {
	model, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	graph := decode(decode(model).first(7))
	g := &Installed{dir: filepath.Dir(path), inputs: graph.bytes[11], tensors: map[string]fields{}}
	for _, raw := range graph.bytes[5] {
		tensor := decode(raw)
		g.tensors[string(tensor.first(8))] = tensor
	}
	var stage []node
	norms := 0
	for _, raw := range graph.bytes[1] {
		n := node{decode(raw)}
		if stage = append(stage, n); n.operator() == normOperator {
			// The embeddings end in one norm, and each layer in its second.
			if norms++; norms%2 == 1 {
				g.stages, stage = append(g.stages, stage), nil
			}
		}
	}
	if g.Layers() < 1 || len(linearsOf(g.stages[1])) != mapsPerLayer {
		return nil, fmt.Errorf("%s is not an encoder's graph", path)
	}
	first := linearsOf(g.stages[1])
	g.Hidden, g.Intermediate = g.sizesOf(first[2])
	g.Heads = first[0].bias.attribute().numbers[3][0]
	g.Epsilon = math.Float32frombits(binary.LittleEndian.Uint32(first[1].bias.attribute().first(2)))
	return g, nil
}

// Layers counts the transformer's layers.
func (g *Installed) Layers() int { return len(g.stages) - 1 }

func (g *Installed) sizesOf(l linear) (inputs, outputs int) {
	shape := g.tensors[l.product.input(1)].numbers[1]
	return shape[0], shape[1]
}

// Weights returns a layer, counted from 1, in floating point: each map's weight [inputs, outputs] and
// bias, followed by the scale and the shift if a norm comes next.
func (g *Installed) Weights(layer int) (all []float32, err error) {
	read := func(n *node, input int) []float32 {
		values, failure := g.values(n.input(input))
		err = errors.Join(err, failure)
		return values
	}
	for _, l := range linearsOf(g.stages[layer]) {
		weight, bias := read(&l.product, 1), read(&l.bias, biasInput[l.bias.operator()])
		if l.centre != nil {
			if centres, inverses, steps := read(l.centre, 1), read(l.scale, 1), read(&l.product, 2); err == nil {
				dequantise(weight, bias, centres, inverses, steps)
			}
		}
		all = append(append(all, weight...), bias...)
		if l.bias.operator() == normOperator {
			all = append(append(all, read(&l.bias, 2)...), read(&l.bias, 3)...)
		}
	}
	return all, err
}

// dequantise folds what multiplyInt8 does to a map's input back into its weight and bias.
func dequantise(levels, bias, centres, inverses, steps []float32) {
	for i := range levels {
		input, output := i/len(bias), i%len(bias)
		levels[i] *= inverses[input] * steps[output]
		bias[output] -= centres[input] * levels[i]
	}
}

func (g *Installed) values(name string) ([]float32, error) {
	tensor := g.tensors[name]
	data, err := g.data(tensor)
	if err != nil {
		return nil, err
	}
	if tensor.numbers[2][0] == int8Type {
		values := make([]float32, len(data))
		for i, level := range data {
			values[i] = float32(int8(level))
		}
		return values, nil
	}
	values := make([]float32, len(data)/4)
	_, err = binary.Decode(data, binary.LittleEndian, values)
	return values, err
}

func (g *Installed) data(tensor fields) ([]byte, error) {
	if len(tensor.bytes[13]) == 0 {
		return tensor.first(9), nil
	}
	place := map[string]string{}
	for _, raw := range tensor.bytes[13] {
		entry := decode(raw)
		place[string(entry.first(1))] = string(entry.first(2))
	}
	offset, offsetErr := strconv.ParseInt(place["offset"], 10, 64)
	length, lengthErr := strconv.Atoi(place["length"])
	if err := errors.Join(offsetErr, lengthErr); err != nil {
		return nil, err
	}
	file, err := os.Open(filepath.Join(g.dir, place["location"]))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data := make([]byte, length)
	_, err = file.ReadAt(data, offset)
	return data, err
}
