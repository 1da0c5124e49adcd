package view

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"example.com/devstate.git/cmd/internal/ops"
	"example.com/devstate.git/cmd/internal/view/plain"
)

// An EditWording has the phrases that say what happened to a host's settings file.
type EditWording struct{ done, wouldDo, needless string }

// The wordings of install and uninstall.
var (
	Installing   = EditWording{done: "%s written to", wouldDo: "%s would be written to", needless: "%s already in"}
	Uninstalling = EditWording{done: "%s taken out of", wouldDo: "%s would be taken out of", needless: "no %s of ours in"}
)

// Edited has a line for each edit, in a dry run with its diff. What is left to do or to know follows them.
func (w EditWording) Edited(edits []ops.SettingsEdit, dryRun bool) string {
	var p plain.Page
	for _, edit := range edits {
		subject := cmp.Or(edit.Subject, "hooks")
		switch {
		case edit.Diff == "":
			p.Line("%s: "+w.needless+" %s", edit.Title, subject, edit.File)
		case dryRun:
			p.Line("%s: "+w.wouldDo+" %s", edit.Title, subject, edit.File)
			p.WriteString(printableDiff(edit.Diff))
		default:
			p.Line("%s: "+w.done+" %s", edit.Title, subject, edit.File)
		}
	}
	var said []string
	for _, edit := range edits {
		for _, advice := range edit.Advice {
			if !slices.Contains(said, advice.Summary) {
				p.Line("  %s", plain.OneLine(advice.Summary))
				said = append(said, advice.Summary)
			}
		}
	}
	return p.String()
}

// Switched says that devstate is now off in a project, or on.
func Switched(project string, isOff bool) string {
	if isOff {
		return "devstate is off in " + plain.OneLine(project) + " and its worktrees. To switch it on again: devstate install --on\n"
	}
	return "devstate is on in " + plain.OneLine(project) + " and its worktrees\n"
}

// printableDiff replaces control characters, so that a settings file cannot steer the terminal.
func printableDiff(diff string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && r != '\r' && plain.Dangerous(r) {
			return utf8.RuneError
		}
		return r
	}, diff)
}
