//go:build unix

package onnxrt

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"neuroflake/internal/base/atomicfile"
)

func write(t *testing.T, path string, content []byte) string {
	t.Helper()
	if err := errors.Join(atomicfile.WriteBytes(path, content), os.Chmod(path, 0o755)); err != nil {
		t.Fatal(err)
	}
	return path
}

// fakeClients puts programs on an otherwise empty PATH. Each leaves a package whose library is the client's name.
func fakeClients(t *testing.T, clients ...string) []distribution {
	t.Helper()
	bin := t.TempDir()
	t.Setenv("PATH", bin)
	sources := packages("linux", "amd64")
	for i, source := range sources {
		files := fstest.MapFS{"README": {}, source.member: {Data: []byte(source.client)}}
		var archive bytes.Buffer
		var err error
		if source.client == "npm" {
			zipped := gzip.NewWriter(&archive)
			w := tar.NewWriter(zipped)
			err = errors.Join(w.AddFS(files), w.Close(), zipped.Close())
		} else {
			w := zip.NewWriter(&archive)
			err = errors.Join(w.AddFS(files), w.Close())
		}
		if err != nil {
			t.Fatal(err)
		}
		write(t, filepath.Join(bin, source.client+".package"), archive.Bytes())
		sources[i].sha256 = fmt.Sprintf("%x", sha256.Sum256(archive.Bytes()))
	}
	for _, client := range clients {
		archive := map[string]string{"npm": sources[0].archive, "mvn": sources[1].archive}[client]
		write(t, filepath.Join(bin, client), []byte("#!/bin/sh\n"+
			`case "$*" in *--offline) echo 'not in the local cache'; exit 1;; esac; /bin/cp "$0.package" `+archive))
	}
	return sources
}

func TestFetch(t *testing.T) {
	for name, c := range map[string]struct {
		clients          []string
		altered, offline bool
		library, message string
	}{
		"both":               {clients: []string{"npm", "mvn"}, library: "npm"},
		"only Maven":         {clients: []string{"mvn"}, library: "mvn"},
		"one package is bad": {clients: []string{"npm", "mvn"}, altered: true, library: "mvn"},
		"the only is bad":    {clients: []string{"npm"}, altered: true, message: "its SHA-256 is"},
		"offline":            {clients: []string{"mvn"}, offline: true, message: "mvn: exit status 1: not in the local cache"},
		"neither":            {message: "--onnxruntime\n  npm: not on PATH\n  mvn: not on PATH"},
	} {
		t.Run(name, func(t *testing.T) {
			sources, target := fakeClients(t, c.clients...), ownLibrary(t.TempDir())
			if c.altered {
				sources[0].sha256 = sources[1].sha256
			}
			err := fetch(t.Context(), target, sources, InstallOptions{Offline: c.offline, Say: func(string) {}})
			library, _ := os.ReadFile(target)
			if string(library) != c.library || (err == nil) != (c.message == "") || !strings.Contains(fmt.Sprint(err), c.message) {
				t.Errorf("installed %q, error %v", library, err)
			}
		})
	}
}

func TestFindPrefersWhatTheUserChose(t *testing.T) {
	dir, name := t.TempDir(), libraryName()
	want := func(named, path string) {
		t.Helper()
		if got, err := Find(dir, named); got != path {
			t.Errorf("found %q (%v), want %q", got, err, path)
		}
	}
	t.Chdir(t.TempDir())
	write(t, filepath.Join("relative", name), nil)
	system := write(t, filepath.Join(t.TempDir(), name+".1"), nil)
	t.Setenv("LD_LIBRARY_PATH", "relative:"+filepath.Dir(system))
	want("", system)
	want("", write(t, ownLibrary(dir), nil))

	chosen := write(t, filepath.Join(t.TempDir(), "gpu.so"), nil)
	if err := remember(dir, chosen); err != nil {
		t.Fatal(err)
	}
	want("", chosen)
	want(filepath.Dir(system), system)
	want(filepath.Join(dir, "absent.so"), "")
	if err := os.Remove(chosen); err != nil {
		t.Fatal(err)
	}
	want("", ownLibrary(dir))
}
