package cli

import (
	"bytes"
	"fmt"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"neuroflake/internal/testutil/postgrestest"
)

// job runs commands in a project whose one flaky test is quarantined.
type job struct{ t *testing.T }

func newJob(t *testing.T) job {
	report := func(body string) string {
		return `<testsuite><testcase classname="p.A" name="t">` + body + `</testcase></testsuite>`
	}
	inProject(t, map[string]string{"passed.xml": report(""), "flaked.xml": report(`<flakyFailure message="late"/>`), "failed.xml": report(`<failure message="late"/>`),
		"ATest.java":                  "class ATest { @org.junit.Test public void t() {} }",
		".neuroflake-quarantine.yaml": "version: 2\nentries:\n  - {test: p.A#t, category: TIMING, owner: '@handle', deadline: 2999-01-01, signatures: [late]}\n"})
	return job{t}
}

// expect checks a command's exit code, that its output has some parts, and that it has no part of the password.
func (j job) expect(code int, line string, parts ...string) string {
	j.t.Helper()
	return j.expectOf(code, strings.Fields(line), parts...)
}

func (j job) expectOf(code int, args []string, parts ...string) string {
	j.t.Helper()
	var output bytes.Buffer
	got := run(j.t.Context(), args, strings.NewReader(""), &output, &output)
	isRight := got == code && !strings.Contains(output.String(), "hunter2") && !strings.Contains(output.String(), "ssh")
	for _, part := range parts {
		isRight = isRight && strings.Contains(output.String(), part)
	}
	if !isRight {
		j.t.Errorf("%q exits with %d and says\n%swant %d and %q", args, got, &output, code, parts)
	}
	return output.String()
}

func (j job) expectWaiting(bundles int) []string {
	j.t.Helper()
	waiting := must(filepath.Glob(".neuroflake/spool/*.gz"))
	if len(waiting) != bundles {
		j.t.Errorf("waiting: %q, want %d", waiting, bundles)
	}
	return waiting
}

func TestJobsShareAHistoryThroughAnOutage(t *testing.T) {
	server := postgrestest.Start(t, "fsync=off")
	t.Setenv("NEUROFLAKE_TOKEN", "hunter2-token")
	for name, through := range map[string]func(*testing.T, string) string{
		"PostgreSQL": func(_ *testing.T, database string) string { return database },
		"a service":  func(t *testing.T, database string) string { return serveInProcess(t, "--history", database) },
	} {
		t.Run(name, func(t *testing.T) {
			j, database := newJob(t), server.NewHistory(t)
			t.Setenv("NEUROFLAKE_HISTORY", through(t, database)+"\n")
			j.expect(2, "history --history "+database, "no history yet")
			for commit := range 6 {
				j.expect(0, fmt.Sprint("ingest passed.xml flaked.xml --commit ", commit), "2 recorded")
			}
			j.expect(0, "ingest flaked.xml --commit 0", "1 known already")
			j.expect(0, "quarantine add p.A#t --category TIMING --owner @handle --deadline 2999-01-01")
			j.expect(0, "quarantine list", "p.A#t")
			j.expect(0, "quarantine gate failed.xml --exit-code 1")

			server.Stop()
			for commit := range 4 {
				j.expect(0, fmt.Sprint("ingest failed.xml --commit broken", commit), "cannot be reached", "1 waiting")
			}
			j.expect(1, "quarantine gate failed.xml --exit-code 1", "the history cannot be reached to tell")
			j.expect(0, "quarantine gate passed.xml flaked.xml", "cannot be reached")
			j.expect(0, "triage failed.xml", "no earlier result is known")
			j.expect(0, "scan ATest.java", "no earlier result is known")
			j.expect(3, "history --history "+database, "cannot be reached")
			j.expect(0, "history merge --db local.db "+j.expectWaiting(4)[0], "1 recorded")

			server.Resume()
			j.expect(1, "quarantine gate failed.xml --exit-code 1", "waiting for it: 4", "4 times in a row")
			j.expectWaiting(0)
			j.expect(0, "history copy "+database+" copy.db", "16 recorded")
			for _, question := range []string{"history --format json", "history export"} {
				j.expect(0, question+" --history "+database, j.expect(0, question+" --db copy.db"))
			}
		})
	}
	t.Run("a refusal is an error, and loses nothing", func(t *testing.T) {
		j, database := newJob(t), server.NewHistory(t)
		j.expect(2, "ingest passed.xml --commit a --history "+strings.Replace(database, "ssh", "ssh2", 1), "password authentication failed", "the results wait")
		waiting := j.expectWaiting(1)[0]
		must(0, os.WriteFile(strings.Replace(waiting, ".results", "-cut.results", 1), must(os.ReadFile(waiting))[:60], 0o666))
		j.expect(0, "ingest flaked.xml --history "+server.NewHistory(t))
		j.expectWaiting(2)
		j.expect(0, "history --history "+database, "is set aside", "Runs: 1")
		j.expectWaiting(0)

		keywords := fmt.Sprintf("host=127.0.0.1 port=%d user=%s dbname=postgres password='%s'", server.Port, postgrestest.User, postgrestest.Password)
		j.expectOf(0, []string{"ingest", "passed.xml", "--history", keywords}, "1 recorded")
		j.expectOf(2, []string{"history", "--history", keywords + " ssh=1"}, "does not know an option")
		j.expectOf(2, []string{"history", "--db", keywords}, "no known form")
		j.expect(2, "ingest passed.xml --history "+server.URL("absent"), `database "absent" does not exist`)
		must(0, postgrestest.Exec(database, "INSERT INTO nf_migrations (version_id, is_applied) VALUES (999, true)"))
		j.expect(2, "history --history "+database, "upgrade neuroflake")
	})
}

