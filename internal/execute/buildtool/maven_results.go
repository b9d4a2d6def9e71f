package buildtool

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"neuroflake/internal/base/textfile"
	"neuroflake/internal/execute/proc"
	"neuroflake/internal/execute/runner"
	"neuroflake/internal/track/buildlog"
)

// modules returns the folders with a POM, whatever profile builds them.
func (m *maven) modules() []string {
	// A POM in a folder of its own may list its neighbours.
	top := m.root
	if filepath.IsLocal(top) {
		top = "."
	}
	modules := []string{top}
	// A folder that cannot be listed yields no report, which is a fault of its own.
	_ = filepath.WalkDir(top+trailer(top), func(path string, entry fs.DirEntry, _ error) error {
		switch {
		case entry == nil || !entry.IsDir() || filepath.Clean(path) == filepath.Clean(top):
		case entry.Name() == "node_modules" || entry.Name()[0] == '.':
			return filepath.SkipDir
		case runner.Exists(path, "pom.xml"):
			modules = append(modules, path)
		case entry.Name() == "target" || entry.Name() == "src" && runner.Exists(path, "main", "test"):
			return filepath.SkipDir
		}
		return nil
	})
	return modules
}

func readPOM(dir string) []byte {
	pom, _ := textfile.Read(filepath.Join(dir, "pom.xml"), maxManifestBytes) // Maven complains best about a broken one.
	return pom
}

// reportFolders returns those of all modules.
func (m *maven) reportFolders() (folders []string) {
	for _, module := range m.modules() {
		outputs, _ := os.ReadDir(filepath.Join(module, "target")) // One that was not built has none.
		for _, output := range outputs {
			if name := output.Name(); strings.HasPrefix(name, "surefire-reports") || strings.HasPrefix(name, "failsafe-reports") {
				folders = append(folders, filepath.Join(module, "target", name))
			}
		}
	}
	return folders
}

func (m *maven) call(args []string) *Call {
	w := &watcher{skipsDumps: true, places: func() []string { return append(m.reportFolders(), expand(m.Reports)...) }}
	return &Call{Args: slices.Concat(m.program, args), Watch: w.start, Read: func(_ context.Context, exit *proc.Exit) *Results {
		r := &Results{}
		_, stale := w.collect(r)
		log := logOf(exit)
		if path, given := parseArguments(args, mavenValued).last("-l --log-file"); given {
			text, err := textfile.Read(path, MaxLogBytes)
			if log += "\n" + string(text); err != nil {
				r.Faults = append(r.Faults, err.Error())
			}
		}
		if exit.Code == 0 {
			r.Log = buildlog.ReadMaven(log)
		} else {
			r.Log = buildlog.Read(log)
		}
		if len(r.Reports) == 0 && exit.Code == 0 {
			r.Faults = append(r.Faults, noReport("target/surefire-reports or target/failsafe-reports", stale))
		} else {
			m.checkModules(r)
		}
		m.checkEnd(r)
		m.retriesLate = m.retriesLate || r.Log.OwnExecutions
		return r
	}}
}

// checkModules compares counts, since the log names a module by its artifact and a report by its folder.
func (m *maven) checkModules(r *Results) {
	folders, names := map[string]bool{}, map[string]bool{}
	for _, report := range r.Reports {
		module := filepath.Dir(filepath.Dir(filepath.Dir(m.absolute(report.Path))))
		folders[filepath.Dir(report.Path)], names[filepath.Base(module)] = true, true
	}
	if lacking := len(r.Log.Tested) - len(folders); lacking > 0 && len(r.Log.Faults) == 0 {
		suspects := slices.DeleteFunc(slices.Clone(r.Log.Tested), func(module string) bool { return names[module] })
		r.Faults = append(r.Faults, fmt.Sprintf("tests ran in %d modules, and only %d wrote reports; look at %s, or name other folders with --report",
			len(r.Log.Tested), len(folders), strings.Join(suspects, ", ")))
	}
}

var skipsAfterFailure = regexp.MustCompile(`<skipAfterFailureCount>\s*[1-9$]`)

// checkEnd finds what a POM's own settings, which outrank ours, kept from running.
func (m *maven) checkEnd(r *Results) {
	if len(r.Log.Steps) > 0 {
		r.Unfinished = "Maven stopped at " + r.Log.Steps[0].Name
	}
	_, byFlag := m.parsed.last("-Dsurefire.skipAfterFailureCount -Dfailsafe.skipAfterFailureCount")
	for _, test := range r.failed() {
		skips := byFlag && !m.goesOn
		for dir := filepath.Dir(m.absolute(test.Report)); !skips; dir = filepath.Dir(dir) {
			if skips = skipsAfterFailure.Match(readPOM(dir)); dir == filepath.Dir(dir) {
				break
			}
		}
		if skips {
			r.Unfinished = "Surefire's skipAfterFailureCount skips the tests after a failed one"
			return
		}
	}
}
