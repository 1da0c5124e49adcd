package view

import (
	_ "embed" // for the page and its style sheet
	"html/template"
	"slices"
	"strings"
	"sync"

	"example.com/devstate.git/state"
)

var (
	//go:embed report.html
	reportPage string
	//go:embed report.css
	reportStyle string
)

// reportTemplate is parsed on first use, so that no other command pays for it.
var reportTemplate = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("report").Funcs(template.FuncMap{
		"style":  func() template.CSS { return template.CSS(reportStyle) },
		"plural": plural,
		"brief":  func(text string) string { return Clip(text, plainText) },
	}).Parse(reportPage))
})

// HTMLReport is the hand-over document as one page that loads nothing and runs no script.
func HTMLReport(r *state.Report, style Style) string {
	var out strings.Builder
	if err := reportTemplate().Execute(&out, newHandover(r, style)); err != nil {
		panic(err) // our own template on our own types
	}
	return out.String()
}

// Tone is the class that colours an item. Only a claim that its evidence supports is green.
func (it reportItem) Tone() string {
	switch {
	case it.Evidence == state.Failed:
		return string(state.Failed)
	case it.Standing != "done":
		return it.Standing
	case len(it.Caveats) > 0:
		return string(state.Unknown)
	}
	return string(it.Evidence)
}

// Outputs returns the runs that have output to show, newest first.
func (c reportCheck) Outputs() []reportRun {
	runs := slices.DeleteFunc(slices.Clone(c.Runs), func(run reportRun) bool { return run.Output == "" })
	slices.Reverse(runs)
	return runs
}
