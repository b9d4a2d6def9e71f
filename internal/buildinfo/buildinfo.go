// Package buildinfo says which release and which commit this program is.
package buildinfo

import (
	"runtime"
	"runtime/debug"
)

// Release is the number of the release. The release script reads it from --version.
const Release = "1.0.0"

// Build identifies a binary.
type Build struct {
	Version string `json:"version"`
	// Commit is empty for a build from outside git, and for `go run`.
	Commit string `json:"commit"`
	// Modified is true when the checkout had uncommitted changes.
	Modified bool   `json:"modified"`
	Go       string `json:"go"`
	Platform string `json:"platform"`
}

// Current describes the running binary.
func Current() Build {
	build := Build{Version: Release, Go: runtime.Version(), Platform: runtime.GOOS + "/" + runtime.GOARCH}
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			switch setting.Key {
			case "vcs.revision":
				build.Commit = setting.Value
			case "vcs.modified":
				build.Modified = setting.Value == "true"
			}
		}
	}
	return build
}
