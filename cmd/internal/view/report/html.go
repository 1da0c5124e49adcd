package report

import (
	"embed"
	"fmt"
	"html/template"
	"strings"

	"example.com/devstate.git/cmd/internal/view"
	"example.com/devstate.git/cmd/internal/view/plain"
	"example.com/devstate.git/state/review"
)

var (
	//go:embed *.html
	templates embed.FS
	//go:embed report.css
	reportStyle string
	//go:embed board.css
	boardStyle string
)

// An htmlPage renders a self-contained page, which loads nothing and runs no script.
type htmlPage struct {
	templates *template.Template
	// anchorPrefix keeps the anchors of one session apart from another's.
	anchorPrefix string
}

func newHTMLPage(style string) *htmlPage {
	p := &htmlPage{}
	p.templates = template.Must(template.New("").Funcs(template.FuncMap{
		"style":  func() template.CSS { return template.CSS(style) },
		"plural": plain.Plural,
		"brief":  func(text string) string { return plain.Clip(text, briefText) },
		"prefix": func() string { return p.anchorPrefix },
		"opened": p.opened,
	}).ParseFS(templates, "*.html"))
	return p
}

func (p *htmlPage) render(name string, data any) string {
	var out strings.Builder
	if err := p.templates.ExecuteTemplate(&out, name, data); err != nil {
		panic(err) // our own template on our own types
	}
	return out.String()
}

// opened renders the session's report that a row of the board expands into.
func (p *htmlPage) opened(position int, row view.BoardRow) template.HTML {
	p.anchorPrefix = fmt.Sprintf("s%d-", position+1)
	handover := view.NewHandover(row.Report, view.Style{Flags: []string{"--session", row.SessionID}})
	return template.HTML(p.render("session", handover)) // the session template has escaped its texts
}

// HTML is the hand-over document as one page.
func HTML(r *review.Report, style view.Style) string {
	return newHTMLPage(reportStyle).render("report.html", view.NewHandover(r, style))
}

// BoardHTML is the board as one page that opens into each session's report.
func BoardHTML(board view.Board) string {
	return newHTMLPage(reportStyle+boardStyle).render("board.html", board)
}
