package atomicfile

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
)

// maxLinks is Linux's limit.
const maxLinks = 40

var descriptorPath = regexp.MustCompile(`^/(?:dev|proc/self|proc/` + strconv.Itoa(os.Getpid()) + `)/fd/(\d+)$`)

// Descriptor returns the number of the open file that a path stands for, such as 1 for /dev/stdout.
func Descriptor(path string) (number int, isOpen bool) {
	path, _ = followLinks(path)
	return descriptorOf(path)
}

func descriptorOf(path string) (int, bool) {
	match := descriptorPath.FindStringSubmatch(path)
	if match == nil {
		return 0, false
	}
	number, err := strconv.Atoi(match[1])
	return number, err == nil
}

// followLinks returns the path at the end of a chain of links, which need not exist.
// It stops at a descriptor: the file behind that is a log which the shell is still writing.
func followLinks(path string) (string, error) {
	for range maxLinks {
		folder, name := filepath.Split(path)
		if resolved, err := filepath.EvalSymlinks(cmp.Or(folder, ".")); err == nil {
			path = filepath.Join(resolved, name)
		}
		target, err := os.Readlink(path)
		isLink := err == nil
		if _, isOpen := descriptorOf(path); isOpen || !isLink {
			return path, nil
		}
		if !filepath.IsAbs(target) {
			target = filepath.Dir(path) + string(filepath.Separator) + target
		}
		path = target
	}
	return "", errors.New("too many levels of symbolic links")
}
