package onnxrt

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"time"
)

// pipeGrace is how long a stopped client's children may hold its output open.
const pipeGrace = 2 * time.Second

// distribution is a package, published by Microsoft, that holds the library.
type distribution struct {
	client    string
	arguments []string // They leave archive in the working folder, and run none of the package's code.
	archive   string
	sha256    string
	member    string // The library's path in the archive; empty if it has none for the platform.
	extract   func(w io.Writer, archive, member string) error
}

func packages(goos, goarch string) []distribution {
	const inNPM, inJar = "package/bin/napi-v6/", "ai/onnxruntime/native/"
	members := map[string]struct{ npm, jar string }{
		"linux/amd64":   {inNPM + "linux/x64/libonnxruntime.so.1", inJar + "linux-x64/libonnxruntime.so"},
		"linux/arm64":   {inNPM + "linux/arm64/libonnxruntime.so.1", inJar + "linux-aarch64/libonnxruntime.so"},
		"darwin/amd64":  {inNPM + "darwin/x64/libonnxruntime." + release + ".dylib", inJar + "osx-x64/libonnxruntime.dylib"},
		"darwin/arm64":  {inNPM + "darwin/arm64/libonnxruntime." + release + ".dylib", inJar + "osx-aarch64/libonnxruntime.dylib"},
		"windows/amd64": {inNPM + "win32/x64/onnxruntime.dll", inJar + "win-x64/onnxruntime.dll"},
		"windows/arm64": {inNPM + "win32/arm64/onnxruntime.dll", ""},
	}[goos+"/"+goarch]
	return []distribution{{
		client:    "npm",
		arguments: []string{"pack", "onnxruntime-node@" + release, "--ignore-scripts", "--loglevel=error"},
		archive:   "onnxruntime-node-" + release + ".tgz",
		sha256:    "fe70e8de46560c57c2dfb7170770da32dbb21684504a5c904346c44a56e154f2",
		member:    members.npm,
		extract:   extractFromTarball,
	}, {
		client: "mvn",
		arguments: []string{"--batch-mode", "--quiet", "org.apache.maven.plugins:maven-dependency-plugin:3.6.1:copy",
			"-Dartifact=com.microsoft.onnxruntime:onnxruntime:" + release, "-DoutputDirectory=."},
		archive: "onnxruntime-" + release + ".jar",
		sha256:  "e0ab4a1af57d2da09097202f2dfd691e390c82e81183314788ccde4cf7c3cc38",
		member:  members.jar,
		extract: extractFromJar,
	}}
}

func extractFromTarball(w io.Writer, archive, member string) error {
	file, err := os.Open(archive)
	if err != nil {
		return err
	}
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		return err
	}
	for entries := tar.NewReader(unzipped); ; {
		entry, err := entries.Next()
		if err != nil {
			return fmt.Errorf("find %s: %w", member, err)
		}
		if entry.Name == member {
			_, err := io.Copy(w, entries)
			return err
		}
	}
}

func extractFromJar(w io.Writer, archive, member string) error {
	jar, err := zip.OpenReader(archive)
	if err != nil {
		return err
	}
	defer jar.Close()
	library, err := jar.Open(member)
	if err != nil {
		return err
	}
	defer library.Close()
	_, err = io.Copy(w, library)
	return err
}
