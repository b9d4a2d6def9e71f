package graph

import "slices"

// Cut is the lower part of an installed graph, which shares its file of weights.
type Cut struct {
	Model []byte
	// Adapters are its further inputs, in the order of tuning.Adapters. As inputs, they let one session serve any number of models.
	Adapters []Input
}

// Input is a matrix that a graph takes.
type Input struct {
	Name          string
	Rows, Columns int
}

// Cut returns the graph that ends after depth layers. The last adapted of those add a product of the given rank to each linear map.
func (g *Installed) Cut(depth, adapted, rank int) Cut {
	// New names must not meet those of the installed graph, which are numbered from 1.
	b, cut := builder{names: 1 << 30}, Cut{}
	for _, input := range g.inputs {
		b.graph = b.graph.nested(11, input)
	}
	matrix := func(rows, columns int) string {
		input := Input{b.newName("adapter"), rows, columns}
		b.input(input.Name, float32Type, rows, columns)
		cut.Adapters = append(cut.Adapters, input)
		return input.Name
	}
	var states string
	for number, stage := range g.stages[:depth+1] {
		var linears []linear
		if number > depth-adapted {
			linears = linearsOf(stage)
		}
		for _, n := range stage {
			g.copyTensors(&b, n)
			states = n.output()
			at := slices.IndexFunc(linears, func(l linear) bool { return l.product.output() == n.output() })
			if at < 0 {
				b.graph = b.graph.nested(1, n.raw)
				continue
			}
			inputs, outputs := g.sizesOf(linears[at])
			narrow := b.op("MatMul", []string{linears[at].input(), matrix(inputs, rank)})
			change := b.op("MatMul", []string{narrow, matrix(rank, outputs)})
			b.node("Add", []string{repeat(&b, n), change}, []string{n.output()})
		}
	}
	b.output(States, states, 1, -1, g.Hidden)
	cut.Model = b.model()
	return cut
}

func (g *Installed) copyTensors(b *builder, n node) {
	for _, name := range n.bytes[1] {
		if tensor, isConstant := g.tensors[string(name)]; isConstant {
			b.graph = b.graph.nested(5, tensor.raw)
		}
	}
}

// repeat adds a product again with a new output, and returns that.
func repeat(b *builder, product node) string {
	operator, inputs := product.operator(), make([]string, len(product.bytes[1]))
	if domain := product.first(7); domain != nil {
		operator = string(domain) + ":" + operator
	}
	for i := range inputs {
		inputs[i] = product.input(i)
	}
	return b.op(operator, inputs)
}
