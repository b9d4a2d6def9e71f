package checkpoint

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"

	"github.com/nlpodyssey/gopickle/pytorch"
	"github.com/nlpodyssey/safetensors"
)

// maxHeaderBytes leaves room for a hundred thousand tensors; RoBERTa has some two hundred.
const maxHeaderBytes = 16 << 20

var errTruncated = errors.New("the file is cut short or damaged")

// indexSafetensors reads only the header, so that one tensor at a time is in memory.
func indexSafetensors(file *os.File) (map[string]tensor, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	var size uint64
	if err := binary.Read(file, binary.LittleEndian, &size); err != nil || size > maxHeaderBytes {
		return nil, errors.New("not a safetensors file")
	}
	header := make([]byte, size)
	if _, err := io.ReadFull(file, header); err != nil {
		return nil, errTruncated
	}
	var metadata safetensors.Metadata
	if err := json.Unmarshal(header, &metadata); err != nil {
		return nil, fmt.Errorf("not a safetensors file: %w", err)
	}
	start := 8 + size
	tensors := map[string]tensor{}
	for name, stored := range metadata.Tensors() {
		from, to := stored.DataOffsets[0], stored.DataOffsets[1]
		if from > to || to > uint64(info.Size())-start {
			return nil, errTruncated
		}
		shape := make([]int, len(stored.Shape))
		for i, size := range stored.Shape {
			shape[i] = int(size)
		}
		section := io.NewSectionReader(file, int64(start+from), int64(to-from))
		tensors[name] = tensor{shape, func() ([]float32, error) { return readFloats(section, stored.DType, shape) }}
	}
	return tensors, nil
}

func readFloats(section *io.SectionReader, kind safetensors.DType, shape []int) ([]float32, error) {
	var bits func([]byte) uint32
	switch kind {
	case safetensors.F32:
		bits = binary.LittleEndian.Uint32
	case safetensors.F16:
		bits = func(b []byte) uint32 { return pytorch.FloatBits16to32(binary.LittleEndian.Uint16(b)) }
	case safetensors.BF16:
		bits = func(b []byte) uint32 { return uint32(binary.LittleEndian.Uint16(b)) << 16 }
	default:
		return nil, fmt.Errorf("its type is %v, not F32, F16 or BF16", kind)
	}
	width, size := int(kind.Size()), int(section.Size())
	count, ok := elements(shape, size)
	if !ok || count*width != size {
		return nil, errors.New("its size does not match its shape")
	}
	values := make([]float32, 0, count)
	buffer := make([]byte, min(size, 1<<20))
	for offset := 0; offset < size; offset += len(buffer) {
		chunk := buffer[:min(len(buffer), size-offset)]
		if _, err := section.ReadAt(chunk, int64(offset)); err != nil {
			return nil, err
		}
		for ; len(chunk) > 0; chunk = chunk[width:] {
			values = append(values, math.Float32frombits(bits(chunk)))
		}
	}
	return values, nil
}
