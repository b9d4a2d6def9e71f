package app

import (
	"fmt"
	"os"
	"path/filepath"

	"neuroflake/internal/base/cachelimit"
	"neuroflake/internal/predict/scan"
)

// ScanCache says where scans keep their work. Dir and Limit may be empty, for the defaults.
type ScanCache struct {
	Dir, Limit string
	Warn       func(string)
}

// open returns nil for sources that are not all files, and for a user without a cache folder.
func (c *ScanCache) open(sources Sources) (*scan.Cache, error) {
	if c == nil || sources.InMemory != nil || sources.Stdin != nil {
		return nil, nil
	}
	limit, err := cachelimit.Parse(c.Limit)
	home, homeless := cachelimit.Home(c.Dir)
	if err != nil || homeless != nil {
		return nil, err
	}
	folder, _ := os.Getwd() // Scans that share a file by mistake only lose time.
	scope := fmt.Sprintf("%q %q %q %q %+v", folder, sources.Paths, sources.Context, sources.Languages, sources.Options)
	return &scan.Cache{Dir: filepath.Join(home, "scans"), Limit: limit, Scope: scope, Warn: c.Warn}, nil
}
