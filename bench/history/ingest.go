//go:build linux

package main

import (
	"bufio"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// ingest sums the times of one command for each commit.
func ingest(folder, testsText, perReportText string) error {
	const results = 1_000_000
	tests, _ := strconv.Atoi(testsText)
	perReport, _ := strconv.Atoi(perReportText)
	if tests < 1 || perReport < 1 || results%tests != 0 || tests%perReport != 0 {
		return errors.New("TESTS must divide a million, and TESTS_PER_REPORT must divide TESTS")
	}
	reports := filepath.Join(folder, "target")
	if err := os.MkdirAll(reports, 0o777); err != nil {
		return err
	}
	var spent usage
	random := rand.New(rand.NewPCG(1, 2))
	for commit := range results / tests {
		for first := 0; first < tests; first += perReport {
			if err := writeReport(filepath.Join(reports, fmt.Sprintf("TEST-%07d.xml", first)), first, perReport, random); err != nil {
				return err
			}
		}
		if err := spent.run(folder, "ingest", "target", "--commit", strconv.Itoa(commit)); err != nil {
			return err
		}
	}
	fmt.Printf("ingest: %s\n", spent)
	return nil
}

func classOf(test int) string { return fmt.Sprintf("com.example.shop.checkout.Basket%dTest", test/20) }

func methodOf(test int) string { return fmt.Sprint("keepsTheTotalOfCase", test) }

var trace = strings.Repeat("\n\tat com.example.shop.checkout.Basket.total(Basket.java:120)", 20)

// failureOf fails 1% of the results, and lets half of those pass on a retry.
func failureOf(random *rand.Rand) string {
	return [200]string{"failure", "flakyFailure"}[random.IntN(200)]
}

func writeReport(path string, first, count int, random *rand.Rand) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(file)
	fmt.Fprintln(out, "<testsuite>")
	for test := first; test < first+count; test++ {
		body := ""
		if element := failureOf(random); element != "" {
			body = fmt.Sprintf(`<%s type="java.lang.AssertionError" message="expected:&lt;%d&gt; but was:&lt;0&gt;">%s</%[1]s>`, element, test, trace)
		}
		fmt.Fprintf(out, `<testcase classname="%s" name="%s" time="%.3f">%s</testcase>`+"\n", classOf(test), methodOf(test), random.Float64(), body)
	}
	fmt.Fprintln(out, "</testsuite>")
	return errors.Join(out.Flush(), file.Close())
}
