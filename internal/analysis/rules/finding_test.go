package rules_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"neuroflake/features"
)

var shop = map[string]string{
	"Cart.java": `// Größe und Maße
class Cart {
    static int discount;
    private final Map<String, Integer> items = new HashMap<>();
    List<String> names() { return new ArrayList<>(items.keySet()); }
    static int price() { return 10 - discount; }
    static void flush() { new Thread(Cart::save).start(); }
}`,
	"CartTest.java": `// Café, déjà vu
class CartTest {
    static final int PORT = 8080;
    @Test void names() {
        assertEquals(List.of("ä", "b"), new Cart().names());
        assertEquals(List.of("b", "é"), new Cart()
            .names());
    }
    @Test void sleeps() { settle(); Thread.sleep(2); settle(); }
    void settle() { Thread.sleep(1); }
    @Test void binds() { new ServerSocket(PORT); }
    @Test void discounts() { Cart.discount = 1; Cart.discount = 2; }
    @Test void prices() { assertEquals(10, Cart.price()); assertEquals(20, 2 * Cart.price()); }
    @Test void flushes() { Cart.flush(); assertTrue(first()); Cart.flush(); assertTrue(second()); }
}`,
}

// Each finding is its test, rule and root, and then the entry, place and assertion of each occurrence.
var shopFindings = []string{
	`names hash-order new HashMap<>()` +
		` | new Cart().names() > new HashMap<>() > assertEquals(List.of("ä", "b"), new Cart().names())` +
		` | names() > new HashMap<>() > assertEquals(List.of("b", "é"), new Cart() .names())`,
	"sleeps fixed-sleep Thread.sleep(1) | settle() > Thread.sleep(1) >  | settle() > Thread.sleep(1) > ",
	"sleeps fixed-sleep Thread.sleep(2) | Thread.sleep(2) > Thread.sleep(2) > ",
	"binds fixed-port 8080 | new ServerSocket(PORT) > new ServerSocket(PORT) > ",
	"discounts static-state Cart.discount = 2 | Cart.discount = 2 > Cart.discount = 2 > ",
	"prices polluted-state Cart.discount = 2 | Cart.price() > discount > assertEquals(10, Cart.price())",
	"flushes unawaited-async new Thread(Cart::save).start()" +
		" | Cart.flush() > new Thread(Cart::save).start() > assertTrue(first())" +
		" | Cart.flush() > new Thread(Cart::save).start() > assertTrue(second())",
}

func TestFindingsPointIntoTheFilesAsSaved(t *testing.T) {
	t.Parallel()
	for name, form := range map[string]struct {
		encoding      encoding.Encoding
		mark, lineEnd string
	}{
		"UTF-8":            {unicode.UTF8, "", "\n"},
		"UTF-8, BOM, CRLF": {unicode.UTF8, "\ufeff", "\r\n"},
		"UTF-16LE, CRLF":   {unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), "\ufeff", "\r\n"},
		"UTF-16BE":         {unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), "\ufeff", "\n"},
		"Latin-1, CR":      {charmap.ISO8859_1, "", "\r"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			saved := map[string]string{}
			for path, source := range shop {
				text, err := form.encoding.NewEncoder().String(form.mark + strings.ReplaceAll(source, "\n", form.lineEnd))
				if err != nil {
					t.Fatal(err)
				}
				saved[path] = text
			}
			code := func(place features.Place) string {
				text, err := form.encoding.NewDecoder().String(saved[place.File][place.Start:place.End])
				if lines := strings.Count(text, form.lineEnd); err != nil || lines != place.EndLine-place.Line {
					t.Errorf("%+v holds %q, %v", place, text, err)
				}
				return strings.Join(strings.Fields(text), " ")
			}
			var got []string
			for _, test := range analyse(t, saved) {
				for _, finding := range test.Findings {
					line := fmt.Sprintf("%s %s %s", strings.TrimPrefix(test.ID, "CartTest#"), finding.Rule, code(finding.Root))
					for _, o := range finding.Occurrences {
						line += fmt.Sprintf(" | %s > %s > %s", code(o.Entry), code(o.At), code(o.Assertion))
					}
					got = append(got, line)
				}
			}
			if !slices.Equal(got, shopFindings) {
				t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(shopFindings, "\n"))
			}
		})
	}
}

func TestOnlyASureMatchOfADefiniteRuleIsDefinite(t *testing.T) {
	t.Parallel()
	tests := analyse(t, map[string]string{"PortTest.java": `class PortTest {
    @Test void binds() { new ServerSocket(8080); }
    @Test void connects() { new Socket("localhost", 8080); }
    @Test void sleeps() { Thread.sleep(1); }
}`})
	var got []string
	for _, test := range tests {
		for _, finding := range test.Findings {
			got = append(got, fmt.Sprintf("%s %s %t", test.ID, finding.Rule, finding.Definite))
		}
	}
	want := []string{"PortTest#binds fixed-port true", "PortTest#connects fixed-port false", "PortTest#sleeps fixed-sleep false"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
