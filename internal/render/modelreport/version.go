package modelreport

import (
	"cmp"
	"fmt"
	"io"

	"neuroflake/internal/base/buildinfo"
)

// Version names a build and its built-in models.
type Version struct {
	Schema int `json:"schema"`
	buildinfo.Build
	Models []BuiltIn `json:"models"`
}

// BuiltIn is a model that is embedded in the build.
type BuiltIn struct {
	Name     string `json:"name"`
	Checksum string `json:"checksum"`
	Encoder  string `json:"encoder"`
}

// WriteText writes a line for the build, and one for each model.
func (v *Version) WriteText(w io.Writer) error {
	commit := fmt.Sprintf("%.12s", cmp.Or(v.Commit, "unknown"))
	if v.Modified {
		commit += " with changes"
	}
	text := fmt.Sprintf("neuroflake %s, commit %s, %s, %s\n", v.Version, commit, v.Go, v.Platform)
	for _, m := range v.Models {
		text += fmt.Sprintf("model %s, checksum %.12s", m.Name, m.Checksum)
		if m.Encoder != "" {
			text += ", encoder " + m.Encoder
		}
		text += "\n"
	}
	_, err := io.WriteString(w, text)
	return err
}
