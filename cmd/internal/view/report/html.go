package report

import (
	_ "embed" // for the page and its style sheet
	"html/template"
	"strings"
	"sync"

	"example.com/devstate.git/cmd/internal/view"
	"example.com/devstate.git/cmd/internal/view/plain"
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
		"plural": plain.Plural,
		"brief":  func(text string) string { return plain.Clip(text, briefText) },
	}).Parse(reportPage))
})

// HTML is the hand-over document as one page that loads nothing and runs no script.
func HTML(r *state.Report, style view.Style) string {
	var out strings.Builder
	if err := reportTemplate().Execute(&out, view.NewHandover(r, style)); err != nil {
		panic(err) // our own template on our own types
	}
	return out.String()
}
