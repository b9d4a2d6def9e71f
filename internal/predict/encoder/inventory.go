package encoder

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"neuroflake/internal/predict/encoder/onnxrt"
)

// Inventory is what a cache folder holds.
type Inventory struct {
	CacheDir   string         `json:"cache_dir"`
	Runtime    RuntimeInfo    `json:"runtime"`
	Encoders   []Installed    `json:"encoders"`
	Embeddings EmbeddingsInfo `json:"embeddings"`
	// Problems lists files that are present but cannot be used.
	Problems []string `json:"problems"`
}

// RuntimeInfo describes ONNX Runtime. Version is empty unless the library loads.
type RuntimeInfo struct {
	Path    string `json:"path"`
	Version string `json:"version"`
}

// Installed describes one set of weights.
type Installed struct {
	Model       string `json:"model"`
	Fingerprint string `json:"fingerprint"`
	// Revision is the hub's commit, or empty for a local folder.
	Revision string `json:"revision"`
	Dir      string `json:"dir"`
	// Precisions lists the graphs that match their checksums.
	Precisions []Precision `json:"precisions"`
	// Checkpoint has the SHA-256 of each file that the graphs were made from.
	Checkpoint map[string]string `json:"checkpoint"`
}

// EmbeddingsInfo is the size of the embedding cache.
type EmbeddingsInfo struct {
	Count int   `json:"count"`
	Bytes int64 `json:"bytes"`
}

// TakeInventory loads the runtime and checks every installed file.
func TakeInventory(settings Settings) (Inventory, error) {
	settings, err := settings.complete()
	if err != nil {
		return Inventory{}, err
	}
	inventory := Inventory{CacheDir: settings.CacheDir, Encoders: []Installed{}, Problems: []string{}}
	inventory.Embeddings.Count, inventory.Embeddings.Bytes = settings.vectors().Size()
	inventory.Runtime.Path, err = onnxrt.Find(settings.runtimeDir(), settings.Library)
	if err == nil {
		inventory.Runtime.Version, err = onnxrt.Load(inventory.Runtime.Path)
	}
	if err != nil && !errors.Is(err, onnxrt.ErrMissing) {
		inventory.Problems = append(inventory.Problems, err.Error())
	}
	models, _ := os.ReadDir(settings.encodersDir()) // No folder means no encoders.
	for _, model := range models {
		found, problems := installationsIn(filepath.Join(settings.encodersDir(), model.Name()))
		for _, installed := range found {
			inventory.add(installed)
		}
		for _, problem := range problems {
			inventory.Problems = append(inventory.Problems, problem.Error())
		}
	}
	return inventory, nil
}

func (v *Inventory) add(i installation) {
	entry := Installed{i.Model, i.Fingerprint, i.Revision, i.dir, []Precision{}, i.Checkpoint}
	for _, precision := range []Precision{Int8, FP32} {
		if i.Files[graphFile(precision)] == "" {
			continue
		}
		if err := i.verify(precision); err != nil {
			v.Problems = append(v.Problems, fmt.Sprintf("%v; run `%s`", err, Spec{Model: i.Model, Precision: precision}.PullCommand()))
		} else {
			entry.Precisions = append(entry.Precisions, precision)
		}
	}
	v.Encoders = append(v.Encoders, entry)
}

// Missing says what an encoder lacks; nothing if it is ready.
func (v Inventory) Missing(spec Spec) []string {
	missing := []string{}
	if v.Runtime.Version == "" {
		missing = append(missing, "ONNX Runtime")
	}
	for _, installed := range v.Encoders {
		for _, precision := range installed.Precisions {
			if installed.Model == spec.Model && installed.Fingerprint == spec.Fingerprint && precision == spec.Precision {
				return missing
			}
		}
	}
	return append(missing, "the "+string(spec.Precision)+" graph of "+spec.Model)
}
