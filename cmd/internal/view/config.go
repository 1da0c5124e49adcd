package view

import (
	"example.com/devstate.git/cmd/internal/shellword"
	"example.com/devstate.git/cmd/internal/view/plain"
	"example.com/devstate.git/state/judge"
	"example.com/devstate.git/state/plan"
)

// Config lists the project's config, an entry to a line.
func Config(config *plan.Config) string {
	var p plain.Page
	for _, required := range config.Required {
		line := commandOf(required.Argv, required.Cwd, unlimited)
		line += plain.Enclosed(" [", remarks(judge.Check{Terms: required.Terms}), "]")
		p.Line("require %s", line)
	}
	for _, glob := range config.Ignore {
		p.Line("ignore  %s", shellword.Quote(glob))
	}
	for _, glob := range config.Prose {
		p.Line("prose   %s", shellword.Quote(glob))
	}
	if p.Len() == 0 {
		p.Line("The project requires no check, and leaves no file out of their scope.")
	}
	return p.String()
}

// ConfigEdited is the answer of config require, ignore and prose.
func ConfigEdited(config *plan.Config, changed bool) string {
	if changed {
		return "Changed DEV_STATE/config.json; commit it, so that it holds in every checkout.\n" + Config(config)
	}
	return "No change.\n" + Config(config)
}
