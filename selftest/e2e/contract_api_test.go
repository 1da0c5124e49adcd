package e2e

import (
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"example.com/devstate.git/selftest/internal/rig"
)

const modulePath = "example.com/devstate.git/"

// An apiDescriber spells the exported names of packages as facts. A type goes by its public
// name, so it may move to an internal package as long as an alias stays behind.
type apiDescriber struct {
	publicNames map[string]string
	facts       []string
}

func describeAPI(packages ...*types.Package) []string {
	d := apiDescriber{publicNames: map[string]string{}}
	var objects []types.Object
	for _, pkg := range packages {
		for _, name := range pkg.Scope().Names() {
			if token.IsExported(name) {
				objects = append(objects, pkg.Scope().Lookup(name))
			}
		}
	}
	for _, object := range objects {
		if _, isType := object.(*types.TypeName); isType {
			d.publicNames[object.Type().String()] = publicName(object)
			d.publicNames[types.Unalias(object.Type()).String()] = publicName(object)
		}
	}
	for _, object := range objects {
		switch object := object.(type) {
		case *types.Const:
			d.add(publicName(object), "const %s %s", d.spell(object.Type()), object.Val().ExactString())
		case *types.Var:
			d.add(publicName(object), "var %s", d.spell(object.Type()))
		case *types.Func:
			d.add(publicName(object), "%s", d.spell(object.Type()))
		case *types.TypeName:
			d.addType(publicName(object), types.Unalias(object.Type()))
		}
	}
	return d.facts
}

func publicName(object types.Object) string { return object.Pkg().Name() + "." + object.Name() }

func (d *apiDescriber) add(subject, format string, args ...any) {
	d.facts = append(d.facts, subject+" = "+fmt.Sprintf(format, args...))
}

func (d *apiDescriber) addType(name string, t types.Type) {
	switch underlying := t.Underlying().(type) {
	case *types.Struct:
		d.add(name, "struct")
		for i := range underlying.NumFields() {
			if field := underlying.Field(i); field.Exported() {
				d.add(name+"."+field.Name(), "field %s, embedded %t, tag `%s`", d.spell(field.Type()), field.Embedded(), underlying.Tag(i))
			}
		}
	case *types.Interface:
		d.add(name, "interface of %d methods", underlying.NumMethods()) // one more would break its implementers
		for method := range underlying.Methods() {
			d.add(name+"."+method.Name(), "%s", d.spell(method.Type()))
		}
	default:
		d.add(name, "%s", d.spell(underlying))
	}
	if types.Comparable(t) {
		d.add(name+" is comparable", "true")
	}
	onValue := types.NewMethodSet(t)
	for method := range types.NewMethodSet(types.NewPointer(t)).Methods() {
		if object := method.Obj(); object.Exported() {
			d.add(name+"."+object.Name(), "method %s, on a value %t", d.spell(object.Type()), onValue.Lookup(nil, object.Name()) != nil)
		}
	}
}

var ownType = regexp.MustCompile(regexp.QuoteMeta(modulePath) + `[\w/]+\.\w+`)

// spell leaves out the names of parameters, which no caller depends on.
func (d *apiDescriber) spell(t types.Type) string {
	if signature, ok := t.(*types.Signature); ok {
		return fmt.Sprintf("func(%s) (%s)", d.spellAll(signature.Params(), signature.Variadic()), d.spellAll(signature.Results(), false))
	}
	return ownType.ReplaceAllStringFunc(t.String(), func(name string) string {
		if public, ok := d.publicNames[name]; ok {
			return public
		}
		return "UNEXPORTED " + name
	})
}

func (d *apiDescriber) spellAll(tuple *types.Tuple, variadic bool) string {
	var spelled []string
	for variable := range tuple.Variables() {
		spelled = append(spelled, d.spell(variable.Type()))
	}
	if variadic {
		spelled = append(spelled, "...")
	}
	return strings.Join(spelled, ", ")
}

// publicPackages loads every package that another module could import, as the compiler sees it.
func publicPackages(t *testing.T) []*types.Package {
	list := exec.Command("go", "list", "-export", "-f", `{{if ne .Name "main"}}{{if .GoFiles}}{{.ImportPath}} {{.Export}}{{end}}{{end}}`, "./...")
	list.Dir = rig.ModuleRoot()
	out, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	exportFiles := map[string]string{}
	for line := range strings.Lines(string(out)) {
		path, file, _ := strings.Cut(strings.TrimSpace(line), " ")
		if !strings.Contains(path, "/internal/") {
			exportFiles[path] = file
		}
	}
	compiled := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(exportFiles[path]) })
	var packages []*types.Package
	for path := range exportFiles {
		pkg, err := compiled.Import(path)
		if err != nil {
			t.Fatal(err)
		}
		packages = append(packages, pkg)
	}
	return packages
}

func TestTheGoAPIIsPinned(t *testing.T) {
	t.Parallel()
	rig.Need(t, "go")
	facts := describeAPI(publicPackages(t)...)
	for _, fact := range facts {
		if strings.Contains(fact, "UNEXPORTED") {
			t.Errorf("callers cannot name a type in: %s", fact)
		}
	}
	holdToContract(t, "api", facts)
}

func TestWhatBreaksTheGoAPI(t *testing.T) {
	t.Parallel()
	const released = "const C = 1; type S struct{ F int `json:\"f\"` }; func (S) M(a string) {}; type I interface{ A() }"
	describe := func(source string) []string {
		files := token.NewFileSet()
		file, err := parser.ParseFile(files, "p.go", "package p; "+source, 0)
		if err != nil {
			t.Fatal(err)
		}
		pkg, err := new(types.Config).Check(modulePath+"p", files, []*ast.File{file}, nil)
		if err != nil {
			t.Fatal(err)
		}
		return describeAPI(pkg)
	}
	for _, c := range []struct {
		old, now string
		breaks   bool
	}{
		{"a string", "renamed string", false},
		{"struct{ ", "struct{ More bool; ", false},
		{"C = 1", "C = 2", true},
		{"F int", "F int64", true},
		{`"f"`, `"g"`, true},
		{"a string", "a ...string", true},
		{"(S)", "(*S)", true},
		{"A()", "A(); B()", true},
		{"struct{ ", "struct{ hidden []int; ", true}, // it can no longer be compared
	} {
		breaks, _ := compareFacts(describe(released), describe(strings.Replace(released, c.old, c.now, 1)))
		if (len(breaks) > 0) != c.breaks {
			t.Errorf("from %s to %s: %q", c.old, c.now, breaks)
		}
	}
}
