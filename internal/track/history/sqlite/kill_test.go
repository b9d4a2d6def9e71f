package sqlite

import (
	"bufio"
	"database/sql"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"neuroflake/internal/project/checkout"
)

const victimVariable = "HISTORY_TEST_VICTIM"

// writeUntilKilled records one run, and then waits inside a transaction that has already reached the file.
func writeUntilKilled(t *testing.T, path string) {
	db := must(Create(t.Context(), path))
	must(ingest(t, db, checkout.Origin{Commit: "a"}, report(20, "p")))
	must(db.sql.Exec("PRAGMA cache_size = 1"))
	must(0, db.write(t.Context(), func(tx *sql.Tx) error {
		must(tx.Exec("UPDATE reports SET attempts = randomblob(500000)"))
		fmt.Println("writing")
		_, err := io.ReadAll(os.Stdin)
		return err
	}))
}

func TestAKillLosesNothingAcknowledged(t *testing.T) {
	t.Parallel()
	if path := os.Getenv(victimVariable); path != "" {
		writeUntilKilled(t, path)
		return
	}
	path := filepath.Join(t.TempDir(), "h.db")
	victim := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	victim.Env = append(os.Environ(), victimVariable+"="+path)
	defer must(victim.StdinPipe()).Close()
	output := bufio.NewReader(must(victim.StdoutPipe()))
	must(0, victim.Start())
	line, _ := output.ReadString('\n')
	must(0, victim.Process.Kill())
	_ = victim.Wait()
	if size := must(os.Stat(path)).Size(); line != "writing\n" || size < 200_000 {
		t.Fatalf("the writer said %q and left %d bytes", line, size)
	}
	db := must(Open(t.Context(), path))
	defer db.Close()
	if got := summary(t, db); got.Runs != 20 {
		t.Errorf("%+v", got)
	}
}
