package e2e

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"example.com/devstate.git/selftest/internal/rig"
	"example.com/devstate.git/state/model"
)

const statusKeys = "active_item_id authority_paths counts effective_basis findings next_action omitted_count " +
	"paths_requiring_recheck persisted_basis phase progress reconciliation truncated unresolved_count"

func keysOf(data map[string]json.RawMessage) string {
	return strings.Join(slices.Sorted(maps.Keys(data)), " ")
}

func quoted(text string) string {
	encoded, _ := json.Marshal(text)
	return string(encoded)
}

// A legacyCaller uses DEV_STATE 1.1's command line, from a folder that is not the project.
type legacyCaller struct {
	*rig.Project
	root string
}

func (c legacyCaller) call(command, spec string) rig.Answer {
	c.Helper()
	args := strings.Fields(command)
	args = slices.Insert(args, 1, "--root", c.root, "--task-id", "chat-1", "--environment", "CODEX", "--context-key", "key")
	if spec != "" {
		spec = strings.NewReplacer("PROJECT", quoted(c.Dir), "MAIN", quoted(c.Path("main.txt")), "OUTSIDE", quoted(c.Home)).Replace(spec)
		c.Write(c.Outside("spec.json"), `{"spec_version":"1.0",`+spec+`}`)
		args = append(args, "--spec", c.Outside("spec.json"))
	}
	return c.In(c.Home).Try(args...)
}

func TestTheCallsOfDevState11(t *testing.T) {
	t.Parallel()
	p := rig.NewFolder(t)
	caller := legacyCaller{p, p.Path("state/chat-1")}
	const (
		initSpec = `"phase":"work","active_item_id":"a","next_action":"Test","artifact_roots":[PROJECT],` +
			`"items":[{"item_id":"a","summary":"A","progress":"IN_PROGRESS","basis":"AI_DECLARED"}],` +
			`"authority_declarations":[{"authority_id":"spec","path":MAIN,"role":"requirements"}]`
		artifacts  = `[{"artifact_id":"main","path":MAIN,"role":"source"}]`
		verifySpec = `"item_id":"a","command_or_test_id":"t","cwd":PROJECT,"success_exit_codes":[0],"required_artifacts":` + artifacts
		doneSpec   = `"set":{"active_item_id":null},"upsert_items":[{"item_id":"a","summary":"A","progress":"DONE","basis":"AI_DECLARED"}]`
		runKeys    = "exit_code generation receipt_id result"
	)
	for _, step := range []struct {
		command, spec string
		want          string // exit code, status, generation, first diagnostic
		keys          string
	}{
		{"status --compact", "", "1 ABSENT null STATE_ABSENT", ""},
		{"init", initSpec, "0 OK 1", "current root"},
		{"status --compact", "", "1 STALE 1 AUTHORITY_UNOBSERVED", statusKeys},
		{"observe --expected-generation 1", `"item_id":"a","authority_ids":["spec"]`, "0 OK 2", "generation receipt_id"},
		{"verify --expected-generation 2", verifySpec + `,"argv":["fake","out","text"]`, "0 OK 3", runKeys},
		{"update --expected-generation 3", doneSpec, "0 OK 4", "generation"},
		{"update --expected-generation 3", doneSpec, "3 STALE null GENERATION_MISMATCH", ""},
		{"verify --expected-generation 3", verifySpec + `,"argv":["fake"]`, "3 STALE null GENERATION_MISMATCH", ""},
		{"observe --expected-generation 4", `"item_id":"a","artifacts":` + artifacts, "0 OK 5", "generation receipt_id"},
		{"status --compact", "", "0 OK 5", statusKeys},
		{"validate --full", "", "0 OK 5", "full paths_requiring_recheck reconciliation"},
		{"reconcile --expected-generation 5", "", "0 OK 5", "commit_required paths_requiring_recheck reconciliation"},
		{"recover --expected-generation 5", "", "0 OK 5", "generation lost"},
		{"init", initSpec, "1 MISMATCH null STATE_ALREADY_EXISTS", ""},
		{"status --compact --context-key other", "", "1 MISMATCH null OWNER_MISMATCH", ""},
		{"verify", `"argv":["fake"],"cwd":OUTSIDE`, "2 INVALID null CWD_OUTSIDE_ROOT", ""},
		{"observe", `"item_id":"a","artifacts":[{"path":OUTSIDE}]`, "2 INVALID null ARTIFACT_OUTSIDE_ROOT", ""},
		{"update", `"set":{"go":true}`, "2 INVALID null AUTHORITY_FIELD_PROHIBITED", ""},
		{"verify", verifySpec + `,"argv":["fake","write","main.txt","two"]`, "1 STALE 6 CHECK_STALE", runKeys},
		{"verify", `"item_id":"a","argv":["fake"],"success_exit_codes":[7]`, "1 FAILED 7 CHECK_FAILED", runKeys},
		{"status --compact", "", "1 FAILED 7 CHECK_FAILED", statusKeys},
		{"reconcile --commit --expected-generation 7", "", "0 OK 8 CHECK_FAILED", "generation paths_requiring_recheck reconciliation"},
	} {
		answer := caller.call(step.command, step.spec)
		result := rig.Parse[map[string]json.RawMessage](answer)
		generation, _ := json.Marshal(result.Generation)
		got := fmt.Sprintf("%d %s %s", answer.Code, result.Status, generation)
		if len(result.Diagnostics) > 0 {
			got += " " + result.Diagnostics[0].Code
		}
		if got != step.want || keysOf(result.Data) != step.keys || answer.Stderr != "" {
			t.Fatalf("%s gives %q with keys %q, want %q with %q\n%s%s", step.command, got, keysOf(result.Data), step.want, step.keys, answer.Stdout, answer.Stderr)
		}
	}
	caller.call("status --full", "").Says(`"state":{"format":2`, quoted(p.Path("main.txt")))
	if p.Exists("DEV_STATE") {
		t.Error("something was stored outside --root")
	}

	p.Write(caller.root+"/current.json", "{")
	caller.call("recover --current-invalid-sha256 "+strings.Repeat("0", 64), "").Exits(3)
	caller.call(fmt.Sprintf("recover --current-invalid-sha256 %x", sha256.Sum256([]byte("{"))), "").Exits(0).Says(`"generation":9`)
	copied := legacyCaller{p, p.Path("state/copy")}
	p.Check(os.CopyFS(copied.root, os.DirFS(caller.root)))
	copied.call("status --compact", "").Exits(1).Says("ROOT_FINGERPRINT_MISMATCH")
	legacyCaller{p, p.Dir}.call("init", initSpec).Exits(2).Says("ROOT_INVALID")
}

