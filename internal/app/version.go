package app

import (
	"neuroflake/internal/base/buildinfo"
	"neuroflake/internal/render/modelreport"
)

// Version names this build and its built-in models.
func Version() (*modelreport.Version, error) {
	version := &modelreport.Version{Schema: 1, Build: buildinfo.Current()}
	for _, name := range BuiltInModels() {
		builtIn, err := loadModel(name)
		if err != nil {
			return nil, err
		}
		info := builtIn.Info()
		version.Models = append(version.Models, modelreport.BuiltIn{Name: info.Name, Checksum: info.Checksum, Encoder: info.Encoder})
	}
	return version, nil
}
