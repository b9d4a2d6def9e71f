package ciformat

import (
	"cmp"
	"encoding/xml"
	"io"
	"strconv"
	"time"

	"neuroflake/internal/core"
)

// Case is one entry of a JUnit report.
type Case struct {
	Class, Name, File string
	Line              int
	Duration          time.Duration
	// Outcome is Passed, Failed, Errored or Skipped. Message and Text explain any but the first.
	Outcome       core.Outcome
	Message, Text string
	// Flakes are the failed attempts before a pass, as Surefire writes them.
	Flakes []Flake
}

// Flake is a failed attempt at a test that passed later.
type Flake struct {
	Message string `xml:"message,attr"`
	Text    string `xml:"stackTrace"`
}

type junitSuite struct {
	XMLName  xml.Name    `xml:"testsuite"`
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Skipped  int         `xml:"skipped,attr"`
	Time     string      `xml:"time,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Class   string       `xml:"classname,attr"`
	Name    string       `xml:"name,attr"`
	File    string       `xml:"file,attr,omitempty"`
	Line    int          `xml:"line,attr,omitempty"`
	Time    string       `xml:"time,attr"`
	Failure *junitDetail `xml:"failure"`
	Error   *junitDetail `xml:"error"`
	Skipped *junitDetail `xml:"skipped"`
	Flakes  []Flake      `xml:"flakyFailure"`
}

type junitDetail struct {
	Message string `xml:"message,attr,omitempty"`
	Text    string `xml:",chardata"`
}

// WriteJUnit writes the cases as one suite of JUnit XML.
func WriteJUnit(w io.Writer, name string, cases []Case) error {
	seconds := func(d time.Duration) string { return strconv.FormatFloat(d.Seconds(), 'f', 3, 64) }
	suite, total := junitSuite{Name: name, Tests: len(cases)}, time.Duration(0)
	for _, c := range cases {
		// CI systems drop an entry without a name, which a set-up is.
		written := junitCase{Class: c.Class, Name: cmp.Or(c.Name, "initializationError"), File: c.File, Line: c.Line, Time: seconds(c.Duration), Flakes: c.Flakes}
		switch detail := (&junitDetail{c.Message, c.Text}); c.Outcome {
		case core.Failed:
			written.Failure, suite.Failures = detail, suite.Failures+1
		case core.Errored:
			written.Error, suite.Errors = detail, suite.Errors+1
		case core.Skipped:
			written.Skipped, suite.Skipped = detail, suite.Skipped+1
		}
		suite.Cases, total = append(suite.Cases, written), total+c.Duration
	}
	suite.Time = seconds(total)
	text, err := xml.MarshalIndent(struct {
		XMLName xml.Name `xml:"testsuites"`
		Suite   junitSuite
	}{Suite: suite}, "", "  ")
	if err == nil {
		_, err = w.Write(append(append([]byte(xml.Header), text...), '\n'))
	}
	return err
}
