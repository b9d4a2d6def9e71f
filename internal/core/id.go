package core

import (
	"path"
	"slices"
	"strings"
)

// A test's id is the one in its runner's report: a container, this separator, and a name.
// The container is a class, a package or a file. The name may hold further separators,
// as a Jest title can, and is empty when the id stands for the container's own set-up.
const idSeparator = "#"

// JoinID returns the id of a test in a container.
func JoinID(container, name string) string { return container + idSeparator + name }

// SetupID returns the id that stands for a container's set-up and teardown.
func SetupID(container string) string { return JoinID(container, "") }

// SplitID returns the parts of an id. Text that is not an id is all container.
func SplitID(id string) (container, name string) {
	container, name, _ = strings.Cut(id, idSeparator)
	return container, name
}

// IsID reports whether text has the two parts of an id, either of which may be empty.
func IsID(text string) bool { return strings.Contains(text, idSeparator) }

// IsSetupID reports whether an id stands for a container's set-up, and not for a test.
func IsSetupID(id string) bool { return id == SetupID(ContainerOf(id)) }

// ContainerOf returns the class, package or file of an id.
func ContainerOf(id string) string {
	container, _ := SplitID(id)
	return container
}

// NameOf returns an id without its container. Text that is not an id is taken for a bare name.
func NameOf(id string) string {
	if _, name, found := strings.Cut(id, idSeparator); found {
		return name
	}
	return id
}

// ShortID drops the folders of a container that is a path, and the dotted prefix of any other.
func ShortID(id string) string {
	container := ContainerOf(id)
	if slash := strings.LastIndexByte(container, '/'); slash >= 0 {
		return id[slash+1:]
	}
	if extension := path.Ext(container); slices.Contains(scriptExtensions, extension) {
		return id
	}
	return id[strings.LastIndexByte(container, '.')+1:]
}

// scriptExtensions end the containers that are files, whose dots are no prefix.
var scriptExtensions = []string{".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts"}
