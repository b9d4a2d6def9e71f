package cachelimit

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestTrimDeletesWhatWasUsedLeastLately(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	for age, name := range []string{"d.jar", "c.jar", "b.jar", "a.jar", ".draft.jar", "other"} {
		path, used := filepath.Join(dir, name), time.Now().AddDate(0, 0, -age-1)
		if err := errors.Join(os.WriteFile(path, make([]byte, 10), 0o666), os.Chtimes(path, used, used)); err != nil {
			t.Fatal(err)
		}
	}
	expect := func(want string) {
		t.Helper()
		left, _ := filepath.Glob(filepath.Join(dir, "*"))
		if got := strings.ReplaceAll(strings.Join(left, ""), dir+string(filepath.Separator), " "); got != want {
			t.Errorf("left:%s, want%s", got, want)
		}
	}
	Touch(filepath.Join(dir, "a.jar"))
	Trim(dir, "*.jar", 25, time.Hour)
	expect(" .draft.jar a.jar d.jar other")
	Trim(dir, "*.jar", 1, time.Hour)
	expect(" .draft.jar a.jar other")
	Trim(dir, "*.jar", 1, 0)
	expect(" .draft.jar other")
}

func TestParse(t *testing.T) {
	t.Setenv("NEUROFLAKE_CACHE_LIMIT", "2 kB")
	for size, want := range map[string]int64{"": 2000, "1.5MiB": 3 << 19, "0": 0, "-1": 0, "much": 0, "15EiB": 0} {
		if got, err := Parse(size); got != want || (err == nil) != (want > 0) {
			t.Errorf("%q gives %d and %v", size, got, err)
		}
	}
}