func TestDevState11sAnswersToBadFiles(t *testing.T) {
	t.Parallel()
	p := rig.NewFolder(t)
	caller := legacyCaller{p, p.Outside("chat-1")}
	caller.call("init", `"artifact_roots":[PROJECT]`).Exits(0)
	for _, command := range []string{"init", "update", "observe", "verify"} {
		caller.call(command, `"item_id":`).Exits(1).Says(`"status":"INVALID"`, "JSON_INVALID")
		caller.call(command, `"spec_version":"1.0"`).Exits(1).Says(`"status":"INVALID"`, "JSON_INVALID", "duplicate key")
		caller.call(command+" --spec absent.json", "").Exits(1).Says(`"status":"ABSENT"`, "FILE_MISSING")
	}

	for range 3 { // only the history names the first of these
		caller.call("verify", `"argv":["fake","out","text"],"cwd":PROJECT`).Exits(0)
	}
	wantParts(t, caller.call("validate --full", "").Exits(0).Stdout, "!ORPHAN_RECEIPT")
	strays := []string{"r9.json", "r1.json.bak", "stray.txt"}
	for _, name := range strays {
		p.Write(caller.root+"/receipts/"+name, "{}")
	}
	caller.call("validate --full", "").Exits(0).Says("ORPHAN_RECEIPT").Says(strays...)

	p.Write(caller.root+"/current.json", strings.Replace(p.Read(caller.root+"/current.json"), `"PASS"`, `"FAIL"`, 1))
	caller.call("status --compact", "").Exits(1).Says("STATE_DAMAGED")
	caller.call("init", `"artifact_roots":[PROJECT]`).Exits(1).Says("STATE_DAMAGED")
}

