package encoder

import (
	"context"
	"crypto/sha256"
	_ "embed"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"neuroflake/internal/base/atomicfile"
	"neuroflake/internal/predict/encoder/checkpoint"
	"neuroflake/internal/predict/encoder/checksum"
	"neuroflake/internal/predict/encoder/graph"
	"neuroflake/internal/predict/encoder/hub"
)

// calibration is a made-up test that shows the quantiser typical activations.
//
//go:embed calibration.txt
var calibration string

// convert installs the checkpoint in a folder.
func (p puller) convert(ctx context.Context, source hub.Snapshot) (installation, error) {
	weights, err := checkpoint.Open(source.Dir)
	if err != nil {
		return installation{}, InputError{err}
	}
	defer weights.Close()
	tables, err := readTables(source.Dir, weights.Config.BERT)
	if err != nil {
		return installation{}, InputError{err}
	}
	installed, err := p.identify(ctx, weights, tables)
	if err != nil {
		return installation{}, InputError{err}
	}
	if installed.verify(p.spec.Precision) != nil {
		p.options.Say(fmt.Sprintf("writing the %s graph", p.spec.Precision))
		if err := installed.write(ctx, weights, tables, p.spec.Precision); err != nil {
			return installation{}, err
		}
	}
	installed.Revision, installed.Pulled, installed.Checkpoint = source.Commit, time.Now().UTC(), map[string]string{}
	err = record(installed.Checkpoint, source.Dir, append(tokenizerFiles(weights.Config.BERT), checkpoint.ConfigFile, filepath.Base(weights.Path))...)
	if err != nil {
		return installation{}, err
	}
	return installed, installed.save()
}

// identify reads the whole checkpoint, and returns the installation, old or new, that has its fingerprint.
func (p puller) identify(ctx context.Context, weights *checkpoint.Checkpoint, tables [][]byte) (installation, error) {
	hash := sha256.New()
	for _, table := range tables {
		hash.Write(table)
	}
	if err := graph.Digest(ctx, weights, hash); err != nil {
		return installation{}, err
	}
	fingerprint := hex.EncodeToString(hash.Sum(nil))[:fingerprintDigits]
	if p.spec.Fingerprint != "" && fingerprint != p.spec.Fingerprint {
		return installation{}, otherWeights(p.spec, fingerprint)
	}
	dir := filepath.Join(modelDir(p.settings, p.spec.Model), fingerprint)
	if installed, err := readInstallation(dir); err == nil || errors.Is(err, errNewerManifest) {
		return installed, err
	}
	return installation{dir: dir, Schema: manifestSchema, Model: p.spec.Model, Fingerprint: fingerprint, Files: map[string]string{}}, nil
}

func (i installation) write(ctx context.Context, weights *checkpoint.Checkpoint, tables [][]byte, precision Precision) error {
	removeDrafts(i.dir)
	names := tokenizerFiles(weights.Config.BERT)
	for k, name := range names {
		if err := atomicfile.WriteBytes(filepath.Join(i.dir, name), tables[k]); err != nil {
			return err
		}
	}
	tokenizer, err := loadTokenizer(i.dir, weights.Config.BERT)
	if err == nil && tokenizer.Size > weights.Config.Vocabulary {
		err = fmt.Errorf("%s has %d ids, but the model only %d", names[0], tokenizer.Size, weights.Config.Vocabulary)
	}
	if err != nil {
		return InputError{fmt.Errorf("%s: %w", filepath.Dir(weights.Path), err)}
	}
	options := graph.Options{WeightsName: weightsFile(precision)}
	if precision == Int8 {
		ids := tokenizer.Append([]int{tokenizer.Start}, strings.Join(strings.Fields(calibration), " "))
		options.Int8Sample = append(ids[:min(len(ids), maxSlots-1)], tokenizer.End)
	}
	var model []byte
	err = atomicfile.Write(filepath.Join(i.dir, options.WeightsName), func(w io.Writer) (err error) {
		options.Weights = w
		model, err = graph.Write(ctx, weights, options)
		return err
	})
	if err != nil {
		return err
	}
	if err := atomicfile.WriteBytes(filepath.Join(i.dir, graphFile(precision)), model); err != nil {
		return err
	}
	return record(i.Files, i.dir, append(names, graphFile(precision), options.WeightsName)...)
}

// removeDrafts frees what a killed pull left, which can be hundreds of megabytes. The caller holds the lock.
func removeDrafts(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), ".draft-") {
			_ = os.Remove(filepath.Join(dir, entry.Name())) // It does no harm if it stays.
		}
	}
}

func record(sums map[string]string, dir string, names ...string) (err error) {
	for _, name := range names {
		if sums[name], err = checksum.Of(filepath.Join(dir, name)); err != nil {
			return err
		}
	}
	return nil
}
