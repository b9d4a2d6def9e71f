package encodertest

import (
	"bytes"
	"encoding/json"
	"flag"
	"math"
	"os/exec"
	"strings"
	"testing"

	"neuroflake/features"
)

var python = flag.String("python", "python3", "a Python with torch and transformers, for -update and the benchmarks")

// AskTransformers runs a job of the encoder's reference.py.
func AskTransformers(t testing.TB, job string, cases, answer any) {
	t.Helper()
	input, err := json.Marshal(cases)
	if err != nil {
		t.Fatal(err)
	}
	command := exec.CommandContext(t.Context(), *python, inRepository("internal/predict/encoder/testdata/reference.py"), job)
	var log bytes.Buffer
	command.Stdin, command.Stderr = bytes.NewReader(input), &log
	output, err := command.Output()
	if err != nil {
		t.Fatalf("%v; name a Python with torch and transformers with -python\n%s", err, &log)
	}
	if err := json.Unmarshal(output, answer); err != nil {
		t.Fatal(err)
	}
}

// Window is a part of a test as reference.py takes it, which tokenizes and masks it by itself.
type Window struct {
	Texts []string `json:"texts"`
	Flow  [][2]int `json:"flow"`
}

// Windows takes the indices of the tokens in each window. It reports false for a test in
// which a token, or with dataFlow an edge, crosses windows: the script knows nothing of those.
func Windows(test *features.Test, dataFlow bool, split [][]int) (windows []Window, ok bool) {
	var flow []features.Edge
	if dataFlow {
		flow = test.Flow
	}
	count, edges := 0, 0
	for _, tokens := range split {
		window := Window{[]string{}, [][2]int{}}
		for _, token := range tokens {
			window.Texts = append(window.Texts, strings.Repeat(" ", min(token, 1))+test.Tokens[token].Text)
		}
		for _, edge := range flow {
			if from, to := edge.From-count, edge.To-count; min(from, to) >= 0 && max(from, to) < len(tokens) {
				window.Flow = append(window.Flow, [2]int{from, to})
			}
		}
		windows, count, edges = append(windows, window), count+len(tokens), edges+len(window.Flow)
	}
	return windows, count == len(test.Tokens) && edges == len(flow)
}

// Cosine returns the cosine of the angle between two vectors.
func Cosine(a, b []float32) float64 {
	var ab, aa, bb float64
	for i := range a {
		x, y := float64(a[i]), float64(b[i])
		ab, aa, bb = ab+x*y, aa+x*x, bb+y*y
	}
	return ab / math.Sqrt(aa*bb)
}

// LargestDifference returns the largest difference between the values in one place.
func LargestDifference(a, b []float32) (largest float64) {
	for i := range a {
		largest = max(largest, math.Abs(float64(a[i]-b[i])))
	}
	return largest
}
