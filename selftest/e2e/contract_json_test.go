package e2e

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"example.com/devstate.git/selftest/internal/rig"
)

// describeJSON returns the type of a value, and of every value in it.
func describeJSON(path string, value json.RawMessage) []string {
	kinds := map[byte]string{'{': "object", '[': "array", '"': "string", 't': "boolean", 'f': "boolean", 'n': "null"}
	kind, known := kinds[value[0]]
	if !known {
		kind = "number"
	}
	facts := []string{path + " = " + kind}
	var list []json.RawMessage
	if json.Unmarshal(value, &list) == nil {
		for _, element := range list {
			facts = append(facts, describeJSON(path+"[]", element)...)
		}
	}
	var object map[string]json.RawMessage
	if json.Unmarshal(value, &object) == nil && !strings.HasSuffix(path, ".schema") {
		for key, member := range object {
			facts = append(facts, describeJSON(path+"."+key, member)...)
		}
	}
	return facts
}

// arguments splits a command line at its spaces. An underscore stands for a space within a word.
func arguments(line string) []string {
	args := strings.Split(line, " ")
	for i := range args {
		args[i] = strings.ReplaceAll(args[i], "_", " ")
	}
	return args
}

const failingGoTest = "fake out ---_FAIL:_TestOne_(0.00s)\\nFAIL\\nFAIL\tpkg\t0.1s\\n exit 1"

func TestTheJSONIsPinned(t *testing.T) {
	t.Parallel()
	p := rig.NewRepository(t)
	var facts []string
	for _, line := range []string{
		"status", "init --goal G", "status", "add a A", "add b B --after a -- fake", "add c C -- fake out c", "start a", "start c --by helper",
		"drop --check c2", "note text", "update --next text --phase text", "observe main.txt", "observe --authority main.txt",
		"block b why --until then", "verify --item a -- " + failingGoTest, "once key -- fake", "status --full", "status --compact", "report",
		"verify --no-item --only main.txt --also none --ignore x --artifact out --junit j --ok-exit 3 --trust-exit -- fake write out text err text",
		"show", "verify --no-item -- fake write main.txt two", "show", "verify -- absent-program", "done a", "done a --unverified why",
		"status --full", "check", "check --strict", "show r1", "show r3", "log", "sessions", "report", "validate", "reconcile",
		"reconcile --commit", "recover", "gc", "drop b", "adopt local --session other", "status --session other",
		"config prose *.md", "config ignore *.log", "config require --only a -- fake", "config", "schema config", "install claude", "doctor", "uninstall", "--version",
	} {
		answer := p.Try(slices.Insert(arguments(line), 1, "--json")...)
		operation := rig.Parse[json.RawMessage](answer).Operation
		facts = append(facts, describeJSON(operation, json.RawMessage(answer.Stdout))...)
	}
	holdToContract(t, "json", append(facts, factsOfReview(t)...))
}

// factsOfReview has the flags that give an operation another kind of data, so each is pinned by its whole line.
func factsOfReview(t *testing.T) (facts []string) {
	p := rig.NewRepository(t)
	for _, line := range []string{"init", "add a A", "start a", "verify -- fake", "done a", "add b B", "note --about main.txt text", "done b --unverified why"} {
		p.Git("commit", "-q", "--allow-empty", "-m", line)
		p.Run(arguments(line)...)
	}
	facts = describeJSON("report", json.RawMessage(p.Run("report", "--json").Stdout))
	statement := p.Run("attest").Stdout
	for _, line := range []string{"attest", "check --attestation -", "note --project --kind rule text", "notes", "sessions --all", "report --all", "status"} {
		answer := p.Feed(statement, append(arguments(line), "--json")...).Exits(0)
		facts = append(facts, describeJSON(line, json.RawMessage(answer.Stdout))...)
	}
	return facts
}

func TestWhatBreaksTheJSON(t *testing.T) {
	t.Parallel()
	released := describeJSON("op", json.RawMessage(`{"list":[{"id":1}]}`))
	for text, wantBreak := range map[string]bool{
		`{"list":[{"id":2,"more":true}]}`: false,
		`{"list":[{"id":"1"}]}`:           true,
		`{"list":[{"id":1},{"id":null}]}`: true,
		`{"list":[{"key":1}]}`:            true,
		`{"list":{"id":1}}`:               true,
	} {
		breaks, _ := compareFacts(released, describeJSON("op", json.RawMessage(text)))
		if (len(breaks) > 0) != wantBreak {
			t.Errorf("%s: %q", text, breaks)
		}
	}
}
