package triage

import (
	"regexp"
	"sync"
)

// symptom is a message that the environment can cause.
type symptom struct {
	what    string
	pattern *regexp.Regexp
	// topic matches the code that can cause the same message.
	topic *regexp.Regexp
}

const unreachable = "the network or a service is unreachable"

var symptoms = sync.OnceValue(func() []symptom {
	const networkCode = `sock|listen|port\b|bind|server|close|shutdown|start|stop|connect|dial|http|ur[il]|host|addr|endpoint|proxy|tls|ssl|\b\d{4,5}\b`
	var list []symptom
	for _, row := range [][3]string{
		{"a port is in use", `address already in use|EADDRINUSE|only one usage of each socket address|port \d+ (?:is|was) already in use|AddrInUse`, networkCode},
		{"Docker is not available", `could not find a valid Docker environment|attempts to find a Docker environment failed|cannot connect to the Docker daemon`, `docker`},
		{unreachable, anyOf(`ConnectException|UnknownHostException|no such host|dial tcp .*i/o timeout|TLS handshake timeout`,
			`connection refused|ECONNREFUSED|actively refused|ECONNRESET|connection reset`,
			`ENOTFOUND|EAI_AGAIN|name or service not known|failure in name resolution|nodename nor servname`,
			`network is unreachable|ENETUNREACH|EHOSTUNREACH|no route to host|connect(?:ion)? timed out|ETIMEDOUT`), networkCode},
		{"the disk is full or read-only", `no space left on device|ENOSPC|disk quota exceeded|EDQUOT|not enough space on the disk|read-only file system|EROFS`,
			`write|file|path|dir|\bwhile\b|\bfor\b|\bloop\b|["'\x60]/`},
		{"the process ran out of file handles", `too many open files|EMFILE`, `open|close|defer|\bwith\b|\btry\b|\bwhile\b|\bfor\b`},
		// Any change can make a loop or an allocation run away.
		{"memory ran out", anyOf(`OutOfMemoryError|Java heap space|GC overhead limit|signal: killed|\bMemoryError|memory allocation of \d+ bytes failed`,
			`out of memory|cannot allocate memory|ENOMEM|allocation failed`), `.`},
		{"a dependency or a tool is not installed", anyOf(`UnsupportedClassVersionError|executable file not found`,
			`could not resolve (?:all )?(?:dependencies|files|artifact)|could not be resolved|could not transfer artifact`,
			`module lookup disabled|failed to (?:download|get .* as a dependency)|command not found|: not found(?m:$)`),
			`ProcessBuilder|exec|Command|subprocess|spawn`},
	} {
		list = append(list, symptom{row[0], regexp.MustCompile("(?i)" + row[1]), regexp.MustCompile("(?i)" + row[2])})
	}
	return list
})

// findSymptom returns the first symptom in a text, and the words that showed it.
func findSymptom(text string) (*symptom, string) {
	for i := range symptoms() {
		if words := symptoms()[i].pattern.FindString(text); words != "" {
			return &symptoms()[i], words
		}
	}
	return nil, ""
}

// exitMeaning explains the exit codes that point away from the code and the tests.
func exitMeaning(code int) string {
	switch code {
	case 137, -9:
		return "the runner was killed, as happens when memory runs out"
	case 130, 143, 129, -15, -2:
		return "the runner was stopped from outside"
	case 126, 127:
		return "the runner is missing or cannot be started"
	}
	return ""
}

// isCrashCode reports whether an exit code is that of an illegal instruction, an abort or a bad access.
func isCrashCode(code int) bool { return code == 132 || code == 134 || code == 136 || code == 139 }

// isNotStartedCode reports whether an exit code is a shell's for a program that it cannot find or run.
func isNotStartedCode(code int) bool { return code == 126 || code == 127 }
