package datasets

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"neuroflake/features"
	"neuroflake/internal/base/csvfile"
	"neuroflake/internal/core"
	"neuroflake/internal/lang/languages"
)

const (
	testsFile = "tests.csv"
	foldsFile = "folds.csv"
)

// flakeFlaggerFolds lists the projects of each fold.
const flakeFlaggerFolds = `apache-hbase doanduyhai-Achilles joel-costigliola-assertj-core orbit-orbit tootallnate-java-websocket wildfly-wildfly
activiti-activiti apache-commons-exec elasticjob-elastic-job-lite hector-client-hector qos-ch-logback wro4j-wro4j
Alluxio-alluxio apache-incubator-dubbo kevinsawicki-http-request ninjaframework-ninja spring-projects-spring-boot zxing-zxing
apache-ambari apache-httpcore jknack-handlebars.java square-okhttp undertow-io-undertow`

func sourcesFile(folder string) string {
	for _, name := range []string{"files.jsonl.gz", "files.jsonl"} {
		if holds(folder, name) {
			return filepath.Join(folder, name)
		}
	}
	return ""
}

// loadClassFiles reads the layout of FlakeFlagger and IDoFT: a table of tests that refers to whole class files.
func (l *loader) loadClassFiles(folder string) (*Set, error) {
	files, err := readSources(sourcesFile(folder))
	if err != nil {
		return nil, err
	}
	set := &Set{Name: folderName(folder), Kind: Table}
	columns := append(rowColumns(), csvfile.Column{Name: "file_id", Required: true}, csvfile.Column{Name: "idoft_category"})
	err = eachRecord(filepath.Join(folder, testsFile), columns, func(record csvfile.Record) error {
		row, err := l.parseRow(record, len(set.Rows)+1)
		file, found := files[record.Get("file_id")]
		switch {
		case !found:
			return fmt.Errorf("no source has the file_id %.40q", record.Get("file_id"))
		case row.Method == "":
			return errors.New("the method is empty")
		case record.Get("idoft_category") != "":
			set.Kind = IDoFT
		}
		if class := record.Get("class"); class != "" {
			row.Method = core.JoinID(class, row.Method)
		}
		row.Path, row.Source, row.CarriageReturns = file.Path, file.Source, file.CarriageReturns
		set.Rows = append(set.Rows, row)
		return err
	})
	if err != nil {
		return nil, err
	}
	if err := assignFolds(set, folder); err != nil {
		return nil, err
	}
	if err := completeColumns(set); err != nil {
		return nil, fmt.Errorf("%s: %w", folder, err)
	}
	return set, nil
}

// readSources returns, by file id, rows that hold only a source.
func readSources(path string) (map[string]Row, error) {
	files := map[string]Row{}
	columns := []csvfile.Column{{Name: "file_id", Required: true}, {Name: "source", Required: true}, {Name: "path"}}
	return files, eachRecord(path, columns, func(record csvfile.Record) error {
		id, source := record.Get("file_id"), strings.ReplaceAll(record.Raw("source"), "\r\n", "\n")
		if earlier, repeated := files[id]; repeated && string(earlier.Source) != source {
			return fmt.Errorf("two sources have the file_id %.40q", id)
		}
		files[id] = Row{Path: cmp.Or(record.Get("path"), languages.Default.SnippetPath()), Source: []byte(source), CarriageReturns: record.CarriageReturns}
		return nil
	})
}

// assignFolds applies the folder's own folds, or else the built-in ones if the set is FlakeFlagger.
func assignFolds(set *Set, folder string) error {
	folds := map[string]int{}
	for i, line := range strings.Split(flakeFlaggerFolds, "\n") {
		for _, project := range strings.Fields(line) {
			folds[project] = i + 1
		}
	}
	known := len(set.Rows) > 0
	for _, row := range set.Rows {
		known = known && row.Origin == features.Rerun && folds[row.Project] != 0
	}
	if known {
		set.Kind = FlakeFlagger
	}
	if holds(folder, foldsFile) {
		clear(folds)
		columns := []csvfile.Column{{Name: "project", Required: true}, {Name: "fold", Required: true}}
		err := eachRecord(filepath.Join(folder, foldsFile), columns, func(record csvfile.Record) (err error) {
			folds[record.Get("project")], err = wholeNumber("fold", record.Get("fold"), 1)
			return err
		})
		if err != nil {
			return err
		}
	} else if !known {
		return nil
	}
	for i := range set.Rows {
		set.Rows[i].Fold = cmp.Or(set.Rows[i].Fold, folds[set.Rows[i].Project])
	}
	return nil
}
