// Package checksum computes and checks the SHA-256 of files.
package checksum

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
)

// Of returns a file's SHA-256 in hexadecimal.
func Of(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, file); err != nil {
		return "", err
	}
	return hex.EncodeToString(hash.Sum(nil)), nil
}

// Verify fails unless a file's SHA-256 is want.
func Verify(path, want string) error {
	got, err := Of(path)
	if err == nil && got != want {
		return fmt.Errorf("%s is damaged: its SHA-256 is %s, not %s", path, got, want)
	}
	return err
}
