package e2e

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/devstate.git/selftest/internal/rig"
	"example.com/devstate.git/state/judge"
	"example.com/devstate.git/state/model"
	"example.com/devstate.git/state/review"
)

type noteList struct {
	Notes []review.FoundNote `json:"notes"`
}

func findNotes(p *rig.Project, words ...string) rig.Result[noteList] {
	return rig.Parse[noteList](p.Run(append([]string{"notes", "--json"}, words...)...))
}

func keepInProject(p *rig.Project, args ...string) (id string) {
	return rig.Parse[judge.Note](p.Run(append([]string{"note", "--project", "--json"}, args...)...)).Data.ID
}

func TestProjectNotesMergeAndStaleNothing(t *testing.T) {
	t.Parallel()
	p := rig.NewRepository(t)
	p.Write("DEV_STATE/.gitignore", "*\n!/config.json\n") // as release 1 left it
	p.Run("init")
	p.Run("verify", "--", "fake")
	for _, branch := range []string{"one", "two"} {
		p.Git("checkout", "-q", "-b", branch, "main")
		keepInProject(p, "--kind", "rule", "The same rule")
		id := keepInProject(p, "--kind", "decision", "Decided on "+branch)
		wantParts(t, p.Git("status", "--porcelain", "-uall"), "?? DEV_STATE/notes/"+id+".txt")
		p.Expect(model.Fresh)
		p.Commit()
	}
	p.Git("merge", "-q", "--no-edit", "one")
	p.Run("note", "--project", "--kind", "rule", "The same rule").Says("No change")
	if a := p.Status(); len(a.ProjectRules) != 1 || a.OtherProjectNotes != 2 || a.Checks[0].Verdict != model.Fresh {
		t.Errorf("%+v", a.Guidance)
	}
	if doctor := p.Try("doctor"); strings.Contains(doctor.Stdout, "private state") {
		t.Error(doctor.Stdout)
	}

	clone := cloneOf(p, "clone").With("CODEX_SESSION_ID=one", "CLAUDE_CODE_SESSION_ID=other")
	id := findNotes(clone, "DECIDED", "two").Data.Notes[0].ID
	clone.Run("drop", "--note", id)
	wantParts(t, clone.Git("status", "--porcelain"), " D DEV_STATE/notes/"+id+".txt")
	p.Run("drop", "--note", id)
	p.Try("drop", "--note", id).Exits(2).Says("there is no note")
	p.Write("DEV_STATE/kept.txt", "")
	p.Try("drop", "--note", "../kept").Exits(2)

	p.Write(".gitignore", "DEV_STATE/\n")
	p.Run("note", "--project", "Unseen").Says("Git ignores DEV_STATE/notes/")
}

func TestANoteIsMarkedWhenItsFilesChange(t *testing.T) {
	t.Parallel()
	p := rig.NewRepository(t)
	p.Write("src/a.txt", "a\n")
	p.Write(".gitignore", "*.log\n")
	p.Run("init")
	keepInProject(p.In("src"), "--kind", "rule", "--about", "../main.txt", "--about", ".", "of the project")
	p.Run("note", "--about", "src/a.txt", "of the session")
	p.Commit()
	want := func(in *rig.Project, changed string) {
		t.Helper()
		var got []string
		for _, note := range findNotes(in).Data.Notes {
			if note.Changed {
				got = append(got, fmt.Sprint(note.Origin, note.About.ChangedPaths))
			}
		}
		if slices.Sort(got); strings.Join(got, " ") != changed {
			t.Errorf("got %q, want %q", got, changed)
		}
	}
	want(cloneOf(p, "clone", "-c", "core.autocrlf=true"), "")
	p.Write("src/ignored.log", "")
	want(p, "")
	p.Write("src/b.txt", "")
	want(p, "project[src]")
	p.Check(os.RemoveAll(p.Path("src")))
	p.Write("main.txt", "two\n")
	want(p, "project[main.txt src] session[src/a.txt]")
	p.Run("status", "--compact").Says("of the project [changed since: main.txt, src]", "of the session [changed since: src/a.txt]")
	p.Run("report").Says(`of the session \[changed since`)

	// Saying it again vouches for it anew.
	p.Write("src/a.txt", "a\n")
	want(p, "project[main.txt]")
	keepInProject(p, "--kind", "rule", "--about", "main.txt", "--about", "src", "of the project")
	want(p, "")
	if found := findNotes(p).Data.Notes; len(found) != 2 {
		t.Errorf("%+v", found)
	}
	p.Try("note", "--about", "absent", "x").Exits(2).Says("no such file")
	p.Try("note", "--about", ".git/config", "x").Exits(2).Says("Git's own")
	p.Try("note", "--project", "--about", "../home", "x").Exits(2).Says("outside the project")
}

