package released

import (
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// public lists the public packages.
var public = []string{"features", "dtm", "augment", "datasets", "model", "eval"}

func goList(t *testing.T, args ...string) []string {
	t.Helper()
	cmd := exec.Command("go", append([]string{"list"}, args...)...)
	cmd.Dir, cmd.Stderr = "../../..", t.Output()
	out, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.TrimSpace(string(out)), "\n")
}

func TestGoAPI(t *testing.T) {
	var lines []string
	for _, name := range public {
		compiled := goList(t, "-export", "-f", "{{.Export}}", "./"+name)[0]
		open := func(string) (io.ReadCloser, error) { return os.Open(compiled) }
		pkg, err := importer.ForCompiler(token.NewFileSet(), "gc", open).Import("neuroflake/" + name)
		if err != nil {
			t.Fatal(err)
		}
		for _, member := range pkg.Scope().Names() {
			if object := pkg.Scope().Lookup(member); object.Exported() {
				lines = append(lines, describe(name+"."+member, object)...)
			}
		}
	}
	for _, line := range lines {
		if strings.Contains(line, "internal/") {
			t.Errorf("users cannot name a type of %s", line)
		}
	}
	Check(t, "go.txt", lines)
}

func describe(name string, object types.Object) []string {
	switch object := object.(type) {
	case *types.Const:
		return []string{fmt.Sprintf("%s const %s = %s", name, spell(object.Type()), object.Val().ExactString())}
	case *types.TypeName:
		return append(describeShape(name, object.Type()), describeMethods(name, object.Type())...)
	}
	return []string{name + " " + spell(object.Type())}
}

// describeShape gives a struct a line for each field, as it may gain some. An interface has one line, as it may not gain a method.
func describeShape(name string, t types.Type) []string {
	fields, isStruct := t.Underlying().(*types.Struct)
	if !isStruct {
		return []string{name + " type " + spell(t.Underlying())}
	}
	lines := []string{name + " type struct"}
	if types.Comparable(t) {
		lines = append(lines, name+" is comparable")
	}
	for i := range fields.NumFields() {
		if field := fields.Field(i); field.Exported() {
			tag, _, _ := strings.Cut(reflect.StructTag(fields.Tag(i)).Get("json"), ",")
			lines = append(lines, strings.TrimSuffix(fmt.Sprintf("%s.%s field %s json:%s", name, field.Name(), spell(field.Type()), tag), " json:"))
		}
	}
	return lines
}

func describeMethods(name string, t types.Type) (lines []string) {
	onValue := types.NewMethodSet(t)
	for selection := range types.NewMethodSet(types.NewPointer(t)).Methods() {
		if method := selection.Obj(); method.Exported() {
			receiver := "pointer"
			if onValue.Lookup(method.Pkg(), method.Name()) != nil {
				receiver = "value"
			}
			lines = append(lines, fmt.Sprintf("%s.%s on %s %s", name, method.Name(), receiver, spell(method.Type())))
		}
	}
	return lines
}

// spell leaves out the names of a function's parameters, which are free to change.
func spell(t types.Type) string {
	if f, isFunc := t.(*types.Signature); isFunc {
		unnamed := func(tuple *types.Tuple) *types.Tuple {
			var variables []*types.Var
			for v := range tuple.Variables() {
				variables = append(variables, types.NewParam(token.NoPos, nil, "", v.Type()))
			}
			return types.NewTuple(variables...)
		}
		t = types.NewSignatureType(nil, nil, nil, unnamed(f.Params()), unnamed(f.Results()), f.Variadic())
	}
	return types.TypeString(t, func(p *types.Package) string { return strings.TrimPrefix(p.Path(), "neuroflake/") })
}

func TestPublicPackagesAreRecordedAndHaveExamples(t *testing.T) {
	for _, pkg := range goList(t, "./...") {
		name := strings.TrimPrefix(pkg, "neuroflake/")
		if !strings.HasPrefix(name, "internal") && !strings.HasPrefix(name, "cmd/") && !strings.HasPrefix(name, "bench/") && !slices.Contains(public, name) {
			t.Errorf("%s is public, but its API is not recorded", name)
		}
	}
	for _, name := range public {
		if example, err := os.ReadFile("../../../" + name + "/example_test.go"); err != nil || !strings.Contains(string(example), "// Output:") {
			t.Errorf("%s has no example that runs: %v", name, err)
		}
	}
}

func TestNoticesNameEveryModule(t *testing.T) {
	notices, err := os.ReadFile("../../../THIRD_PARTY.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, module := range goList(t, "-deps", "-f", "{{with .Module}}{{if not .Main}}{{.Path}}{{end}}{{end}}", "./cmd/neuroflake") {
		if !strings.Contains(string(notices), "`"+module+"`") {
			t.Errorf("THIRD_PARTY.md lacks %s", module)
		}
	}
}
