// Package checkpoint reads the weights of a RoBERTa or BERT model from a folder
// laid out as on the Hugging Face hub.
package checkpoint

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// The files of a checkpoint. One of the two weight files is enough.
const (
	ConfigFile      = "config.json"
	SafetensorsFile = "model.safetensors"
	PyTorchFile     = "pytorch_model.bin"
)

// tensor is a stored array whose values are read on demand, in row-major order.
type tensor struct {
	shape []int
	read  func() ([]float32, error)
}

// Checkpoint is an open set of weights.
type Checkpoint struct {
	Config Config
	// Path is the weight file in use.
	Path string

	file    *os.File
	tensors map[string]tensor
}

// Open reads a folder's configuration and the index of its weights.
func Open(dir string) (*Checkpoint, error) {
	config, err := readConfig(filepath.Join(dir, ConfigFile))
	if err != nil {
		return nil, err
	}
	index := indexSafetensors
	file, err := os.Open(filepath.Join(dir, SafetensorsFile))
	if errors.Is(err, fs.ErrNotExist) {
		index = indexPyTorch
		file, err = os.Open(filepath.Join(dir, PyTorchFile))
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s has neither %s nor %s", dir, SafetensorsFile, PyTorchFile)
	}
	if err != nil {
		return nil, err
	}
	c := &Checkpoint{Config: config, Path: file.Name(), file: file, tensors: map[string]tensor{}}
	stored, err := index(file)
	if err != nil {
		defer file.Close()
		if startsWith(file, "version https://git-lfs") {
			err = errors.New("this is a Git LFS pointer, not the weights; run `git lfs pull` there")
		}
		return nil, fmt.Errorf("%s: %w", c.Path, err)
	}
	for name, t := range stored {
		c.tensors[plainName(name)] = t
	}
	return c, nil
}

// plainName removes what differs between savers: the prefix that a task's
// head adds, and the old names of a layer norm's parameters.
func plainName(name string) string {
	name = strings.Replace(name, "LayerNorm.gamma", "LayerNorm.weight", 1)
	name = strings.Replace(name, "LayerNorm.beta", "LayerNorm.bias", 1)
	return strings.TrimPrefix(strings.TrimPrefix(name, "roberta."), "bert.")
}

func startsWith(file io.ReaderAt, prefix string) bool {
	head := make([]byte, len(prefix))
	_, err := file.ReadAt(head, 0)
	return err == nil && bytes.Equal(head, []byte(prefix))
}

// Tensor returns the values of a tensor that must have the given shape. Callers must not change them.
func (c *Checkpoint) Tensor(name string, shape ...int) ([]float32, error) {
	t, ok := c.tensors[name]
	if !ok {
		return nil, fmt.Errorf("%s: tensor %s is missing", c.Path, name)
	}
	if !slices.Equal(t.shape, shape) {
		return nil, fmt.Errorf("%s: tensor %s has shape %v, but %s implies %v", c.Path, name, t.shape, ConfigFile, shape)
	}
	values, err := t.read()
	if err != nil {
		return nil, fmt.Errorf("%s: tensor %s: %w", c.Path, name, err)
	}
	for _, v := range values {
		if !(math.Abs(float64(v)) <= math.MaxFloat32) {
			return nil, fmt.Errorf("%s: tensor %s holds %v", c.Path, name, v)
		}
	}
	return values, nil
}

// Close releases the weight file.
func (c *Checkpoint) Close() error { return c.file.Close() }

// elements returns the number of values in a shape, or false when it is negative or above limit.
func elements(shape []int, limit int) (int, bool) {
	count := 1
	for _, size := range shape {
		if size < 0 || size > 0 && count > limit/size {
			return 0, false
		}
		count *= size
	}
	return count, count <= limit
}
