package testreport

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"neuroflake/internal/base/lazy"
)

// Frame is a place in the source that a failure's text names.
type Frame struct {
	// File has forward slashes. For Java it is the path of the package and the file.
	File string
	Line int
	// Function is qualified for Java, and often missing elsewhere.
	Function string
	// Library marks a frame of a runtime, a test framework or an installed dependency.
	Library bool
}

// maxFrames cuts the trace of a runaway recursion short. The number is a judgement.
const maxFrames = 200

var (
	javaFrame     = lazy.Regexp(`^at (?:\S*/)?([\w$.<> -]+)\(([\w$-]+\.\w+):(\d+)\)`)
	pythonFrame   = lazy.Regexp(`^(?:E +)?File "([^"]+)", line (\d+)`)
	plainFrame    = lazy.Regexp(`(?:^|[\s(])(?:file://)?((?:[A-Za-z]:)?[^\s():'"]+\.(?:go|rs|py|[cm]?[jt]sx?)):(\d+)`)
	javaLibrary   = lazy.Regexp(`^(?:javax?|jdk|sun|com\.sun|kotlin|junit|org\.(?:junit|testng|opentest4j|assertj|hamcrest|mockito|awaitility|gradle|apache\.maven)|com\.google\.common\.truth)\.`)
	libraryFolder = lazy.Regexp(`(?:^|/)(?:node_modules|site-packages|dist-packages|lib/python[\d.]+|pkg/mod|\.cargo|rustc|src/(?:testing|runtime|reflect))/|^internal/.*\.js$`)
	lambdaNumber  = lazy.Regexp(`\$\d+`)
)

// Frames returns the places named in the text, the innermost first.
func (f *Failure) Frames() []Frame { return f.framesUntil(func(Frame) bool { return false }) }

// framesUntil may stop after a frame that is enough, since a long trace is slow to parse.
func (f *Failure) framesUntil(isEnough func(Frame) bool) []Frame {
	var frames []Frame
	isInnermostLast := func() bool { return len(frames) > 0 && strings.HasSuffix(frames[0].File, ".py") }
	for line := range strings.Lines(f.Text) {
		if frame, ok := parseFrame(strings.TrimSpace(line)); ok {
			frames = append(frames, frame)
			if len(frames) == maxFrames || isEnough(frame) && !isInnermostLast() {
				break
			}
		}
	}
	if isInnermostLast() {
		slices.Reverse(frames)
	}
	return frames
}

func parseFrame(line string) (Frame, bool) {
	if !strings.ContainsAny(line, ":,") {
		return Frame{}, false
	}
	if match := javaFrame().FindStringSubmatch(line); match != nil {
		number, _ := strconv.Atoi(match[3])
		parts := strings.Split(match[1], ".")
		file := path.Join(append(parts[:max(0, len(parts)-2)], match[2])...)
		return Frame{file, number, match[1], javaLibrary().MatchString(match[1])}, true
	}
	match := pythonFrame().FindStringSubmatch(line)
	if match == nil {
		match = plainFrame().FindStringSubmatch(line)
	}
	if match == nil {
		return Frame{}, false
	}
	number, _ := strconv.Atoi(match[2])
	file := strings.ReplaceAll(match[1], `\`, "/")
	return Frame{File: file, Line: number, Library: libraryFolder().MatchString(file)}, true
}

func (f Frame) place() string { return fmt.Sprintf("%s:%d", path.Base(f.File), f.Line) }

// steadyFunction leaves out the numbers that a compiler gives to lambdas and anonymous classes.
func (f Frame) steadyFunction() string { return lambdaNumber().ReplaceAllString(f.Function, "") }
