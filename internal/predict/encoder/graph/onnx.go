package graph

import (
	"io"
	"math"
	"strconv"
	"strings"

	"google.golang.org/protobuf/encoding/protowire"
)

// message is an encoded protocol buffer. The field numbers in this file are those of onnx.proto.
type message []byte

func (m message) number(field protowire.Number, value int) message {
	return protowire.AppendVarint(protowire.AppendTag(m, field, protowire.VarintType), uint64(value))
}

func (m message) nested(field protowire.Number, value []byte) message {
	return protowire.AppendBytes(protowire.AppendTag(m, field, protowire.BytesType), value)
}

func (m message) text(field protowire.Number, value string) message {
	return m.nested(field, []byte(value))
}

// Values of TensorProto.DataType.
const (
	float32Type = 1
	int8Type    = 3
	int64Type   = 7
)

const (
	irVersion    = 8
	onnxOpset    = 17
	contribOpset = 1
	// contrib is the domain of ONNX Runtime's fused operators.
	contrib = "com.microsoft"
	// The runtime maps a tensor from disk, and so reads only the rows in use, when it starts on such a boundary.
	mappingAlignment = 64 << 10
)

func intAttribute(name string, value int) message {
	return message{}.text(1, name).number(3, value).number(20, 2)
}

func floatAttribute(name string, value float32) message {
	m := protowire.AppendTag(message{}.text(1, name), 2, protowire.Fixed32Type)
	return message(protowire.AppendFixed32(m, math.Float32bits(value))).number(20, 1)
}

// builder assembles a graph, and streams its large tensors to a file beside it.
// After a failed write it does nothing more, and keeps the error.
type builder struct {
	graph       message
	names       int
	weights     io.Writer
	weightsName string
	written     int
	err         error
}

func (b *builder) newName(kind string) string {
	b.names++
	return kind + "_" + strconv.Itoa(b.names)
}

// valueInfo describes an input or output. A negative size stands for the length of the sequence.
func valueInfo(name string, dataType int, shape []int) message {
	var dimensions message
	for _, size := range shape {
		if size < 0 {
			dimensions = dimensions.nested(1, message{}.text(2, "length"))
		} else {
			dimensions = dimensions.nested(1, message{}.number(1, size))
		}
	}
	return message{}.text(1, name).nested(2, message{}.nested(1, message{}.number(1, dataType).nested(2, dimensions)))
}

func (b *builder) input(name string, dataType int, shape ...int) {
	b.graph = b.graph.nested(11, valueInfo(name, dataType, shape))
}

func (b *builder) output(name, value string, shape ...int) {
	b.node("Identity", []string{value}, []string{name})
	b.graph = b.graph.nested(12, valueInfo(name, float32Type, shape))
}

// op adds an operator with one output, and returns that output's name.
func (b *builder) op(operator string, inputs []string, attributes ...message) string {
	output := b.newName("value")
	b.node(operator, inputs, []string{output}, attributes...)
	return output
}

// node adds an operator, named as "Add" or as "domain:Add".
func (b *builder) node(operator string, inputs, outputs []string, attributes ...message) {
	var m message
	for _, name := range inputs {
		m = m.text(1, name)
	}
	for _, name := range outputs {
		m = m.text(2, name)
	}
	if domain, name, ok := strings.Cut(operator, ":"); ok {
		m, operator = m.text(7, domain), name
	}
	m = m.text(3, b.newName(operator)).text(4, operator)
	for _, attribute := range attributes {
		m = m.nested(5, attribute)
	}
	b.graph = b.graph.nested(1, m)
}

func (b *builder) floats(values []float32, shape ...int) string {
	return b.constant(float32Type, littleEndian(values), shape)
}

func (b *builder) constant(dataType int, data []byte, shape []int) string {
	name := b.newName("weight")
	m := message{}.text(8, name).number(2, dataType)
	for _, size := range shape {
		m = m.number(1, size)
	}
	if len(data) < mappingAlignment {
		m = m.nested(9, data)
	} else {
		b.write(make([]byte, -b.written&(mappingAlignment-1)))
		m = m.number(14, 1).
			nested(13, message{}.text(1, "location").text(2, b.weightsName)).
			nested(13, message{}.text(1, "offset").text(2, strconv.Itoa(b.written))).
			nested(13, message{}.text(1, "length").text(2, strconv.Itoa(len(data))))
		b.write(data)
	}
	b.graph = b.graph.nested(5, m)
	return name
}

func (b *builder) write(data []byte) {
	if b.err == nil {
		_, b.err = b.weights.Write(data)
		b.written += len(data)
	}
}

func (b *builder) model() []byte {
	return message{}.number(1, irVersion).text(2, "neuroflake").
		nested(7, b.graph.text(2, "encoder")).
		nested(8, message{}.text(1, "").number(2, onnxOpset)).
		nested(8, message{}.text(1, contrib).number(2, contribOpset))
}
