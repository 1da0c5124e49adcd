package e2e

import (
	"encoding/json"
	"flag"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/devstate.git/selftest/internal/rig"
)

const contractFile = "testdata/contract.golden"

var extendContract = flag.Bool("extend-contract", false, "add what is new to "+contractFile)

func commandsAndFlags(p *rig.Project) (lines []string) {
	for _, command := range regexp.MustCompile(`(?m)^(\w+)\t`).FindAllStringSubmatch(p.Run("__complete", "").Stdout, -1) {
		for _, flag := range regexp.MustCompile(`(?m)^ +((?:-\w, )?--[\w-]+)`).FindAllStringSubmatch(p.Run(command[1], "--help").Stdout, -1) {
			lines = append(lines, "flag "+command[1]+" "+flag[1])
		}
	}
	return lines
}

func keyPaths(prefix string, value json.RawMessage) (paths []string) {
	var list []json.RawMessage
	if json.Unmarshal(value, &list) == nil {
		for _, element := range list {
			paths = append(paths, keyPaths(prefix+"[]", element)...)
		}
	}
	var object map[string]json.RawMessage
	if json.Unmarshal(value, &object) == nil && !strings.HasSuffix(prefix, ".schema") && !strings.HasSuffix(prefix, ".state") {
		for key, member := range object {
			paths = append(append(paths, prefix+"."+key), keyPaths(prefix+"."+key, member)...)
		}
	}
	return paths
}

func jsonKeys(p *rig.Project) (lines []string) {
	const failing = "fake out ---_FAIL:_TestOne_(0.00s)\\nFAIL\\nFAIL\tpkg\t0.1s\\n exit 1"
	for _, line := range []string{
		"init", "add a A", "add b B -- fake", "start a", "note text", "update --next text", "observe main.txt", "block b why",
		"verify -- " + failing, "once key -- fake", "done a", "done a --unverified why", "status --full", "check", "show r2", "log",
		"sessions", "report", "validate", "reconcile", "reconcile --commit", "recover", "gc", "drop b", "adopt local --session other",
		"schema config", "install claude", "doctor", "uninstall",
	} {
		args := strings.Split(line, " ")
		for i := range args {
			args[i] = strings.ReplaceAll(args[i], "_", " ")
		}
		result := rig.Parse[json.RawMessage](p.Try(slices.Insert(args, 1, "--json")...))
		lines = append(lines, keyPaths("json "+result.Operation+" data", result.Data)...)
	}
	return lines
}

func goNames(p *rig.Project) (lines []string) {
	for _, pkg := range []string{"lock", "receipt", "schemas", "selftest", "state"} {
		paths, _ := filepath.Glob(filepath.Join(rig.ModuleRoot(), pkg, "*.go"))
		for _, path := range slices.DeleteFunc(paths, func(path string) bool { return strings.HasSuffix(path, "_test.go") }) {
			file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
			p.Check(err)
			ast.FileExports(file)
			ast.Inspect(file, func(node ast.Node) bool {
				switch node := node.(type) {
				case *ast.FuncDecl:
					if node.Recv == nil {
						lines = append(lines, "go "+pkg+"."+node.Name.Name)
					} else if receiver := strings.TrimPrefix(types.ExprString(node.Recv.List[0].Type), "*"); ast.IsExported(receiver) {
						lines = append(lines, "go "+pkg+"."+receiver+"."+node.Name.Name)
					}
					return false
				case *ast.TypeSpec:
					lines = append(lines, "go "+pkg+"."+node.Name.Name)
				case *ast.ValueSpec:
					lines = append(lines, "go "+pkg+"."+node.Names[0].Name)
				}
				return true
			})
		}
	}
	return lines
}

// What has been released must keep working, so the contract only grows.
func TestTheContractIsPinned(t *testing.T) {
	t.Parallel()
	p := rig.NewRepository(t)
	present := slices.Concat(commandsAndFlags(p), jsonKeys(p), goNames(p))
	stored, _ := os.ReadFile(contractFile)
	pinned := strings.FieldsFunc(string(stored), func(r rune) bool { return r == '\n' })
	if *extendContract {
		pinned = slices.Compact(slices.Sorted(slices.Values(slices.Concat(pinned, present))))
		p.Check(os.WriteFile(contractFile, []byte(strings.Join(pinned, "\n")+"\n"), 0o644))
	}
	for _, line := range pinned {
		if !slices.Contains(present, line) {
			t.Errorf("released, but gone: %s", line)
		}
	}
	for _, line := range present {
		if !slices.Contains(pinned, line) {
			t.Errorf("new, so run this test with -extend-contract: %s", line)
		}
	}
}