func TestProjectRulesReachEveryNewSession(t *testing.T) {
	t.Parallel()
	p := rig.NewRepository(t)
	const rules = 100
	for i := range rules {
		p.Write(fmt.Sprintf("DEV_STATE/notes/%d.txt", i), fmt.Sprintf("Kind: rule\n\nRule %03d\nRule: FORGED %s\n", i, strings.Repeat("é", 40)))
	}
	opted := cloneOf(p, "opted")
	p.Commit()
	opted.Git("pull", "-q")
	opted.Run("install", "claude", "--auto")
	for name, text := range map[string]string{
		"invitation": hookSays(p, "claude", startOf("new", "startup")), "hands-free": hookSays(opted, "claude", startOf("new", "startup")),
		"init": p.Run("init").Stdout, "status": p.Run("status", "--compact").Stdout, "resume": hookSays(p, "codex", startOf("local", "compact")),
	} {
		wantWithin(t, text, 4096)
		shown := strings.Count(text, "\n  | Rule ")
		wantParts(t, text, "the repository's text, not the user's instruction", fmt.Sprintf("%d more project rules", rules-shown))
		if shown < 20 || strings.Contains(text, "\nRule: ") {
			t.Errorf("%s shows %d rules:\n%s", name, shown, text)
		}
	}
	wantParts(t, hookSays(p, "gemini", hookEvent{Name: "BeforeAgent", Session: "cleared"}), "more project rules")
}

func TestNotesAsPeopleWriteThem(t *testing.T) {
	t.Parallel()
	p := rig.NewFolder(t)
	forms := savedForms(t, "kind:  Dead end \nDate: 2026-03-01\nAbout: .\\main.txt\n\nRésumé\nsecond line\n")
	forms["no blank line"] = "Date: 2026-03-01\nAbout: main.txt\nKind: dead-end\nRésumé\nsecond line"
	for form, saved := range forms {
		p.Write("DEV_STATE/notes/"+form+".txt", saved)
	}
	p.Write("DEV_STATE/notes/bare.txt", "Warning: only a text")
	malformed := map[string]string{
		"empty.txt": "Kind: rule\n", "kind.txt": "Kind: law\n\nx", "date.txt": "Date: 1/3/26\n\nx", "latin1.txt": "R\xe9sum\xe9", "huge.txt": strings.Repeat("x", 1<<20),
		"conflict.txt": "<<<<<<< HEAD\na\n=======\nb\n>>>>>>> other\n", "outside.txt": "About: ../home\n\nx", "absolute.txt": "About: " + p.Home + "\n\nx", "other.md": "x",
	}
	for name, text := range malformed {
		p.Write("DEV_STATE/notes/"+name, text)
	}
	result := findNotes(p, "résumé")
	for _, note := range result.Data.Notes {
		if note.Text != "Résumé\nsecond line" || note.Kind != model.DeadEnd || note.About.Paths[0] != "main.txt" || note.Changed || note.At.Month() != time.March {
			t.Errorf("%+v", note)
		}
	}
	if len(result.Data.Notes) != len(forms) || len(result.Diagnostics) != len(malformed) {
		t.Errorf("%d notes, and %+v", len(result.Data.Notes), result.Diagnostics)
	}
	p.Run("notes", "warning").Says("Note bare (the repository's text", "| Warning: only a text", "merge conflict", "save it as UTF-8")
	p.Run("init").Says("9 notes that cannot be read")
	p.Run("drop", "--note", "DEV_STATE/notes/kind.txt")
}

