//go:build !unix

package postgrestest

import "os/exec"

func leaveRoot(*exec.Cmd) error { return nil }
