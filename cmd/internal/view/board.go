package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/devstate.git/cmd/internal/view/plain"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/model"
	"example.com/devstate.git/state/review"
)

// A Board is the wording of a review.Board, for the terminal, Markdown and HTML to lay out. Its texts
// are free of terminal escapes, but not yet escaped for any format.
type Board struct {
	Headline, AsOf string
	Rows           []BoardRow
	Problems       []string
}

// A BoardRow is one session.
type BoardRow struct {
	Worktree, Branch, SessionID, Host, Goal, Progress, Active string
	Current                                                   bool
	// Verdict is a check's verdict, NONE, or the status of a session that cannot be used.
	Verdict string
	// Needs says why the session needs a person, or is empty.
	Needs string
	// Details are the session's problems, failures, questions, remarks, overrides and live runs.
	Details []string
	Report  *review.Report
}

// NewBoard words a board.
func NewBoard(b *review.Board, now time.Time) Board {
	board := Board{AsOf: timestamp(now)}
	worktrees, inNeed := map[string]bool{}, 0
	for _, entry := range b.Sessions {
		board.Rows = append(board.Rows, boardRow(entry, now))
		worktrees[entry.Project] = true
		inNeed += min(len(entry.Needs), 1)
	}
	for _, problem := range b.Problems {
		board.Problems = append(board.Problems, plain.OneLine(problem.Summary))
	}
	board.Headline = fmt.Sprintf("%s in %s, %d in need of a person", plain.Plural(len(b.Sessions), "session"), plain.Plural(len(worktrees), "worktree"), inNeed)
	if len(b.Sessions) == 0 {
		board.Headline = "No session in any worktree"
	}
	return board
}

func boardRow(e review.BoardEntry, now time.Time) BoardRow {
	row := BoardRow{
		Worktree: plain.OneLine(e.Worktree), Branch: cmp.Or(plain.OneLine(e.Branch), "-"), SessionID: e.ID, Host: plain.Clip(e.Host, 20),
		Goal: plain.Clip(e.Goal, plainText), Progress: fmt.Sprintf("%d/%d", e.ItemsDone, e.Items), Active: plain.Ago(e.LastActivity, now),
		Current: e.Current, Verdict: string(e.Verdict), Report: e.Report,
	}
	var needs []string
	for _, need := range e.Needs {
		needs = append(needs, string(need))
	}
	row.Needs = strings.Join(needs, ", ")
	if e.Status != fault.StatusOK {
		row.Verdict = string(e.Status)
	}
	if e.Report == nil {
		row.Details = []string{"Cannot be used: " + plain.Clip(e.Problem, plainText)}
		return row
	}
	// The commands are for the top of the session's own worktree.
	v := newSessionView(e.Report.Assessment, Style{Flags: []string{"--session", e.ID}})
	row.Details = slices.Concat(
		fewOf(v.boardProblems(), "problem"), fewOf(v.boardFailures(), "check"), fewOf(v.boardQuestions(), "question"),
		fewOf(v.boardRemarks(), "remark"), fewOf(v.boardOverrides(), "override"), fewOf(v.boardLiveWork(), "live run"),
	)
	return row
}

// fewOf keeps the first few lines and counts the rest, so that one session cannot fill the board.
func fewOf(lines []string, noun string) []string {
	const few = 3
	if len(lines) <= few+1 {
		return lines
	}
	return append(lines[:few], "and "+plain.Plural(len(lines)-few, "more "+noun))
}

func (v sessionView) boardProblems() (lines []string) {
	for _, problem := range v.Problems {
		lines = append(lines, v.problemLine(problem, plainText))
	}
	if v.PolicyChange != nil {
		lines = append(lines, policyLine(v.Guidance, plainText))
	}
	return lines
}

