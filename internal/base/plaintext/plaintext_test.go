package plaintext

import "testing"

func TestTextStaysText(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ got, want string }{
		{Line("a\x1b[2J\nb\u202e"), `a\u001b[2J b\u202e`},
		{Lines("a\r\nb\rc"), "a\n" + `b\u000dc`},
		{Markdown("a|<b>\n[x](y)"), `a\|\<b\> \[x\](y)`},
		{Cell("=1+1"), "'=1+1"},
		{Cell("plain"), "plain"},
		{Command("mvn", "-Dtest=A$B#m", "it's", ""), `mvn '-Dtest=A$B#m' 'it'\''s' ''`},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}
