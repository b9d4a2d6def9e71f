package java

import "testing"

func TestInTestFolder(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		file, packageName string
		want              bool
	}{
		{"core/src/test/java/a/b/Help.java", "a.b", true},
		{"src/integrationTest/java/Misplaced.java", "a.b", true},
		{"test/java/a/b/Help.java", "a.b", true},
		{"it/java/a/Help.java", "a", true},
		{"/usr/src/shop/tests/a/Help.java", "a", true},
		{"test/Help.java", "", true},
		{"src/main/java/a/test/Shop.java", "a.test", false},
		{"main/java/a/test/Shop.java", "a.test", false},
		{"/home/test/shop/lib/a/Shop.java", "a", false},
		{"a/test/Shop.java", "a.test", false},
		{"Shop.java", "", false},
	} {
		if got := InTestFolder(c.file, c.packageName); got != c.want {
			t.Errorf("%s in package %q: got %v", c.file, c.packageName, got)
		}
	}
}
