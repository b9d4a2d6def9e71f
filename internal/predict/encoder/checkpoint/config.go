package checkpoint

import (
	"encoding/json"
	"fmt"

	"neuroflake/internal/base/textfile"
)

const (
	// maxConfigBytes is far above a configuration, which is under a kilobyte.
	maxConfigBytes = 1 << 20
	// Positions is the size of the position table: 512 tokens, counted from 2.
	Positions = 514
)

// Config is the shape of the network.
type Config struct {
	Vocabulary   int     `json:"vocab_size"`
	Hidden       int     `json:"hidden_size"`
	Intermediate int     `json:"intermediate_size"`
	Layers       int     `json:"num_hidden_layers"`
	Heads        int     `json:"num_attention_heads"`
	TokenTypes   int     `json:"type_vocab_size"`
	Epsilon      float32 `json:"layer_norm_eps"`
	// BERT differs from RoBERTa in its tokenizer, and counts positions from 0.
	BERT bool `json:"-"`
}

// configFile adds the settings that have only one supported value.
type configFile struct {
	Config
	ModelType    string `json:"model_type"`
	Activation   string `json:"hidden_act"`
	PositionType string `json:"position_embedding_type"`
	Positions    int    `json:"max_position_embeddings"`
	Padding      int    `json:"pad_token_id"`
	Decoder      bool   `json:"is_decoder"`
}

func readConfig(path string) (Config, error) {
	text, err := textfile.Read(path, maxConfigBytes)
	if err != nil {
		return Config{}, err
	}
	// These are the values that transformers gives to absent settings.
	file := configFile{Config: Config{TokenTypes: 2, Epsilon: 1e-12}, Activation: "gelu", PositionType: "absolute", Padding: 1}
	err = json.Unmarshal(text, &file)
	if file.BERT = file.ModelType == "bert"; err == nil {
		err = file.check()
	}
	if err != nil {
		return Config{}, fmt.Errorf("%s: %w", path, err)
	}
	return file.Config, nil
}

func (c configFile) check() error {
	positions, padding := Positions, 1
	if c.BERT {
		positions, padding = Positions-2, c.Padding // Only RoBERTa's positions depend on it.
	} else if c.ModelType != "roberta" {
		return fmt.Errorf(`model_type is %q, but only "roberta" and "bert" are supported`, c.ModelType)
	}
	for _, setting := range []struct {
		name      string
		got, want any
	}{
		{"hidden_act", c.Activation, "gelu"},
		{"position_embedding_type", c.PositionType, "absolute"},
		{"max_position_embeddings", c.Positions, positions},
		{"pad_token_id", c.Padding, padding},
		{"is_decoder", c.Decoder, false},
	} {
		if setting.got != setting.want {
			return fmt.Errorf("%s is %#v, but only %#v is supported", setting.name, setting.got, setting.want)
		}
	}
	for _, size := range []struct {
		name       string
		got, limit int
	}{
		{"vocab_size", c.Vocabulary, 1 << 20},
		{"hidden_size", c.Hidden, 1 << 13},
		{"intermediate_size", c.Intermediate, 1 << 15},
		{"num_hidden_layers", c.Layers, 128},
		{"num_attention_heads", c.Heads, 128},
		{"type_vocab_size", c.TokenTypes, 128},
	} {
		if size.got < 1 || size.got > size.limit {
			return fmt.Errorf("%s is %d, outside 1 to %d", size.name, size.got, size.limit)
		}
	}
	if c.Hidden%c.Heads != 0 {
		return fmt.Errorf("hidden_size %d is not a multiple of num_attention_heads %d", c.Hidden, c.Heads)
	}
	return nil
}
