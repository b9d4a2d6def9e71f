// Package buildinfo says which release and which commit this program is.
package buildinfo

import (
	"runtime"
	"runtime/debug"
	"strings"
)

// Release is the number of the release. The release script reads it from --version.
const Release = "1.1.0"

// stamp is set by the release script: the commit, and "-dirty" after it for uncommitted changes.
// Go's own record is missing where GOFLAGS has -buildvcs=false.
var stamp string

// Build identifies a binary.
type Build struct {
	Version string `json:"version"`
	// Commit is empty when the build did not record it, as with `go run`.
	Commit string `json:"commit"`
	// Modified is true when the checkout had uncommitted changes.
	Modified bool   `json:"modified"`
	Go       string `json:"go"`
	Platform string `json:"platform"`
}

// Current describes the running binary.
func Current() Build {
	build := Build{Version: Release, Go: runtime.Version(), Platform: runtime.GOOS + "/" + runtime.GOARCH}
	build.Commit, build.Modified = strings.CutSuffix(stamp, "-dirty")
	if info, ok := debug.ReadBuildInfo(); ok && stamp == "" {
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
