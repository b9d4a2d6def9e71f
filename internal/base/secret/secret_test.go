package secret

import "testing"

func TestHide(t *testing.T) {
	t.Parallel()
	for message, want := range map[string]string{
		"open postgres://me:p@ss/w d@db/x: no such file": "open postgres://me:***@db/x: no such file",
		"open postgres:/me:pass@db/x":                    "open postgres:/me:***@db/x",
		"at mysql://:pass@db":                            "at mysql://:***@db",
		"jdbc:postgresql://db/x?Password=a&b\nnext":      "jdbc:postgresql://db/x?Password=***\nnext",
		"host=db password = 'a b' user=me":               "host=db password =***",
		"postgres://db:5432/x: wrong password":           "postgres://db:5432/x: wrong password",
		"GET http://localhost:8080/x gave Cart@1b6d3586": "GET http://localhost:8080/x gave Cart@1b6d3586",
		"open postgres://me:80/x@db":                     "open postgres://me:***@db",
		"Cart@1b6d3586 at C:/me@home":                    "Cart@1b6d3586 at C:/me@home",
	} {
		if got := Hide(message); got != want {
			t.Errorf("%q gives %q", message, got)
		}
	}
}
