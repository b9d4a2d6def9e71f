package model

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"math"

	"neuroflake/dtm"
	"neuroflake/internal/base/atomicfile"
	"neuroflake/internal/base/textfile"
)

const (
	fileFormat = "neuroflake-model"
	// fileVersion 2 adds the risks of definite findings, without which an earlier release would report too little.
	fileVersion = 2
	// maxFileBytes is far above any model that train writes.
	maxFileBytes = 64 << 20
)

// envelope is a model file. The checksum covers Model without white space, so
// that a change of line endings or indentation does no harm.
type envelope struct {
	Format  string          `json:"format"`
	Version int             `json:"version"`
	SHA256  string          `json:"sha256"`
	Model   json.RawMessage `json:"model"`
}

// stored is the content of a model file.
type stored struct {
	Info        Info           `json:"info"`
	Vocabulary  dtm.Vocabulary `json:"vocabulary,omitempty"`
	Inputs      []input        `json:"inputs"`
	Scaling     scaling        `json:"scaling"`
	Linear      *linear        `json:"linear,omitempty"`
	Network     *network       `json:"network,omitempty"`
	Adapters    *adapters      `json:"adapters,omitempty"`
	Calibration calibration    `json:"calibration"`
	Definite    *definiteRisks `json:"definite,omitempty"`
}

// weights are stored as little-endian float32 in base64.
type weights []float64

func (w weights) MarshalText() ([]byte, error) {
	raw := make([]byte, 0, 4*len(w))
	for _, x := range w {
		raw = binary.LittleEndian.AppendUint32(raw, math.Float32bits(float32(x)))
	}
	return base64.StdEncoding.AppendEncode(nil, raw), nil
}

func (w *weights) UnmarshalText(text []byte) error {
	raw, err := base64.StdEncoding.AppendDecode(nil, text)
	if err != nil {
		return err
	}
	*w = make(weights, len(raw)/4)
	for i := range *w {
		x := float64(math.Float32frombits(binary.LittleEndian.Uint32(raw[4*i:])))
		if math.IsNaN(x) || math.IsInf(x, 0) {
			return errors.New("a weight is not a finite number")
		}
		(*w)[i] = x
	}
	return nil
}

// seal rounds a new model as saving would, so that it predicts the same before and after.
func (m *Model) seal() error {
	content, err := json.Marshal(&m.stored)
	if err != nil {
		return fmt.Errorf("training diverged: %w", err)
	}
	return m.restore(content)
}

func checksum(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:])
}

// Save writes the model to a file, atomically.
func (m *Model) Save(path string) error {
	content, err := json.Marshal(&m.stored)
	if err != nil {
		return err
	}
	file, err := json.Marshal(envelope{fileFormat, fileVersion, checksum(content), content})
	if err != nil {
		return err
	}
	return atomicfile.WriteBytes(path, append(file, '\n'))
}

// Load reads a file that Save wrote, in this or an earlier release.
func Load(path string) (*Model, error) {
	text, err := textfile.ReadStrict(path, maxFileBytes)
	if err != nil {
		return nil, err
	}
	m, err := parse(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return m, nil
}

func parse(text []byte) (*Model, error) {
	var file envelope
	switch err := json.Unmarshal(text, &file); {
	case err != nil && bytes.Contains(text[:min(len(text), 100)], []byte(fileFormat)):
		return nil, fmt.Errorf("the model file is damaged or cut short: %w", err)
	case err != nil || file.Format != fileFormat:
		return nil, errors.New("not a neuroflake model file")
	case file.Version < 1 || file.Version > fileVersion:
		return nil, fmt.Errorf("the model file has format version %d, and this neuroflake reads versions 1 to %d; upgrade neuroflake", file.Version, fileVersion)
	}
	var content bytes.Buffer
	if json.Compact(&content, file.Model) != nil || checksum(content.Bytes()) != file.SHA256 {
		return nil, errors.New("the model file is damaged: its checksum does not match")
	}
	m := &Model{}
	if err := m.restore(content.Bytes()); err != nil {
		return nil, fmt.Errorf("the model file is not valid: %w", err)
	}
	return m, nil
}

func (m *Model) restore(content []byte) error {
	*m = Model{checksum: checksum(content)}
	s := &m.stored
	if err := json.Unmarshal(content, s); err != nil {
		return err
	}
	if err := errors.Join(s.Info.Config.validate(), s.checkShapes()); err != nil {
		return err
	}
	m.layout = newLayout(s.Info.Config.Symbols, s.Inputs, s.Vocabulary)
	if n := s.Network; n != nil {
		n.layers = n.split(n.Weights)
	}
	if s.Adapters != nil {
		tuned, err := json.Marshal(s.Adapters)
		return errors.Join(err, s.Adapters.prepare(checksum(tuned)))
	}
	return nil
}

func (s *stored) checkShapes() error {
	embedding := len(s.Scaling.Mean)
	if c := s.Calibration; !(0 < c.Ceiling && c.Ceiling <= 1 && c.Slope > 0 && s.Definite.inRange()) {
		return errors.New("its calibration is out of range")
	}
	fits := len(s.Scaling.Deviation) == embedding && s.Info.Config.usesEmbedding() == (embedding > 0) && s.Info.Config.tuned() == (s.Adapters != nil)
	if s.Linear != nil {
		for _, w := range s.Linear {
			fits = fits && len(w) == len(s.Inputs)+embedding+1
		}
	}
	if n := s.Network; n != nil {
		var inputs int
		n.slots, inputs = networkSlots(s.Inputs)
		fits = fits && n.Inputs == inputs && n.Embedding == embedding && 0 < n.Hidden && n.Hidden < len(n.Weights) && len(n.Weights) == n.size()
	}
	if !fits {
		return errors.New("the sizes of its parts do not agree")
	}
	return nil
}
