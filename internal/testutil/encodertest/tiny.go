package encodertest

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/nlpodyssey/safetensors"
	"github.com/sugarme/tokenizer/pretokenizer"
)

// TinyWidth is the hidden size of a tiny checkpoint.
const TinyWidth = 16

const tinyLayers, tinyIntermediate, tinyPositions = 2, 32, 514

// TinyCheckpoint returns a folder with a RoBERTa checkpoint of seeded random weights.
func TinyCheckpoint(t testing.TB, seed uint64) string {
	t.Helper()
	tokens := []string{"<s>", "<pad>", "</s>", "<unk>"}
	for b := range 256 {
		tokens = append(tokens, pretokenizer.BytesChar[uint8(b)])
	}
	ids := map[string]int{}
	for id, token := range append(tokens, "aa", "aaaa", "Ġ;") {
		ids[token] = id
	}
	vocabulary, err := json.Marshal(ids)
	if err != nil {
		t.Fatal(err)
	}
	weights, err := tinyWeights(seed, uint64(len(ids)))
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	for name, content := range map[string][]byte{
		"vocab.json":        vocabulary,
		"merges.txt":        []byte("#version: 0.2\na a\naa aa\nĠ ;\n"),
		"model.safetensors": weights,
		"config.json": fmt.Appendf(nil, `{"model_type": "roberta", "vocab_size": %d, "hidden_size": %d, "intermediate_size": %d,
 "num_hidden_layers": %d, "num_attention_heads": 2, "max_position_embeddings": %d, "type_vocab_size": 1, "layer_norm_eps": 1e-5}`,
			len(ids), TinyWidth, tinyIntermediate, tinyLayers, tinyPositions),
	} {
		if err := os.WriteFile(filepath.Join(dir, name), content, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func tinyWeights(seed, vocabulary uint64) ([]byte, error) {
	random := rand.New(rand.NewPCG(seed, 0))
	views := map[string]safetensors.TensorView{}
	add := func(name string, shape ...uint64) {
		count := uint64(1)
		for _, size := range shape {
			count *= size
		}
		values := make([]float32, count)
		for i := range values {
			if values[i] = float32(random.NormFloat64() / 4); strings.HasSuffix(name, "LayerNorm.weight") {
				values[i]++
			}
		}
		// Neither call can fail: the type has a fixed size, and the data fits the shape.
		data, _ := binary.Append(nil, binary.LittleEndian, values)
		views["roberta."+name], _ = safetensors.NewTensorView(safetensors.F32, shape, data)
	}
	addWithBias := func(name string, shape ...uint64) {
		add(name+".weight", shape...)
		add(name+".bias", shape[0])
	}
	add("embeddings.word_embeddings.weight", vocabulary, TinyWidth)
	add("embeddings.position_embeddings.weight", tinyPositions, TinyWidth)
	add("embeddings.token_type_embeddings.weight", 1, TinyWidth)
	addWithBias("embeddings.LayerNorm", TinyWidth)
	for i := range tinyLayers {
		layer := fmt.Sprintf("encoder.layer.%d.", i)
		for _, name := range []string{"self.query", "self.key", "self.value", "output.dense"} {
			addWithBias(layer+"attention."+name, TinyWidth, TinyWidth)
		}
		addWithBias(layer+"attention.output.LayerNorm", TinyWidth)
		addWithBias(layer+"intermediate.dense", tinyIntermediate, TinyWidth)
		addWithBias(layer+"output.dense", TinyWidth, tinyIntermediate)
		addWithBias(layer+"output.LayerNorm", TinyWidth)
	}
	return safetensors.Serialize(views, nil)
}