// boardFailures lists failed and unknown checks. It omits merely STALE checks, which every finished session has in time.
func (v sessionView) boardFailures() (lines []string) {
	for _, check := range v.worstFirst() {
		if check.Counts && !check.Running && (check.Verdict == model.Failed || check.Verdict == model.Unknown || check.Receipt != nil && check.Receipt.ShowsFailure()) {
			lines = append(lines, fmt.Sprintf("%s %s %s: %s", check.Verdict, check.ID, commandOf(check.Argv, check.Cwd, plainText/3), finding(check, v.At, plainText/2)))
		}
	}
	return lines
}

func (v sessionView) boardQuestions() (lines []string) {
	asked := map[string]bool{}
	for _, q := range v.Questions {
		lines = append(lines, "Question: "+plain.Joined(" ", plain.Clip(q.Summary, plainText), plain.Labelled("Until: ", plain.Clip(q.Until, plainText/2))))
		for _, id := range q.ItemIDs {
			asked[id] = true
		}
	}
	for _, it := range v.Items {
		if it.Progress == model.Blocked && !asked[it.ID] {
			lines = append(lines, "Blocked: "+v.itemText(it, plainText/2))
		}
	}
	return lines
}

// boardRemarks lists the checks' remarks. Weakened tests come first, so that fewOf cannot cut them for other remarks.
func (v sessionView) boardRemarks() []string {
	var weakened, others []string
	for _, check := range v.Checks {
		for _, remark := range check.Remarks {
			line := remarkText(remark) + " (" + check.ID + ")"
			if remark.Code == model.TestsWeakened {
				weakened = append(weakened, line)
			} else if check.Counts {
				others = append(others, line)
			}
		}
	}
	return append(weakened, others...)
}

func (v sessionView) boardOverrides() (lines []string) {
	for _, it := range v.Items {
		if it.Unverified != "" {
			lines = append(lines, fmt.Sprintf("Override: %s was marked done unverified: %s", it.ID, plain.Clip(it.Unverified, plainText)))
		}
		for _, d := range it.DroppedChecks {
			lines = append(lines, fmt.Sprintf("Override: %s lost %s %s while %s", it.ID, d.ID, commandOf(d.Argv, d.Cwd, plainText/3), d.Verdict))
		}
	}
	return lines
}

func (v sessionView) boardLiveWork() (lines []string) {
	for _, check := range v.Checks {
		if check.Running {
			lines = append(lines, fmt.Sprintf("RUNNING %s %s, for %s", check.ID, commandOf(check.Argv, check.Cwd, plainText/3), plain.Span(v.At.Sub(check.StartedAt))))
		}
	}
	for _, e := range v.Effects {
		if e.Running {
			lines = append(lines, fmt.Sprintf("RUNNING once %s, for %s", commandOf(e.Argv, "", plainText/3), plain.Span(v.At.Sub(e.StartedAt))))
		}
	}
	return lines
}

// Sessions is the board for a terminal: a line for each session, with its details below it.
func (b Board) Sessions() string {
	const goalBytes = 60
	var p plain.Page
	p.Line("%s", b.Headline)
	for _, problem := range b.Problems {
		p.Line("Problem: %s", problem)
	}
	if len(b.Rows) == 0 {
		return p.String()
	}
	cells := [][]string{{"  WORKTREE", "BRANCH", "SESSION", "DONE", "VERDICT", "NEEDS", "ACTIVE", "GOAL"}}
	for _, row := range b.Rows {
		mark := "  "
		if row.Current {
			mark = "* "
		}
		cells = append(cells, []string{mark + row.Worktree, row.Branch, row.SessionID, row.Progress, row.Verdict, cmp.Or(row.Needs, "-"), row.Active, cmp.Or(plain.Cut(row.Goal, goalBytes), "-")})
	}
	lines := strings.Split(table(cells), "\n")
	p.Line("\n%s", lines[0])
	for i, row := range b.Rows {
		p.Line("%s", lines[i+1])
		for _, detail := range row.Details {
			p.Line("      %s", detail)
		}
	}
	return p.String()
}
