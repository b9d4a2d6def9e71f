package python

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"neuroflake/internal/project/sourcetree"
)

const extension = ".py"

// Layout follows the conventions of pip, tox, setuptools and conda.
func (FrontEnd) Layout() sourcetree.Layout {
	return sourcetree.Layout{
		Language:     "Python",
		Extensions:   []string{extension},
		ToolFolders:  []string{"__pycache__", ".tox", ".nox", ".eggs", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".hypothesis", ".ipynb_checkpoints"},
		LeaveOut:     whyNotSource,
		LeaveOutFile: whyNotWritten,
	}
}

func whyNotSource(dir string) string {
	name := filepath.Base(dir)
	switch {
	case holds(dir, "pyvenv.cfg", "conda-meta"):
		return "a virtual environment"
	case name == "site-packages" || name == "dist-packages" || name == "__pypackages__" || strings.HasSuffix(name, ".egg"):
		return "installed packages"
	case slices.Contains([]string{"vendor", "_vendor", "vendored", "_vendored", "third_party"}, name):
		return "vendored code"
	case name == "testdata":
		return "test data"
	case (name == "build" || name == "dist") && !holds(dir, "__init__.py"):
		return "build output"
	}
	return ""
}

// whyNotWritten recognises what the compiler of protocol buffers writes, which is most of the generated Python in a checkout.
func whyNotWritten(file string) string {
	if strings.HasSuffix(file, "_pb2.py") || strings.HasSuffix(file, "_pb2_grpc.py") {
		return "generated code"
	}
	return ""
}

func holds(dir string, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		_, err := os.Stat(filepath.Join(dir, name))
		return err == nil
	})
}
