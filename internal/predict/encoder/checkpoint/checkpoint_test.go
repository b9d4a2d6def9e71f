package checkpoint

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const validConfig = `{"model_type": "roberta", "vocab_size": 9, "hidden_size": 8, "intermediate_size": 16,
"num_hidden_layers": 1, "num_attention_heads": 2, "max_position_embeddings": 514}`

// samples were saved by PyTorch and safetensors. Each holds one 2 × 3 matrix in several layouts and types.
var samples = map[string]string{"legacy.bin": PyTorchFile, "zip.bin": PyTorchFile, "small.safetensors": SafetensorsFile}

func sample(t testing.TB, name string) []byte {
	t.Helper()
	content, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func openWith(t *testing.T, config, name string, weights []byte) (*Checkpoint, error) {
	t.Helper()
	dir := t.TempDir()
	for name, content := range map[string][]byte{ConfigFile: []byte(config), name: weights} {
		if err := os.WriteFile(filepath.Join(dir, name), content, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	c, err := Open(dir)
	if err == nil {
		t.Cleanup(func() { c.Close() })
	}
	return c, err
}

func wantError(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("error = %v, want one with %q", err, part)
	}
}

func TestEveryFormatGivesTheSameValues(t *testing.T) {
	t.Parallel()
	for file, name := range samples {
		c, err := openWith(t, "\ufeff"+validConfig, name, sample(t, file))
		if err != nil {
			t.Fatal(err)
		}
		for _, tensor := range []string{"plain", "transposed", "offset", "half", "brain", "old.LayerNorm.weight"} {
			if got, err := c.Tensor(tensor, 2, 3); !slices.Equal(got, []float32{1, 2, 3, 4, 5, -6.5}) {
				t.Errorf("%s of %s = %v, error %v", tensor, file, got, err)
			}
		}
		for tensor, message := range map[string]string{"integers": "its type", "infinite": "holds +Inf", "absent": "is missing"} {
			_, err = c.Tensor(tensor, 2, 3)
			wantError(t, err, message)
		}
		_, err = c.Tensor("plain", 3, 2)
		wantError(t, err, "has shape [2 3], but config.json implies [3 2]")
	}
}

func TestUnusableWeightsAreNamed(t *testing.T) {
	t.Parallel()
	for file, name := range samples {
		whole := sample(t, file)
		for _, size := range []int{0, 1, 9, len(whole) / 3, len(whole) / 2, len(whole) - 30, len(whole) - 4, len(whole) - 1} {
			_, err := openWith(t, validConfig, name, whole[:size])
			wantError(t, err, name)
		}
		_, err := openWith(t, validConfig, name, []byte("version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n"))
		wantError(t, err, "git lfs pull")
	}
	altered := bytes.Replace(sample(t, "zip.bin"), []byte("\x00\x00\xd0\xc0"), []byte("\x00\x00\xd0\x40"), 1)
	_, err := openWith(t, validConfig, PyTorchFile, altered)
	wantError(t, err, "checksum error")
	_, err = openWith(t, validConfig, "tf_model.h5", nil)
	wantError(t, err, "has neither model.safetensors nor pytorch_model.bin")
}

func TestOtherNetworksAreRefused(t *testing.T) {
	t.Parallel()
	for setting, message := range map[string]string{
		`"model_type": "t5"`:              `model_type is "t5", but only "roberta" and "bert"`,
		`"model_type": "bert"`:            "only 512",
		`"hidden_act": "gelu_new"`:        "hidden_act",
		`"max_position_embeddings": 1026`: "only 514",
		`"num_attention_heads": 0`:        "outside 1 to 128",
		`"num_attention_heads": 3`:        "not a multiple",
		`"hidden_size": "8"`:              ConfigFile,
	} {
		_, err := openWith(t, strings.Replace(validConfig, "}", ","+setting+"}", 1), PyTorchFile, nil)
		wantError(t, err, message)
	}
}

func FuzzSafetensors(f *testing.F) {
	f.Add(sample(f, "small.safetensors"))
	f.Fuzz(func(t *testing.T, content []byte) {
		c, err := openWith(t, validConfig, SafetensorsFile, content)
		if err != nil {
			return
		}
		for name, tensor := range c.tensors {
			count, _ := elements(tensor.shape, len(content))
			if values, err := c.Tensor(name, tensor.shape...); err == nil && len(values) != count {
				t.Errorf("%d values in shape %v", len(values), tensor.shape)
			}
		}
	})
}
