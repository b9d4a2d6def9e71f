package testreport

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// transcript is a format that notes all that it is given.
type transcript struct {
	notes []string
	texts []*excerpt
}

func (t *transcript) open(e element) *excerpt {
	t.notes, t.texts = append(t.notes, "<"+e.Name.Local), append(t.texts, &excerpt{})
	for _, attribute := range e.Attr {
		t.notes = append(t.notes, attribute.Name.Local, attribute.Value)
	}
	return t.texts[len(t.texts)-1]
}

func (t *transcript) close(name string) { t.notes = append(t.notes, "/"+name) }

func (t *transcript) finish() {}

func transcribe(read func(*xmlWalk) error) string {
	t := &transcript{}
	err := read(&xmlWalk{format: t})
	for _, text := range t.texts {
		t.notes = append(t.notes, string(text.head))
	}
	return fmt.Sprintf("%q, error %v", t.notes, err)
}

func FuzzPlainXMLReadsAsTheLibraryDoes(f *testing.F) {
	samples, _ := filepath.Glob("testdata/*.xml")
	for _, path := range samples {
		content, _ := os.ReadFile(path)
		f.Add(content)
	}
	for _, inner := range []string{`<b x:y="&#x41;&#10;&lt;" xmlns="n"z="]]"/>&amp;<![CDATA[<&]]>`, "<!-- c -->\n<b/>", "<b>\n</c>", "<b c='d'/>", "<x:b/>", `<b c="<"/>`, "]]>",
		"&nbsp;", "&#00000000;", "&#x110000000;", "&#+65;", "&amp", "<b ></b >", `<b c = "d"/>`, `<bé/>`, `<b a:b:c="d"/>`, `<?xml version="1.1"?>`, "<b\n", "</a></a>", strings.Repeat("<b>", maxNesting)} {
		f.Add([]byte("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<a>" + inner + "</a>\n"))
	}
	f.Fuzz(func(t *testing.T, raw []byte) {
		clean, err := newCleanReader(bytes.NewReader(raw))
		var text []byte
		if err == nil {
			text, err = io.ReadAll(clean)
		}
		if err != nil {
			return
		}
		want := transcribe(func(w *xmlWalk) error { return w.readRest(bytes.NewReader(text), 0) })
		for _, buffer := range []int{64, sniffBytes / 16} {
			if got := transcribe(func(w *xmlWalk) error { return w.read(bufio.NewReaderSize(bytes.NewReader(text), buffer)) }); got != want {
				t.Errorf("with a buffer of %d:\n got %s\nwant %s", buffer, got, want)
			}
		}
	})
}
