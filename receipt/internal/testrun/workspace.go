package testrun

// A workspaceReader reads the lines in which pnpm, turbo or nx say that they replayed a result, or chose nothing.
type workspaceReader struct {
	// scopeAt is the number of the line in which pnpm said how many projects it takes.
	scopeAt int
}

func (w *workspaceReader) read(p *parser, line []byte) bool {
	switch text := unindented(line); {
	case has(text, "Cached:") && ends(text, " total") && countAfter(text, "Cached:") > 0:
		p.replayer = "turbo"
	case has(text, "Nx read the output from the cache"),
		has(text, "> nx run ") && (ends(text, " cache]") || ends(text, "left as is]")):
		p.replayer = "nx"
	case has(text, "Tasks:") && ends(text, " 0 successful, 0 total"):
		p.emptyChooser = "turbo"
	case has(text, "NX ") && ends(text, " No tasks were run"):
		p.emptyChooser = "nx"
	case has(text, "No projects matched the filters"), has(text, "None of the selected packages has a "):
		p.emptyChooser = "pnpm"
	case has(text, "Scope: ") && ends(text, " workspace projects"):
		w.scopeAt = p.lines
	}
	return false
}

// finish notes a pnpm that ran no script. Under --if-present, the only sign is that "Scope:" is the last line.
func (w *workspaceReader) finish(p *parser) {
	if w.scopeAt == p.lines {
		p.emptyChooser = "pnpm"
	}
}
