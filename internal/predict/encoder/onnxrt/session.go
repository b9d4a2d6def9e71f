package onnxrt

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	ort "github.com/yalue/onnxruntime_go"
)

// A process can hold only one copy of the library.
var loading sync.Mutex

// Load loads the library at path, unless one is loaded already, and returns the loaded version.
func Load(path string) (version string, err error) {
	loading.Lock()
	defer loading.Unlock()
	if !ort.IsInitialized() {
		// Newer builds report usage unless this is set before they load.
		if err := os.Setenv("ORT_DISABLE_TELEMETRY", "1"); err != nil {
			return "", err
		}
		ort.SetSharedLibraryPath(path)
		if err := ort.InitializeEnvironment(ort.WithLogLevelFatal()); err != nil {
			return "", fmt.Errorf("cannot load %s as ONNX Runtime %s or later: %w", path, oldestVersion, err)
		}
		if err := ort.DisableTelemetry(); err != nil {
			return "", err
		}
	}
	return ort.GetVersion(), nil
}

// SessionOptions says how to run a graph.
type SessionOptions struct {
	Inputs []string
	Output string
	// Threads is the number that work on one run, the caller's included.
	Threads int
	CUDA    bool
	// Model, if set, is run in place of the file, with the weights beside that.
	Model []byte
}

// Session is a loaded graph. It is safe for concurrent runs.
type Session struct{ inner *ort.DynamicAdvancedSession }

// NewSession loads a graph. Load must have succeeded.
func NewSession(path string, options SessionOptions) (*Session, error) {
	native, err := ort.NewSessionOptions()
	if err != nil {
		return nil, err
	}
	defer free(native)
	err = errors.Join(
		native.SetIntraOpNumThreads(options.Threads),
		// Spinning threads would take the cores from concurrent runs, and from the build beside us.
		native.AddSessionConfigEntry("session.intra_op.allow_spinning", "0"),
		// Lengths vary, so a memory plan for each would only pile up.
		native.SetMemPattern(false),
		// The graph is fused already, and a later runtime must not rewrite its arithmetic.
		native.SetGraphOptimizationLevel(ort.GraphOptimizationLevelEnableBasic))
	if err != nil {
		return nil, err
	}
	if options.CUDA {
		if err := useCUDA(native); err != nil {
			return nil, fmt.Errorf("CUDA is not available; name a GPU build of ONNX Runtime with --onnxruntime: %w", err)
		}
	}
	var inner *ort.DynamicAdvancedSession
	if options.Model == nil {
		inner, err = ort.NewDynamicAdvancedSession(path, options.Inputs, []string{options.Output}, native)
	} else if err = native.AddSessionConfigEntry("session.model_external_initializers_file_folder_path", filepath.Dir(path)); err == nil {
		inner, err = ort.NewDynamicAdvancedSessionWithONNXData(options.Model, options.Inputs, []string{options.Output}, native)
	}
	if err != nil {
		return nil, fmt.Errorf("load %s: %w", path, err)
	}
	return &Session{inner}, nil
}

func useCUDA(options *ort.SessionOptions) error {
	cuda, err := ort.NewCUDAProviderOptions()
	if err != nil {
		return err
	}
	defer free(cuda)
	// TF32 would make vectors differ from the CPU's, with which they share a cache.
	if err := cuda.Update(map[string]string{"use_tf32": "0"}); err != nil {
		return err
	}
	return options.AppendExecutionProviderCUDA(cuda)
}

// Tensor is an input of a run. It has either Ints or Floats.
type Tensor struct {
	Shape  []int64
	Ints   []int64
	Floats []float32
}

func (t Tensor) native() (ort.Value, error) {
	if t.Ints != nil {
		return ort.NewTensor(t.Shape, t.Ints)
	}
	return ort.NewTensor(t.Shape, t.Floats)
}

// Run computes the graph's output, and stops between operators when ctx ends.
func (s *Session) Run(ctx context.Context, inputs ...Tensor) ([]float32, error) {
	values := make([]ort.Value, len(inputs))
	for i, input := range inputs {
		value, err := input.native()
		if err != nil {
			return nil, err
		}
		defer free(value)
		values[i] = value
	}
	outputs := []ort.Value{nil}
	if err := s.run(ctx, values, outputs); err != nil {
		return nil, err
	}
	defer free(outputs[0])
	output, ok := outputs[0].(*ort.Tensor[float32])
	if !ok {
		return nil, errors.New("the graph's output is not a float tensor")
	}
	return output.GetData(), nil // The binding has copied it into Go's memory.
}

func (s *Session) run(ctx context.Context, inputs, outputs []ort.Value) error {
	options, err := ort.NewRunOptions()
	if err != nil {
		return err
	}
	defer free(options)
	terminated := make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		_ = options.Terminate() // At worst the run finishes.
		close(terminated)
	})
	err = s.inner.RunWithOptions(inputs, outputs, options)
	if !stop() {
		<-terminated
		if err != nil {
			return ctx.Err()
		}
	}
	return err
}

// Close frees the graph. No run may be in progress.
func (s *Session) Close() error { return s.inner.Destroy() }

// free releases a native object, which fails only when it is freed twice.
func free(object interface{ Destroy() error }) { _ = object.Destroy() }
