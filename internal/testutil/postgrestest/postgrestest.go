// Package postgrestest runs a real PostgreSQL server for a test, in a temporary folder and on a loopback port.
package postgrestest

import (
	"context"
	"fmt"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"neuroflake/internal/testutil/tier"
)

// The server's one user. The password has what a URL must escape.
const (
	User     = "tester"
	Password = "hunter2@/ &ssh"
)

// Server is a running server.
type Server struct {
	Port int

	t           testing.TB
	bin, folder string
	settings    []string
	process     *exec.Cmd
	databases   atomic.Int64
}

// Start starts a server with settings such as "fsync=off", and ends it with the test.
func Start(t testing.TB, settings ...string) *Server {
	t.Helper()
	tier.Second(t)
	// The server's user cannot enter a test's own temporary folder.
	folder, err := os.MkdirTemp("", "postgres")
	s := &Server{t: t, bin: findPrograms(t), folder: folder, settings: settings}
	s.check(err)
	t.Cleanup(func() {
		s.Stop()
		s.check(os.RemoveAll(folder))
	})
	s.check(os.WriteFile(filepath.Join(folder, "password"), []byte(Password), 0o644))
	output, err := s.command("initdb", "--pgdata=data", "--username="+User, "--pwfile=password", "--auth=scram-sha-256", "--encoding=UTF8", "--no-locale", "--no-sync").CombinedOutput()
	if err != nil {
		t.Fatalf("initdb: %v\n%s", err, output)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	s.check(err)
	s.Port = listener.Addr().(*net.TCPAddr).Port
	s.check(listener.Close())
	s.Resume()
	return s
}

func findPrograms(t testing.TB) string {
	if path, err := exec.LookPath("initdb"); err == nil {
		return filepath.Dir(path)
	}
	_, source, _, _ := runtime.Caller(0)
	for _, pattern := range []string{"/usr/lib/postgresql/*/bin/initdb", filepath.Join(source, "../../../../.tools/postgres/bin/initdb")} {
		if found, _ := filepath.Glob(pattern); found != nil {
			return filepath.Dir(found[len(found)-1])
		}
	}
	t.Fatal("no PostgreSQL: run scripts/setup/postgres.sh")
	return ""
}

func (s *Server) check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *Server) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(filepath.Join(s.bin, program), args...)
	cmd.Dir = s.folder
	s.check(leaveRoot(cmd))
	return cmd
}

// Resume starts the server again after Stop, with its data.
func (s *Server) Resume() {
	const patience = 2 * time.Minute // The machine may be loaded.
	log, err := os.Create(filepath.Join(s.folder, "log"))
	s.check(err)
	defer log.Close()
	args := []string{"-D", "data", "-h", "127.0.0.1", "-p", strconv.Itoa(s.Port), "-k", s.folder}
	for _, setting := range s.settings {
		args = append(args, "-c", setting)
	}
	process := s.command("postgres", args...)
	process.Stderr = log
	s.check(process.Start())
	s.process = process
	for start := time.Now(); Exec(s.URL("postgres"), "SELECT 1") != nil; time.Sleep(50 * time.Millisecond) {
		if time.Since(start) > patience {
			text, _ := os.ReadFile(log.Name())
			s.t.Fatalf("the server did not start:\n%s", text)
		}
	}
}

// Stop ends the server, and breaks its connections.
func (s *Server) Stop() {
	if s.process != nil {
		s.check(s.process.Process.Signal(os.Interrupt))
		_ = s.process.Wait() // It may not have started.
		s.process = nil
	}
}

// URL returns the address of a database, with the password.
func (s *Server) URL(database string) string {
	return fmt.Sprintf("postgres://%s@127.0.0.1:%d/%s", url.UserPassword(User, Password), s.Port, database)
}

// NewHistory returns the address of an empty schema, which is much quicker to make than a database.
func (s *Server) NewHistory(t testing.TB) string {
	t.Helper()
	schema := fmt.Sprint("history", s.databases.Add(1))
	if err := Exec(s.URL("postgres"), "CREATE SCHEMA "+schema); err != nil {
		t.Fatal(err)
	}
	return s.URL("postgres") + "?search_path=" + schema
}

// Exec runs statements in a database.
func Exec(address, statements string) error {
	ctx := context.Background()
	conn, err := pgx.Connect(ctx, address)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	_, err = conn.Exec(ctx, statements)
	return err
}
