package encoder

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"neuroflake/internal/base/atomicfile"
	"neuroflake/internal/base/textfile"
	"neuroflake/internal/predict/encoder/checksum"
	"neuroflake/internal/predict/encoder/hub"
	"neuroflake/internal/predict/encoder/wordpiece"
)

const (
	manifestFile     = "manifest.json"
	manifestSchema   = 1
	maxManifestBytes = 1 << 20
)

// installation is one set of weights, in encoders/OWNER--NAME/FINGERPRINT. Its
// manifest is written last, so a pull that was killed has installed nothing.
type installation struct {
	dir string

	Schema      int    `json:"schema"`
	Model       string `json:"model"`
	Fingerprint string `json:"fingerprint"`
	// Revision is the hub's commit, or empty for a local folder.
	Revision string    `json:"revision"`
	Pulled   time.Time `json:"pulled"`
	// Checkpoint has the SHA-256 of each file that was read, and Files that of each file that was written.
	Checkpoint map[string]string `json:"checkpoint"`
	Files      map[string]string `json:"files"`
}

func graphFile(p Precision) string   { return string(p) + ".onnx" }
func weightsFile(p Precision) string { return string(p) + ".weights" }

func (i installation) isBERT() bool { return i.Files[wordpiece.VocabularyFile] != "" }

func (i installation) filesOf(p Precision) []string {
	return append(tokenizerFiles(i.isBERT()), graphFile(p), weightsFile(p))
}

func modelDir(settings Settings, model string) string {
	return filepath.Join(settings.encodersDir(), strings.ReplaceAll(model, "/", "--"))
}

var errNewerManifest = errors.New("written by a newer release; upgrade neuroflake, or use another --cache-dir")

func readInstallation(dir string) (installation, error) {
	path := filepath.Join(dir, manifestFile)
	text, err := textfile.Read(path, maxManifestBytes)
	if err != nil {
		return installation{}, err
	}
	installed := installation{dir: dir}
	err = json.Unmarshal(text, &installed)
	switch {
	case installed.Schema > manifestSchema:
		return installation{}, fmt.Errorf("%s was %w", path, errNewerManifest)
	case err != nil, installed.Files == nil, installed.Fingerprint != filepath.Base(dir):
		return installation{}, fmt.Errorf("%s is damaged; pull that encoder again", path)
	}
	return installed, nil
}

func (i installation) save() error {
	text, err := json.MarshalIndent(i, "", "  ")
	if err != nil {
		return err
	}
	return atomicfile.WriteBytes(filepath.Join(i.dir, manifestFile), append(text, '\n'))
}

// has says whether a precision's files are present.
func (i installation) has(p Precision) bool {
	return !slices.ContainsFunc(i.filesOf(p), func(name string) bool {
		_, err := os.Stat(filepath.Join(i.dir, name))
		return err != nil || i.Files[name] == ""
	})
}

// verify reads a precision's files and compares them with the manifest.
func (i installation) verify(p Precision) error {
	for _, name := range i.filesOf(p) {
		if err := checksum.Verify(filepath.Join(i.dir, name), i.Files[name]); err != nil {
			return err
		}
	}
	return nil
}

// installationsIn returns a model's installations, the last pulled first, and the manifests that cannot be used.
func installationsIn(dir string) (found []installation, problems []error) {
	entries, _ := os.ReadDir(dir) // No folder means no installations.
	for _, entry := range entries {
		if !entry.IsDir() {
			continue
		}
		installed, err := readInstallation(filepath.Join(dir, entry.Name()))
		if err == nil {
			found = append(found, installed)
		} else if !errors.Is(err, fs.ErrNotExist) {
			problems = append(problems, err)
		}
	}
	slices.SortStableFunc(found, func(a, b installation) int { return b.Pulled.Compare(a.Pulled) })
	return found, problems
}

func findInstallation(settings Settings, spec Spec) (installation, error) {
	if err := hub.CheckName(spec.Model); err != nil {
		return installation{}, err
	}
	found, problems := installationsIn(modelDir(settings, spec.Model))
	at := slices.IndexFunc(found, func(i installation) bool { return i.Fingerprint == cmp.Or(spec.Fingerprint, i.Fingerprint) })
	switch {
	case at >= 0 && found[at].has(spec.Precision):
		return found[at], nil
	case at >= 0:
		return installation{}, fmt.Errorf("encoder %s has no %s graph in %s; run `%s`", spec.Model, spec.Precision, settings.CacheDir, spec.PullCommand())
	case len(problems) > 0:
		return installation{}, problems[0]
	case len(found) > 0:
		return installation{}, otherWeights(spec, found[0].Fingerprint)
	}
	return installation{}, fmt.Errorf("encoder %s is not installed in %s; run `%s`", spec.Model, settings.CacheDir, spec.PullCommand())
}

func otherWeights(spec Spec, fingerprint string) error {
	return fmt.Errorf("the head needs %s with weights %s, not %s; pull those with --revision or --from, or train a head for these",
		spec.Model, spec.Fingerprint, fingerprint)
}

// DefaultModel returns the first of the known models that is installed, or GraphCodeBERT if none is.
func DefaultModel(settings Settings) string {
	if settings, err := settings.complete(); err == nil {
		for _, model := range KnownModels() {
			if found, _ := installationsIn(modelDir(settings, model)); len(found) > 0 {
				return model
			}
		}
	}
	return GraphCodeBERT
}
