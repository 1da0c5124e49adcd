package state

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/schemas"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/internal/config"
	"example.com/devstate.git/state/internal/format"
	"example.com/devstate.git/state/internal/intoto"
	"example.com/devstate.git/state/internal/place"
	"example.com/devstate.git/state/internal/repo"
	"example.com/devstate.git/state/internal/store"
	"example.com/devstate.git/state/model"
)

// Attest returns an in-toto Statement, as JSON, that the session's checks have passed on HEAD's tree. It is
// refused unless the gate of Check is open and the tested files are that commit's. It reads every byte.
func (s *Session) Attest(ctx context.Context) (statement []byte, err error) {
	a, loaded, err := s.assess(ctx, reading{everyByte: true})
	if err != nil {
		return nil, err
	}
	if gate := a.checkGate(false); !gate.Open() {
		return nil, gate.refuse("cannot attest, since check does not pass")
	}
	project := loaded.Place.Project()
	commit, tree, err := headOf(ctx, project)
	if err != nil {
		return nil, err
	}
	checks := slices.DeleteFunc(slices.Clone(a.Checks), func(c Check) bool { return !c.Counts || c.Verdict != Fresh })
	if err := a.judge.refuseUncommitted(ctx, checks, commit); err != nil {
		return nil, err
	}
	home, _ := os.UserHomeDir()
	author := attester{judge: a.judge, scrub: intoto.Machine{Project: project.Root, Home: home, Exists: place.Exists}.Scrubber()}
	work, err := author.work(a, loaded)
	if err != nil {
		return nil, err
	}
	written := intoto.New(tree, work)
	for _, check := range checks {
		attested := author.check(check)
		isWarned := check.hasRemark(TestsWeakened, ToolchainChanged, Flaky) || attested.DoubtsSetAside != nil
		written.Add(check.ID+" "+model.Command{Argv: attested.Argv}.Text(), attested, isWarned)
	}
	return schemas.JSON(written, "  "), nil
}

func headOf(ctx context.Context, project place.Project) (commit, tree string, err error) {
	commit, err = repo.Commit(ctx, project.Root, "HEAD")
	if err == nil {
		tree, err = repo.Tree(ctx, project.Root, commit)
	}
	if errors.Is(err, repo.ErrNoCommit) {
		err = errors.New("the repository has none yet")
	}
	if err != nil {
		return "", "", fault.New(fault.Unmet, fault.NotCommitted, "an attestation is about a commit, but %v", err)
	}
	return commit, tree, nil
}

func (j *judge) refuseUncommitted(ctx context.Context, checks []Check, commit string) error {
	refuse := func(format string, args ...any) error {
		return fault.New(fault.Unmet, fault.NotCommitted, "cannot attest: "+format, args...)
	}
	for _, check := range checks {
		if check.Terms.OuterRoot != "" {
			return refuse("%s ran outside the project, on files that no commit of it has", check.ID)
		}
	}
	committed, err := config.At(ctx, j.store.Place.Project(), commit)
	if err != nil {
		return err
	}
	if changes := j.config.ChangesFrom(committed); changes != "" {
		return refuse("%s differs from HEAD's (%s); commit it, or restore it", config.Name, changes)
	}
	paths, err := j.testedUncommitted(ctx, checks, commit)
	if err != nil {
		return refuse("the files cannot be compared with HEAD: %v", err)
	}
	if len(paths) > 0 {
		return refuse("the tested files are not HEAD's. Untracked, edited or missing: %s. Commit them, which keeps the evidence FRESH; "+
			"git status does not show those that are marked assume-unchanged or skip-worktree", model.NameSome(paths, len(paths)))
	}
	return nil
}

// An attester puts a session into a statement's form, without output, prompt or local path.
type attester struct {
	*judge
	scrub func(string) string
}

func (w attester) scrubAll(texts []string) (scrubbed []string) {
	for _, text := range texts {
		scrubbed = append(scrubbed, w.scrub(text))
	}
	return scrubbed
}

func (w attester) check(c Check) intoto.Check {
	r := c.Receipt
	ignored, prose := w.stillHiding(r)
	attested := intoto.Check{
		Argv: c.Argv, Cwd: c.Cwd, Required: c.Required, Terms: c.Terms, FinishedAt: r.FinishedAt,
		ProjectIgnore: ignored, Prose: prose, Environment: w.scrubAll(r.Environment),
		Remarks: []intoto.Remark{},
	}
	if !c.Required { // what the config says is in the commit anyway, and must match it
		attested.Argv = w.scrubAll(c.Argv)
		attested.Terms.JUnit = w.scrub(c.Terms.JUnit)
		attested.Terms.Artifacts = w.scrubAll(c.Terms.Artifacts)
	}
	if r.Tests != nil {
		attested.Tests = &receipt.Tests{Runner: r.Tests.Runner, Passed: r.Tests.Passed, Failed: r.Tests.Failed, Skipped: r.Tests.Skipped}
	}
	for _, doubt := range r.Doubts {
		attested.DoubtsSetAside = append(attested.DoubtsSetAside, doubt.Code)
	}
	for _, remark := range c.Remarks {
		attested.Remarks = append(attested.Remarks, intoto.Remark{
			Code: string(remark.Code), Seen: remark.Seen, Tests: w.scrubAll(remark.Tests), FailedIn: remark.FailedIn,
			Files: w.scrubAll(remark.Files), Program: remark.Program,
		})
	}
	return attested
}

// stillHiding returns the globs that kept files from a run and still do, each under the key that allows it now.
func (w attester) stillHiding(r *receipt.Receipt) (ignored, prose []string) {
	for _, glob := range slices.Concat(r.ProjectIgnore, r.Prose) {
		switch {
		case slices.Contains(r.ProjectIgnore, glob) && slices.Contains(w.config.Ignore, glob):
			ignored = append(ignored, glob)
		case slices.Contains(w.hiding(r), glob):
			prose = append(prose, glob)
		}
	}
	return ignored, prose
}

func (w attester) work(a *Assessment, loaded *store.State) (intoto.Work, error) {
	work := intoto.Work{Project: repo.Folder(loaded.Place.Project().Root), Overrides: []intoto.Override{}, UnfinishedItems: len(a.Items) - a.Counts[Done]}
	add := func(kind, itemID, summary string) {
		work.Overrides = append(work.Overrides, intoto.Override{Kind: kind, ItemID: itemID, Summary: w.scrub(summary)})
	}
	for _, it := range a.Items {
		if it.Unverified != "" {
			add(intoto.Unverified, it.ID, it.Unverified+a.unmetChecksOf(it))
		}
	}
	// The history has the drops that no item remembers: of a check that belonged to none, or whose item is gone.
	var readTo int64
	hasGaps := false
	err := w.store.ReadHistory(loaded.Document, func(line format.Line) {
		readTo = line.End
		switch {
		case line.Record == nil, line.Operation == "recover" && strings.Contains(line.Summary, place.HistoryName):
			hasGaps = true
		case line.Operation == "drop" && line.CheckID != "":
			add(intoto.DroppedCheck, "", line.Summary)
		}
	})
	if hasGaps || readTo < loaded.HistoryBytes {
		add(intoto.DroppedCheck, "", "a check may have been dropped in a part of the history that is lost")
	}
	return work, err
}

// unmetChecksOf names what an override still stands in for.
func (a *Assessment) unmetChecksOf(it Item) (text string) {
	for _, check := range a.Checks {
		if check.Verdict != Fresh && slices.Contains(it.CheckIDs, check.ID) {
			text += fmt.Sprintf("; %s is %s", check.standing.Label(), check.Verdict)
		}
	}
	return text
}
