package e2e

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/devstate.git/selftest/internal/rig"
)

// A codeStep is a command line, after an optional change to the project.
type codeStep struct {
	line   string
	before func(p *rig.Project)
}

func writing(name, text string) func(*rig.Project) {
	return func(p *rig.Project) { p.Write(name, text) }
}

func codeSteps() []codeStep {
	const (
		session = "DEV_STATE/sessions/local/"
		spec    = "../spec.json"
		rooted  = " --root ../root --task-id t --environment CODEX --context-key k"
	)
	withSpec := func(text string) func(*rig.Project) { return writing(spec, `{"spec_version":"1.0",`+text+`}`) }
	return []codeStep{
		{line: "status"}, {line: "verify -- fake"}, {line: "nonsense"}, {line: "status --nonsense"}, {line: "hook nonsense"},
		{line: "init --session a/b"}, {line: "init --goal G"}, {line: "init --goal Other"}, {line: "check"}, {line: "show"},
		{line: "add a _"}, {line: "add a A"}, {line: "add b B --after a"}, {line: "add a A --after b"}, {line: "start z"},
		{line: "observe main.txt"}, {line: "start b"}, {line: "done b"}, {line: "note x --kind z"}, {line: "note --file absent"},
		{line: "note x --expected-generation 1"}, {line: "note --file " + spec, before: writing(spec, "a\x00b")},
		{line: "note --file " + spec + " --kind rule", before: writing(spec, strings.Repeat("a", 70_000))},
		{line: "drop --check c9"}, {line: "drop --note n9"}, {line: "drop --file absent"}, {line: "show r9"},
		{line: "observe ../home"}, {line: "observe absent"}, {line: "gc absent"}, {line: "adopt absent"},
		{line: "update --spec " + spec, before: writing(spec, "{")},
		{line: "update --phase 1 --spec " + spec, before: withSpec(`"other":1`)},
		{line: "update --phase 2 --spec " + spec, before: withSpec(`"set":1`)},
		{line: "update --phase 3 --spec " + spec, before: withSpec(`"approved":true`)},
		{line: "update --phase 4 --spec " + spec, before: withSpec(`"upsert_items":[{"item_id":"a"},{"item_id":"a"}]`)},
		{line: "update --phase 5 --spec " + spec, before: withSpec(`"set":` + strings.Repeat("[", 70) + strings.Repeat("]", 70))},
		{line: "observe --spec " + spec, before: withSpec(`"authority_ids":["absent"]`)},
		{line: "observe --spec ./" + spec, before: withSpec(`"artifacts":[]`)},
		{line: "verify --cwd .. -- fake"}, {line: "verify --only ../x -- fake"}, {line: "verify --artifact . -- fake"},
		{line: "verify --item a -- fake"}, {line: "verify --only x -- fake"}, {line: "done a"}, {line: "check --strict"},
		{line: "verify --no-item -- absent-program"}, {line: "verify --no-item -- ./main.txt"}, {line: "verify --no-item -- fake exit 7"},
		{line: "verify --no-item --artifact absent -- fake out a"}, {line: "verify --no-item --timeout 0.1 -- fake await never"},
		{line: "verify --no-item -- fake write main.txt two"}, {line: "verify --no-item --junit absent -- fake out b"},
		{line: "once k -- fake exit 5"}, {line: "once k -- fake"}, {line: "once \t -- fake"},
		{line: "observe --item a main.txt"}, {line: "observe --authority main.txt"},
		{line: "reconcile", before: writing("main.txt", "three")},
		{line: "done a --next x", before: writing("DEV_STATE/config.json", "{")}, {line: "verify -- fake out c"},
		{line: "validate", before: writing(session+"receipts/r1.json", "{}")},
		{line: "show r1", before: writing("DEV_STATE/config.json", "{}")},
		{line: "validate --full", before: writing(session+"previous.json", "{")},
		{line: "recover --current-invalid-sha256 0"}, {line: "recover"},
		{line: "status --compact", before: writing(session+"current.json", "{")}, {line: "adopt local --session other"},
		{line: "log", before: writing(session+"current.json", `{"format":1000}`)},
		{line: "log -n 1", before: writing(session+"current.json", `{"schema_version":"1.0"}`)},
		{line: "init --session blocked", before: writing("DEV_STATE/sessions/blocked", "a file")},
		{line: "install claude", before: writing(".claude/settings.json", "{")},
		{line: "init --root ../root --task-id t --context-key k"}, {line: "init --root ../root --task-id t --environment CODEX"},
		{line: "init --spec " + spec + rooted, before: withSpec(`"artifact_roots":["absent"]`)},
		{line: "init --root . --task-id t --environment CODEX --context-key k"},
		{line: "init" + rooted}, {line: "status" + rooted + "2"}, {line: "verify" + rooted + " -- fake exit 7"},
	}
}

func TestExitCodesAndTheirDiagnosticsArePinned(t *testing.T) {
	t.Parallel()
	p := rig.NewRepository(t)
	var facts []string
	for _, step := range codeSteps() {
		if step.before != nil {
			step.before(p)
		}
		answer := p.Try(slices.Insert(arguments(step.line), 1, "--json")...)
		result := rig.Parse[struct{}](answer)
		var codes []string
		for _, diagnostic := range result.Diagnostics {
			codes = append(codes, diagnostic.Severity+" "+diagnostic.Code)
		}
		codes = slices.Compact(slices.Sorted(slices.Values(codes)))
		facts = append(facts, fmt.Sprintf("%q = exit %d, %s, %v", step.line, answer.Code, result.Status, codes))
	}
	holdToContract(t, "exits", facts)
}

// Some codes need a full disk or a stopped process to appear, so each released code is looked up in
// fault's list. The packages below fault declare their own: schemas for bad JSON, and receipt for doubts.
func TestEveryReleasedCodeIsStillListed(t *testing.T) {
	t.Parallel()
	present := map[string]bool{}
	for _, name := range []string{"state/fault/codes.go", "schemas/schemas.go", "receipt/receipt.go"} {
		list, err := parser.ParseFile(token.NewFileSet(), filepath.Join(rig.ModuleRoot(), name), nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		for node := range ast.Preorder(list) {
			if constant, ok := node.(*ast.ValueSpec); ok && len(constant.Values) == 1 {
				present[strings.Trim(types.ExprString(constant.Values[0]), `"`)] = true
			}
		}
	}
	released := readFacts(t, "testdata/contract/codes.released")
	if len(released) == 0 {
		t.Fatal("the list of released codes is missing")
	}
	for _, code := range released {
		if !present[code] {
			t.Errorf("released, but gone: %s", code)
		}
	}
}
