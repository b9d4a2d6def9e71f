//go:build unix

package atomicfile

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
)

func check(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

// The umask belongs to the process, so this test is not parallel.
func TestNewFilesAndFoldersFollowTheUmask(t *testing.T) {
	for _, mask := range []fs.FileMode{0o077, 0o002} {
		path := filepath.Join(t.TempDir(), "folder", "file")
		before := syscall.Umask(int(mask))
		err := WriteBytes(path, nil)
		syscall.Umask(before)
		file, fileErr := os.Stat(path)
		folder, folderErr := os.Stat(filepath.Dir(path))
		check(t, err, fileErr, folderErr)
		if file.Mode().Perm() != 0o666&^mask || folder.Mode().Perm() != 0o777&^mask {
			t.Errorf("umask %03o gave %v and %v", mask, file.Mode(), folder.Mode())
		}
	}
}

func TestAnOpenDescriptorIsContinued(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	log, err := os.Create(filepath.Join(dir, "log"))
	check(t, err)
	defer log.Close()
	name, link := fmt.Sprint("/dev/fd/", log.Fd()), filepath.Join(dir, "link")
	fmt.Fprint(log, "before ")
	check(t, WriteBytes(name, []byte("one ")), os.Symlink(name, link), WriteBytes(link, []byte("two ")))
	fmt.Fprint(log, "after")
	if content, _ := os.ReadFile(log.Name()); string(content) != "before one two after" {
		t.Errorf("the log holds %q", content)
	}
	if number, isOpen := Descriptor("/dev/stdout"); number != 1 || !isOpen {
		t.Errorf("/dev/stdout is %d, %v", number, isOpen)
	}
}

func TestALinkToNothingStaysALink(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	link, loop := filepath.Join(dir, "link"), filepath.Join(dir, "loop")
	check(t, os.Symlink("target", link), WriteBytes(link, []byte("new")), os.Symlink("loop", loop))
	if content, _ := os.ReadFile(filepath.Join(dir, "target")); string(content) != "new" {
		t.Errorf("the target holds %q", content)
	}
	if WriteBytes(loop, nil) == nil {
		t.Error("a loop of links was written")
	}
}

func TestOnlyTheDraftOfAKilledProcessIsRemoved(t *testing.T) {
	t.Parallel()
	if path := os.Getenv("WRITE_UNTIL_KILLED"); path != "" {
		t.Fatal(Write(path, func(w io.Writer) error {
			fmt.Println("writing")
			_, err := io.Copy(w, os.Stdin)
			return errors.Join(err, errors.New("not killed"))
		}))
	}
	dir := t.TempDir()
	writer := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	writer.Env = append(os.Environ(), "WRITE_UNTIL_KILLED="+filepath.Join(dir, "report"))
	_, inErr := writer.StdinPipe()
	out, outErr := writer.StdoutPipe()
	check(t, inErr, outErr, writer.Start())
	_, err := bufio.NewReader(out).ReadString('\n')
	check(t, err)
	removeAbandonedDrafts(dir)
	if entries, _ := os.ReadDir(dir); len(entries) != 1 {
		t.Fatalf("while it writes, the folder holds %v", entries)
	}
	check(t, writer.Process.Kill())
	_ = writer.Wait()
	check(t, WriteBytes(filepath.Join(dir, "other"), nil))
	if entries, _ := os.ReadDir(dir); len(entries) != 1 || entries[0].Name() != "other" {
		t.Errorf("after the next write, the folder holds %v", entries)
	}
}