func TestNoSpellingOfAnAddressShowsItsPassword(t *testing.T) {
	// This server hangs up on everyone.
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	defer listener.Close()
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			conn.Close()
		}
	}()
	j := newJob(t)
	t.Setenv("NEUROFLAKE_TOKEN", "hunter2-token")
	host, port := listener.Addr().String(), listener.Addr().(*net.TCPAddr).Port
	keywords := fmt.Sprintf("host=127.0.0.1 port=%d ", port)
	for code, addresses := range map[int][]string{
		exitToolFailed: {"postgres://me:hunter2@" + host + "/db", "postgresql://" + url.UserPassword("me", postgrestest.Password).String() + "@" + host,
			"postgres://" + host + "/db?password=hunter2@ssh&sslpassword=ssh", keywords + "password = 'hunter2 ssh'", " postgres://me:hunter2@" + host + "\n"},
		exitBadInput: {"postgres://me:hunter2/ssh@" + host, "postgres://me:1/hunter2@" + host, "postgres://me:hunter2?ssh@" + host, "postgres://me:hunter2#ssh@" + host,
			"postgres://me:hunter2%ssh@" + host, "postgres://me:hunter2@" + host + "?sslmode=odd", "postgres://me:hunter2@" + host + "?sslrootcert=absent",
			keywords + "password=hunter2 ssh", keywords + "password='hunter2", "Postgres://me:hunter2@" + host, "postgres:/me:hunter2@" + host, `"postgres://me:hunter2@` + host + `"`,
			"postgresql+psycopg://me:hunter2@" + host, "jdbc:postgresql://" + host + "/db?password=hunter2", "me:hunter2@" + host + "/db",
			"Host=127.0.0.1;Username=me;Password=hunter2", "http://me:hunter2@" + host, "http://" + host + "?token=hunter2"},
	} {
		for _, address := range addresses {
			j.expectOf(code, []string{"history", "--history", address})
			j.expectOf(code, []string{"history", "copy", address, "copy.db"})
			j.expectOf(code, []string{"history", "merge", address})
			j.expectOf(code%exitToolFailed, []string{"ingest", "passed.xml", "--format", "json", "--history", address})
		}
	}
	j.expect(exitBadInput, "history --history postgres://me:hunter2/ssh@"+host, "(@ is %40, / is %2F)", "postgres://USER@HOST:PORT/DATABASE")
	// An address in a place that is meant for something else.
	for _, line := range []string{"", "ingest ", "history --since ", "history --top=", "history --config ", "scan "} {
		j.expect(exitBadInput, line+"postgres://me:hunter2@"+host+"/db")
	}
	j.expect(0, "ingest passed.xml --history http://"+host, "1 waiting")
	must(0, os.WriteFile(".neuroflake.yaml", []byte("history: http://"+host), 0o666))
	j.expect(exitBadInput, "ingest passed.xml", "trust this file")
}