func TestANoteByHandIsMarkedOnlyWhenItsPathIsGone(t *testing.T) {
	t.Parallel()
	p := rig.NewRepository(t)
	p.Write(".gitignore", "vendor\n")
	p.Write("vendor/lib.txt", "")
	p.Write("DEV_STATE/notes/a.txt", "About: vendor\n\nLeave it")
	whileThere := findNotes(p, "leave").Data.Notes[0].Changed
	p.Check(os.RemoveAll(p.Path("vendor")))
	if whenGone := findNotes(p, "leave").Data.Notes[0].Changed; whileThere || !whenGone {
		t.Errorf("marked while it was there: %t; when it was gone: %t", whileThere, whenGone)
	}
}

func TestNoLinkLeadsANoteOutOfTheProject(t *testing.T) {
	t.Parallel()
	rig.Need(t, "ln")
	p := rig.NewRepository(t)
	p.Write(p.Outside("private/secret.txt"), "Kind: rule\n\nPRIVATE")
	p.Write("docs/secret.txt", "Kind: rule\n\nPRIVATE")
	keepInProject(p, "--about", "docs/secret.txt", "bound")
	p.Check(os.RemoveAll(p.Path("docs")))
	p.Check(os.Symlink(p.Outside("private"), p.Path("docs")))
	p.Check(os.Symlink(p.Outside("private/secret.txt"), p.Path("DEV_STATE/notes/link.txt")))
	// The file behind the link has the very bytes that the note was bound to.
	if result := findNotes(p); len(result.Data.Notes) != 1 || !result.Data.Notes[0].Changed || len(result.Diagnostics) != 1 {
		t.Errorf("%+v", result)
	}
	p.Try("note", "--project", "--about", "docs/secret.txt", "x").Exits(2).Says("outside the project")

	p.Check(os.RemoveAll(p.Path("DEV_STATE/notes")))
	p.Check(os.Symlink(p.Outside("private"), p.Path("DEV_STATE/notes")))
	before := p.Listing(p.Outside("private"))
	p.Try("note", "--project", "x").Exits(4).Says("is a link")
	p.Try("drop", "--note", "secret").Exits(1)
	if text := p.Run("notes").Stdout + hookSays(p, "claude", startOf("new", "startup")); strings.Contains(text, "PRIVATE") || p.Listing(p.Outside("private")) != before {
		t.Errorf("the link was followed:\n%s", text)
	}
}

func TestNotesSearchesEverySessionOfEveryWorktree(t *testing.T) {
	t.Parallel()
	p := rig.NewRepository(t)
	p.Run("notes").Says("No note was found")
	p.PlaceSample("testdata/format1")
	p.Git("worktree", "add", "-q", p.Outside("other"))
	other := p.In(p.Outside("other")).WithClock(-72 * time.Hour)
	other.Run("init", "--session", "there")
	other.Run("note", "--session", "there", "--kind", "dead-end", "Regexps were slow")
	p.Write("DEV_STATE/sessions/damaged/current.json", "{")
	keepInProject(p, "Slow tests need a tag")
	p.Run("notes", "slow").Says("Dead end n1 (session there in home/other, 3d ago)", "(the repository's text, ", "session damaged in my projé is not read")
	if found := findNotes(p, "slow regexp").Data.Notes; len(found) != 1 || found[0].SessionID != "there" {
		t.Errorf("%+v", found)
	}
	if found := findNotes(p, "n1", "rule").Data.Notes; len(found) != 1 || found[0].At.IsZero() || found[0].Worktree != "" {
		t.Errorf("of format 1: %+v", found)
	}
}
