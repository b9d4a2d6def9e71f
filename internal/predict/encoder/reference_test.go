package encoder

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"slices"
	"strings"
	"testing"

	"neuroflake/features"
	"neuroflake/internal/predict/encoder/bpe"
	"neuroflake/internal/testutil/encodertest"
)

var update = flag.Bool("update", false, "rewrite the reference files with transformers")

// reference returns the rows of a file with one JSON array a line, first rewriting it if asked.
func reference[T any](t *testing.T, path string, count int, compute func() [][]T) [][]T {
	t.Helper()
	if *update {
		var text []byte
		for _, row := range compute() {
			text = append(append(text, must(json.Marshal(row))...), '\n')
		}
		check(t, os.WriteFile(path, text, 0o644))
	}
	var rows [][]T
	for line := range bytes.Lines(must(os.ReadFile(path))) {
		var row []T
		check(t, json.Unmarshal(line, &row))
		rows = append(rows, row)
	}
	if len(rows) != count {
		t.Fatalf("%s has %d rows for %d cases", path, len(rows), count)
	}
	return rows
}

func TestTokenIDsMatchHuggingFace(t *testing.T) {
	tokenizer := must(bpe.Load(encodertest.TokenizerDir(t)))
	texts := []string{
		"Thread.sleep( 1000 ); int n = 10000000;",
		"void a() {\n\n\t\tb();  \r\n    }\n\n",
		` "it's the owner's; they'll've 'S ''s" `,
		"naïve Größe 東京 ٣٤ ½ e\u0301 👩‍💻 \u00a0x\u2003\u2003y\u0085z \x1c\x00",
		"assertEquals(0x7fFF_FFFFL, x>>>=2e-3f);//====================",
		strings.Repeat("a", 101) + strings.Repeat(" ", 17) + strings.Repeat("ab", 40),
		" ",
	}
	want := reference(t, "testdata/reference-ids.jsonl", len(texts), func() (ids [][]int) {
		encodertest.AskTransformers(t, "ids", texts, &ids)
		return ids
	})
	for i, text := range texts {
		if got := tokenizer.Append(nil, text); !slices.Equal(got, want[i]) {
			t.Errorf("%q:\n got %v\nwant %v", text, got, want[i])
		}
	}
}

func referenceTests() []*features.Test {
	return []*features.Test{
		testOf(`{ CountDownLatch $countDownLatch = new CountDownLatch ( 1 ) ; pool . execute ( $countDownLatch :: countDown ) ;
			Thread . sleep ( 250 ) ; assertEquals ( "not·yet·zero" , 0L , $countDownLatch . getCount ( ) ) ; }`),
		testOf(`{ Set < String > $set = Set . of ( "größe" , "東京" ) ; String $string = $set . toString ( ) ; check ( $string , $set ) ; }`),
		testOf(""),
		testOf("{ long $long1 = now ( ) ; sleep ( $long1 ) ; " + strings.Repeat(`queue . offer ( 42 , "item" ) ; `, 52) + "}"),
	}
}

// sampled keeps the reference file small: an error anywhere in the network reaches every value.
func sampled(vector []float32) (sample []float32) {
	for i := 0; i < len(vector); i += 8 {
		sample = append(sample, vector[i])
	}
	return sample
}

func referenceVectors(t *testing.T, e *Encoder) [][]float32 {
	t.Helper()
	path := map[bool]string{false: "testdata/reference-tokens.jsonl", true: "testdata/reference-flow.jsonl"}[e.spec.DataFlow]
	return reference(t, path, len(referenceTests()), func() (vectors [][]float32) {
		var cases [][]encodertest.Window
		for _, test := range referenceTests() {
			split, _, err := e.Windows(test)
			check(t, err)
			windows, ok := encodertest.Windows(test, e.spec.DataFlow, split)
			if !ok {
				t.Fatal("a reference test crosses windows")
			}
			cases = append(cases, windows)
		}
		encodertest.AskTransformers(t, "vectors", cases, &vectors)
		for i := range vectors {
			vectors[i] = sampled(vectors[i])
		}
		return vectors
	})
}

func TestFP32MatchesTransformers(t *testing.T) {
	for _, dataFlow := range []bool{false, true} {
		e := openReal(t, FP32, dataFlow)
		want := referenceVectors(t, e)
		for i, test := range referenceTests() {
			got := must(e.Embed(t.Context(), test))
			if len(got) != 2*768 {
				t.Fatalf("%d values", len(got))
			}
			if difference := encodertest.LargestDifference(sampled(got), want[i]); difference > 1e-3 {
				t.Errorf("%s, test %d: differs by %g", e.Name(), i, difference)
			}
		}
		check(t, e.Close())
	}
}

// A wrong token id would move the vector too, so this also checks BERT's tokenizer.
func TestMiniLMMatchesTransformers(t *testing.T) {
	tests := append(referenceTests()[:3], testOf("naïve ٣٤ ½ İ ΟΔΟΣ e\u0301 👩‍💻 a\u00a0x\u2003y\x00z 0x7fFF_FFFFL x>>>=2e-3f ^$`|~ 한글 "+strings.Repeat("a", 101)))
	want := reference(t, "testdata/reference-minilm.jsonl", len(tests), func() (vectors [][]float32) {
		texts := make([]string, len(tests))
		for i, test := range tests {
			for _, token := range test.Tokens {
				texts[i] += token.Text + " "
			}
		}
		encodertest.AskTransformers(t, "minilm", texts, &vectors)
		for i := range vectors {
			vectors[i] = sampled(vectors[i])
		}
		return vectors
	})
	exact := open(t, Settings{CacheDir: encodertest.CacheDir(t)}, Spec{MiniLM, miniLMFingerprint, FP32, false})
	rounded := open(t, Settings{CacheDir: encodertest.CacheDir(t)}, Spec{MiniLM, miniLMFingerprint, Int8, false})
	for i, test := range tests {
		difference := encodertest.LargestDifference(sampled(must(exact.Embed(t.Context(), test))), want[i])
		similarity := encodertest.Cosine(sampled(must(rounded.Embed(t.Context(), test))), want[i])
		t.Logf("test %d: fp32 differs by %g, and int8 has a cosine of %.5f", i, difference, similarity)
		if difference > 1e-3 || similarity < 0.98 {
			t.Fail()
		}
	}
}

// miniLMFingerprint is recorded by tuned models, so it must never change.
const miniLMFingerprint = "44ea592819a6"

// Rounding makes int8 vectors vary a little between processors, so this bounds their distance.
func TestInt8StaysNearTransformers(t *testing.T) {
	for _, dataFlow := range []bool{false, true} {
		e := openReal(t, Int8, dataFlow)
		want := referenceVectors(t, e)
		for i, test := range referenceTests() {
			got := sampled(must(e.Embed(t.Context(), test)))
			if similarity := encodertest.Cosine(got, want[i]); similarity < 0.992 {
				t.Errorf("%s, test %d: cosine %.5f", e.Name(), i, similarity)
			}
		}
	}
}
