package benchmark

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const mebibyte = 1 << 20

// input makes files of one kind in any size, for a command to read.
type input struct {
	name, file string
	// args has FILE for the file, and SHOP for the example project.
	args       string
	head, tail string
	// item is repeated, with its number for each %[1]d and a fiftieth of that for each %[2]d.
	item string
	// usual is a number of items that a large team may have, and limit the most bytes that are read.
	usual int
	limit int64
}

const (
	javaTest   = "@Test void case%[1]d() throws Exception { cart.add(\"tea\", %[1]d); Thread.sleep(5); assertEquals(%[2]d, cart.size()); }"
	scanCounts = `{"schema": 1, "model": {"name": "symbolic", "threshold": 0.1}, "tests": [`
	scanResult = `{"id":"p.C%[2]dTest#case%[1]d","file":"src/test/java/p/C%[2]dTest.java","line":9,"risk":0.156781406,"class":"async-wait","cause":"async-wait",` +
		`"probabilities":{"async-wait":0.41234567,"concurrency":0.11234567,"time":0.01234567,"unordered-collections":0.01234567,"order-dependency":0.01234567,"non-flaky":0.31234567},` +
		`"evidence":[{"rule":"sleep-before-assertion","file":"src/test/java/p/C%[2]dTest.java","line":11,"end_line":11,"message":"Thread.sleep() waits a fixed time before the assertion on line 12","weight":2.5}],` +
		`"model":"symbolic","context":"project","framework":"junit5"}`
)

func inputs() []input {
	return []input{
		{"java-tests", "CartTest.java", "scan FILE --format json", "class CartTest {\n", "}\n", javaTest + "\n", 500, 8 * mebibyte},
		{"java-statements", "CartTest.java", "scan FILE --format json", "class CartTest { @Test void all() {\n", "} }\n",
			"int v%[1]d = cart.add(%[2]d); assertEquals(1, v%[1]d);\n", 500, 8 * mebibyte},
		{"java-fields-and-tests", "CartTest.java", "scan FILE --format json", "class CartTest {\n", "}\n",
			"Cart cart%[1]d = new Cart(%[2]d);\n@Test void case%[1]d() { assertEquals(0, cart%[1]d.size()); }\n", 100, 8 * mebibyte},
		{"junit-report", "report.xml", "ingest FILE", "<testsuite>\n", "</testsuite>\n",
			`<testcase classname="com.example.shop.C%[2]dTest" name="case%[1]d" time="0.012"><system-out>` + strings.Repeat("a line of output\n", 20) + "</system-out></testcase>\n", 10_000, 2048 * mebibyte},
		{"go-events", "report.jsonl", "quarantine gate FILE", "", `{"Action":"pass","Package":"p"}` + "\n",
			`{"Action":"run","Package":"p","Test":"Test%[1]d"}` + "\n" + `{"Action":"output","Package":"p","Test":"Test%[1]d","Output":"` + strings.Repeat("some output ", 100) + `%[2]d\n"}` + "\n" +
				`{"Action":"pass","Package":"p","Test":"Test%[1]d","Elapsed":0.01}` + "\n", 10_000, 2048 * mebibyte},
		{"failures", "report.xml", "triage FILE --format line", "<testsuite>\n", "</testsuite>\n",
			`<testcase classname="p.C%[2]dTest" name="case%[1]d"><failure type="AssertionError" message="expected 1">at p.C%[2]dTest.case%[1]d(C%[2]dTest.java:9)</failure></testcase>` + "\n", 1000, 0},
		{"build-log", "build.log", "triage FILE", "", "A.java:3: error: ';' expected\n", "[INFO] Running p.C%[2]dTest, case %[1]d of the suite\n", 100_000, 256 * mebibyte},
		{"scan-result", "scan.json", "merge FILE --format csv", scanCounts, fmt.Sprintf(scanResult, -1, 0) + "]}", scanResult + ",\n", 10_000, 512 * mebibyte},
		{"baseline", "baseline.json", "scan SHOP --baseline FILE", `{"schema": 1, "accepted": [`, `{"id":"p.A#b"}]}`,
			`{"id":"p.C%[2]dTest#case%[1]d","file":"src/test/java/p/C%[2]dTest.java","hazards":["sleep-before-assertion"]},` + "\n", 5000, 256 * mebibyte},
		{"quarantine", "quarantine.yaml", "quarantine list --file FILE", "version: 1\nentries:\n", "",
			"  - test: p.C%[2]dTest#case%[1]d\n    category: TIMING\n    owner: handle\n    deadline: 2099-01-31\n    signatures: ['TimeoutException: late']\n", 500, 16 * mebibyte},
		{"settings", "settings.yaml", "scan SHOP --config FILE", "exclude:\n", "", "  - '**/generated%[2]d/Old%[1]d*.java'\n", 100, mebibyte},
		// Rows of this length reach the limits of bytes and of rows at about the same point.
		{"data-set", "tests.csv", "datasets check FILE", "project,code,label\n", "p0,\"@Test void odd() { Thread.sleep(1); }\",flaky\n",
			"p%[2]d,\"" + strings.ReplaceAll(javaTest, `"`, `""`) + strings.Repeat(" ", 1250) + "\",non-flaky\n", 5000, 256 * mebibyte},
	}
}

// write makes a file of at most so many items and bytes, and returns the command that reads it.
func (in input) write(b *testing.B, items int, bytes int64) (args []string) {
	path := filepath.Join(b.TempDir(), in.file)
	file, err := os.Create(path)
	check(b, err)
	out := bufio.NewWriter(file)
	fmt.Fprint(out, in.head)
	size := int64(len(in.head) + len(in.tail))
	for i := range items {
		item := fmt.Sprintf(in.item, i, i/50)
		if size+int64(len(item)) > bytes {
			break
		}
		size += int64(len(item))
		fmt.Fprint(out, item)
	}
	fmt.Fprint(out, in.tail)
	check(b, out.Flush())
	check(b, file.Close())
	shop, err := filepath.Abs(example)
	check(b, err)
	for word := range strings.FieldsSeq(in.args) {
		args = append(args, strings.NewReplacer("FILE", path, "SHOP", shop).Replace(word))
	}
	return args
}
