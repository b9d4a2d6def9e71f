package pytorch

import (
	"archive/zip"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"neuroflake/internal/testutil/tier"
)

// writeWheel stands in for PyTorch's gigabytes, with as much as the script needs to describe it.
func writeWheel(t *testing.T, dir, version string) {
	file, err := os.Create(filepath.Join(dir, "torch-"+version+"-py3-none-any.whl"))
	if err != nil {
		t.Fatal(err)
	}
	archive, info := zip.NewWriter(file), "torch-"+version+".dist-info/"
	for name, content := range map[string]string{
		"torch/__init__.py":    "__version__ = '" + version + "'\nclass Tensor: pass\nclass cuda: is_available = bool\n",
		"torch/nn.py":          "functional = None\n",
		"torch/optim/adamw.py": "adamw = None\n",
		info + "METADATA":      "Metadata-Version: 2.1\nName: torch\nVersion: " + version + "\n",
		info + "WHEEL":         "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
		info + "RECORD":        "",
	} {
		if entry, err := archive.Create(name); err == nil {
			_, _ = entry.Write([]byte(content))
		}
	}
	if err := errors.Join(archive.Close(), file.Close()); err != nil {
		t.Fatal(err)
	}
}

func TestPyTorchIsInstalledOnlyOnRequestAndOnce(t *testing.T) {
	tier.Second(t, "python3")
	dir, wheels, said := t.TempDir(), t.TempDir(), 0
	t.Setenv("NEUROFLAKE_PYTHON", "")
	t.Setenv("PIP_NO_INDEX", "1")
	t.Setenv("PIP_FIND_LINKS", wheels)
	find := func(mayInstall bool) (*Python, error) {
		return Find(t.Context(), dir, "", mayInstall, func(string) { said++ })
	}
	if _, err := find(false); !errors.Is(err, ErrMissing) || !strings.Contains(err.Error(), "--pull") {
		t.Fatalf("error = %v", err)
	}
	_, version, _ := strings.Cut(strings.TrimSpace(requirements), "==")
	writeWheel(t, wheels, version)
	for _, mayInstall := range []bool{true, false} {
		if python, err := find(mayInstall); err != nil || python.Version != version || python.Device != "cpu" || said != 1 {
			t.Fatalf("%+v after %d installations: %v", python, said, err)
		}
	}
}