// writeLegacySession writes a folder as DEV_STATE 1.1 leaves it on Windows. Its receipt ids
// sort against the order of time, and its stored basis is a false verdict.
func writeLegacySession(p *rig.Project, dir string) {
	hash := func(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }
	receipt := func(id, item, result, argv string, second int) string {
		log := fmt.Sprintf(`{"path":"receipts/%s.bin","sha256":%q}`, id, hash("log of "+id))
		text := fmt.Sprintf(`{"receipt_id":%q,"item_id":%q,"result":%q,"argv":%s,"cwd":"c:\\Work\\app","exit_code":0,"stdout":%s,"stderr":%[5]s,`+
			`"started_at":"2026-01-01T00:00:0%d.000000Z","finished_at":"2026-01-01T00:00:0%[6]d.500000Z","acceptance":{"success_exit_codes":[0]},`+
			`"artifact_fingerprints":[{"artifact_id":"main","path":"C:\\Work\\app\\main.txt","role":"source","sha256":%q}]}`,
			id, item, result, argv, log, second, hash("one\n"))
		p.Write(dir+"/receipts/"+id+".json", text)
		p.Write(dir+"/receipts/"+id+".bin", "log of "+id)
		return fmt.Sprintf(`{"receipt_id":%q,"path":"receipts/%[1]s.json","sha256":%q}`, id, hash(text))
	}
	item := func(id, progress string, receipts ...string) string {
		return fmt.Sprintf(`{"item_id":%q,"summary":"日本語","progress":%q,"basis":"MACHINE_VERIFIED","receipt_refs":[%s]}`, id, progress, strings.Join(receipts, ","))
	}
	p.Write(dir+"/current.json", `{"schema_version":"1.0","task_id":"chat-1","generation":7,"phase":"work","active_item_id":"seen","next_action":"Go on",`+
		`"artifact_roots":["C:\\Work\\app"],"items":[`+
		item("failed", "DONE", receipt("r-a", "failed", "FAIL", `["fake","out","x"]`, 2), receipt("r-b", "failed", "PASS", `["fake","out","x"]`, 1))+","+
		item("passed", "DONE", receipt("r-c", "passed", "PASS", `["fake"]`, 3))+","+
		item("seen", "BLOCKED", receipt("r-d", "seen", "OBSERVED", `[]`, 4))+`],`+
		`"unresolved":[{"unresolved_id":"q","summary":"Which?","affects_item_ids":["seen"],"unlock_condition":"A choice"}],`+
		`"authority_refs":[{"authority_id":"spec","path":"C:\\Work\\app\\main.txt","role":"r","sha256":"`+hash("one\n")+`"},`+
		`{"authority_id":"far","path":"D:\\spec.md","role":"r","sha256":"`+hash("")+`"}]}`)
}

func TestASessionOfDevState11IsImported(t *testing.T) {
	t.Parallel()
	p := rig.NewFolder(t)
	old := p.Outside("chat-1")
	writeLegacySession(p, old)
	before := p.Listing(old)
	for _, command := range []string{"status --compact", "init", "recover", "note text"} {
		legacyCaller{p, old}.call(command, "").Exits(1).Says("DEV_STATE 1.1", "adopt")
	}
	p.Run("adopt", old).Says("D:/spec.md lies outside the project")
	if p.Listing(old) != before {
		t.Error("the source was changed")
	}
	a := p.Status()
	var got []string
	for _, it := range a.Items {
		got = append(got, fmt.Sprintln(it.ID, it.Summary, it.Progress, it.Evidence, it.EffectiveBasis))
	}
	want := []string{"failed 日本語 DONE FAILED UNVERIFIED\n", "passed 日本語 DONE UNKNOWN UNVERIFIED\n", "seen 日本語 BLOCKED NONE MACHINE_OBSERVED\n"}
	if !slices.Equal(got, want) || a.Generation != 8 || a.NextAction != "Go on" || a.Questions[0].Until != "A choice" || a.Files[0].Verdict != model.Fresh {
		t.Errorf("imported %q in %+v", got, a)
	}
	p.Run("show", "c1").Says("log of r-a")
	p.Run("verify", "--no-item", "--", "fake").Says("FRESH c2", "for passed")
	p.Run("validate", "--full")

	p.Write(old+"/current.json", strings.Replace(p.Read(old+"/current.json"), "receipts/r-c.json", "receipts/../../r-c.json", 1))
	p.Try("adopt", "--session", "second", old).Exits(1).Says("leads outside")
}
