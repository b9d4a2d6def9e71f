package pytorch

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"sync"

	"neuroflake/internal/predict/encoder/graph"
	"neuroflake/internal/tuning"
)

// The files of a job's folder. The script adds its checkpoint, which is all that a later run takes up.
const (
	jobFile     = "job.json"
	numbersFile = "numbers.f32"
	resultFile  = "result.f32"
)

// probes is the number of examples whose embedding the script returns.
const probes = 8

// Work is a job as the script reads it. Tensors lie one after another in a file of float32, the tuned layers' weights first.
type Work struct {
	tuning.Job
	Hidden       int     `json:"hidden"`
	Intermediate int     `json:"intermediate"`
	Heads        int     `json:"heads"`
	Epsilon      float32 `json:"epsilon"`
	Probes       int     `json:"probes"`
	// Sequences has an entry for each example.
	Sequences []sequence `json:"sequences"`

	dir     string
	unlock  func()
	writing sync.Mutex
	numbers *os.File
	written int
}

// sequence places an example's states, which its mask follows if it has more slots than code.
type sequence struct {
	Start int `json:"start"`
	Slots int `json:"slots"`
	Code  int `json:"code"`
}

// NewWork takes a job's folder, and writes the weights that it needs. The caller closes the result.
func NewWork(ctx context.Context, dir string, job tuning.Job, base *graph.Installed) (*Work, error) {
	unlock, err := lock(ctx, dir)
	if err != nil {
		return nil, err
	}
	w := &Work{Job: job, Hidden: base.Hidden, Intermediate: base.Intermediate, Heads: base.Heads, Epsilon: base.Epsilon,
		Probes: min(probes, len(job.Examples)), Sequences: make([]sequence, len(job.Examples)), dir: dir, unlock: unlock}
	// The script of a run that was killed may still have the old file mapped.
	_ = os.Remove(filepath.Join(dir, numbersFile))
	w.numbers, err = os.Create(filepath.Join(dir, numbersFile))
	for layer := job.Shape.Depth - job.Shape.Layers + 1; layer <= job.Shape.Depth && err == nil; layer++ {
		var weights []float32
		if weights, err = base.Weights(layer); err == nil {
			err = w.write(weights)
		}
	}
	if err != nil {
		w.Close()
		return nil, err
	}
	return w, nil
}

func (w *Work) write(values []float32) error {
	w.written += len(values)
	return binary.Write(w.numbers, binary.LittleEndian, values)
}

// Add stores the states that enter the tuned layers for one example. It is safe for concurrent use.
func (w *Work) Add(example int, states []float32, code int, mask []float32) error {
	w.writing.Lock()
	defer w.writing.Unlock()
	s := sequence{w.written, len(states) / w.Hidden, code}
	w.Sequences[example] = s
	err := w.write(states)
	if err == nil && s.Slots > s.Code {
		err = w.write(mask)
	}
	return err
}

// Close frees the folder, and deletes the large file that a later run would write again.
func (w *Work) Close() {
	_ = w.numbers.Close()
	_ = os.Remove(filepath.Join(w.dir, numbersFile))
	w.unlock()
}

// Run trains, from the checkpoint if there is one, and returns what ReadResult reads. It then deletes the folder.
func (w *Work) Run(ctx context.Context, python *Python, threads int, say func(string), progress func(stage string, done, total int)) ([]float32, error) {
	job, err := json.Marshal(w)
	if err = errors.Join(err, w.numbers.Close(), os.WriteFile(filepath.Join(w.dir, jobFile), job, 0o666)); err != nil {
		return nil, err
	}
	cmd := python.command(ctx, "tune", w.dir, strconv.Itoa(threads))
	var log bytes.Buffer
	cmd.Stderr = &log
	// The script writes a line before each step. So if this process is killed, the broken pipe ends that one.
	lines, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, err
	}
	for scanner := bufio.NewScanner(lines); scanner.Scan(); {
		var event struct {
			Say         string
			Done, Total int
		}
		if json.Unmarshal(scanner.Bytes(), &event) != nil {
			continue // A library's own chatter.
		} else if event.Say != "" {
			say(event.Say)
		} else {
			progress("tuning", event.Done, event.Total)
		}
	}
	if err := cmd.Wait(); ctx.Err() != nil {
		return nil, ctx.Err()
	} else if err != nil {
		return nil, fmt.Errorf("tuning stopped: %w; the same command resumes it from %s", withLastLine(err, &log), w.dir)
	}
	raw, err := os.ReadFile(filepath.Join(w.dir, resultFile))
	if err != nil {
		return nil, err
	}
	values := make([]float32, len(raw)/4)
	_, err = binary.Decode(raw, binary.LittleEndian, values)
	return values, errors.Join(err, os.RemoveAll(w.dir))
}

// ReadResult takes apart what Run returned. The probes are the embeddings of the first examples, one after another.
func ReadResult(values []float32, job tuning.Job, base *graph.Installed) (result *tuning.Result, probed []float32, err error) {
	adapters := 0
	for _, matrix := range base.Cut(job.Shape.Depth, job.Shape.Layers, job.Shape.Rank).Adapters {
		adapters += matrix.Rows * matrix.Columns
	}
	result = &tuning.Result{Shape: job.Shape}
	sizes := []int{adapters, base.Hidden, base.Hidden, min(probes, len(job.Examples)) * base.Hidden}
	for i, part := range []*[]float32{&result.Adapters, &result.Mean, &result.Deviation, &probed} {
		if len(values) < sizes[i] {
			return nil, nil, errors.New("the result of tuning is cut short")
		}
		*part, values = values[:sizes[i]], values[sizes[i]:]
	}
	result.Network = values
	return result, probed, nil
}
