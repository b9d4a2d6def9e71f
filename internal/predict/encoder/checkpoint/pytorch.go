package checkpoint

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"os"
	"reflect"

	"github.com/nlpodyssey/gopickle/pytorch"
	"github.com/nlpodyssey/gopickle/types"
)

// indexPyTorch reads a state dictionary in torch.save's zip or older format.
// The unpickler builds tensors and containers only; it runs no code from the file.
func indexPyTorch(file *os.File) (tensors map[string]tensor, err error) {
	// gopickle never returns from an empty file, and panics on some damaged ones.
	zipped := startsWith(file, "PK\x03\x04")
	if !zipped && !startsWith(file, "\x80") {
		return nil, errors.New("not a PyTorch checkpoint")
	}
	if zipped {
		if err := checkArchive(file.Name()); err != nil {
			return nil, err
		}
	}
	defer func() {
		if failure := recover(); failure != nil {
			err = fmt.Errorf("%w: %v", errTruncated, failure)
		}
	}()
	loaded, err := pytorch.Load(file.Name())
	if err != nil {
		return nil, fmt.Errorf("%w, or holds more than tensors: %w", errTruncated, err)
	}
	tensors = map[string]tensor{}
	storages := map[pytorch.StorageInterface]bool{}
	add := func(key, value any) {
		name, named := key.(string)
		if stored, ok := value.(*pytorch.Tensor); ok && named {
			tensors[name] = tensor{stored.Size, func() ([]float32, error) { return rowMajor(stored) }}
			storages[stored.Source] = true
		}
	}
	switch state := loaded.(type) {
	case *types.OrderedDict:
		for key, entry := range state.Map {
			add(key, entry.Value)
		}
	case *types.Dict:
		for _, entry := range *state {
			add(entry.Key, entry.Value)
		}
	default:
		return nil, errors.New("not a state dictionary")
	}
	if !zipped && !endsWith(file, storages) {
		return nil, errTruncated
	}
	return tensors, nil
}

// checkArchive refuses what gopickle would misread without an error: compressed or altered entries.
func checkArchive(path string) error {
	archive, err := zip.OpenReader(path)
	if err != nil {
		return errTruncated
	}
	defer archive.Close()
	for _, entry := range archive.File {
		if entry.Method != zip.Store {
			return errors.New("it was compressed after torch.save wrote it")
		}
		content, err := entry.Open()
		if err == nil {
			_, err = io.Copy(io.Discard, content)
		}
		if err != nil {
			return fmt.Errorf("%w: %w", errTruncated, err)
		}
	}
	return nil
}

// endsWith checks the older format's length, because gopickle makes up the last values of a file that is
// slightly short. Each storage is a count and its values, and before the first stands a pickle's final stop.
func endsWith(file *os.File, storages map[pytorch.StorageInterface]bool) bool {
	const countBytes = 8
	offset := int64(-1)
	for storage := range storages {
		values := reflect.ValueOf(storage).Elem().FieldByName("Data")
		width := int(values.Type().Elem().Size())
		switch storage.(type) {
		case *pytorch.HalfStorage, *pytorch.BFloat16Storage:
			width = 2 // They were widened on reading.
		}
		offset -= int64(countBytes + values.Len()*width)
	}
	offset, err := file.Seek(offset, io.SeekEnd)
	return err == nil && startsWith(io.NewSectionReader(file, offset, 1), ".")
}

// rowMajor follows a tensor's strides: checkpoints converted from TensorFlow store transposed views.
func rowMajor(t *pytorch.Tensor) ([]float32, error) {
	var storage []float32
	switch source := t.Source.(type) {
	case *pytorch.FloatStorage:
		storage = source.Data
	case *pytorch.HalfStorage:
		storage = source.Data
	case *pytorch.BFloat16Storage:
		storage = source.Data
	default:
		return nil, errors.New("its type is not float32, float16 or bfloat16")
	}
	count, ok := elements(t.Size, len(storage))
	if !ok || len(t.Stride) != len(t.Size) {
		return nil, errTruncated
	}
	values := make([]float32, count)
	index := make([]int, len(t.Size))
	offset := t.StorageOffset
	for i := range values {
		if offset < 0 || offset >= len(storage) {
			return nil, errTruncated
		}
		values[i] = storage[offset]
		for axis := len(index) - 1; axis >= 0; axis-- {
			offset += t.Stride[axis]
			index[axis]++
			if index[axis] < t.Size[axis] {
				break
			}
			offset -= t.Stride[axis] * t.Size[axis]
			index[axis] = 0
		}
	}
	return values, nil
}
