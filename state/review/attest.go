package review

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/devstate.git/receipt"
	"example.com/devstate.git/receipt/git"
	"example.com/devstate.git/schemas"
	"example.com/devstate.git/state"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/internal/config"
	"example.com/devstate.git/state/internal/format"
	"example.com/devstate.git/state/internal/intoto"
	"example.com/devstate.git/state/internal/place"
	"example.com/devstate.git/state/internal/store"
	"example.com/devstate.git/state/judge"
	"example.com/devstate.git/state/model"
)

// Attest returns an in-toto Statement, as JSON, that the session's checks have passed on HEAD's tree. It refuses
// unless devstate check would pass and the tested files are as HEAD has them. It reads every byte.
func Attest(ctx context.Context, s *state.Session) (statement []byte, err error) {
	a, err := judge.ReadWhole(ctx, s, judge.Options{EveryByte: true})
	if err != nil {
		return nil, err
	}
	if gate := a.CheckGate(false); !gate.Open() {
		return nil, gate.Refusal("cannot attest, since check does not pass")
	}
	project := a.Loaded.Place.Project()
	commit, tree, err := headOf(ctx, project)
	if err != nil {
		return nil, err
	}
	checks := slices.DeleteFunc(slices.Clone(a.Checks), func(c judge.Check) bool { return !c.Counts || c.Verdict != model.Fresh })
	if err := refuseUncommitted(ctx, a, checks, commit); err != nil {
		return nil, err
	}
	home, _ := os.UserHomeDir()
	author := attester{Look: a.Judge.Look, root: project.Root, scrub: intoto.Machine{Project: project.Root, Home: home, Exists: place.Exists}.Scrubber()}
	work, err := author.work(s.Store, a.Loaded.Document, a)
	if err != nil {
		return nil, err
	}
	for _, c := range a.Judge.Work(ctx, a.Loaded.Document).Chats() {
		theirs, err := author.work(s.Project().Session(c.ID).Store, a.Judge.Index(ctx).Document(c.ID), a)
		if err != nil {
			return nil, err
		}
		work.Overrides = append(work.Overrides, theirs.Overrides...)
	}
	written := intoto.New(tree, work)
	for _, check := range checks {
		attested := author.check(check)
		isWarned := check.HasRemark(model.TestsWeakened, model.ToolchainChanged, model.Flaky, model.OnlyNarrowed) || attested.DoubtsSetAside != nil
		written.Add(check.ID+" "+model.Command{Argv: attested.Argv}.Text(), attested, isWarned)
	}
	return schemas.JSON(written, "  "), nil
}

func headOf(ctx context.Context, project place.Project) (commit, tree string, err error) {
	commit, err = git.Resolve(ctx, project.Root, "HEAD^{commit}")
	if err == nil {
		tree, err = git.Resolve(ctx, project.Root, commit+"^{tree}")
	}
	if errors.Is(err, git.ErrNoCommit) {
		err = errors.New("the repository has none yet")
	}
	if err != nil {
		return "", "", fault.New(fault.Unmet, fault.NotCommitted, "an attestation is about a commit, but %v", err)
	}
	return commit, tree, nil
}

// refuseUncommitted returns an error unless the checks ran on the files and the config of a commit.
func refuseUncommitted(ctx context.Context, a *judge.Reading, checks []judge.Check, commit string) error {
	refuse := func(format string, args ...any) error {
		return fault.New(fault.Unmet, fault.NotCommitted, "cannot attest: "+format, args...)
	}
	for _, check := range checks {
		if check.Terms.OuterRoot != "" {
			return refuse("%s ran outside the project, on files that no commit of it has", check.ID)
		}
	}
	committed, err := config.At(ctx, a.Loaded.Place.Project(), commit)
	if err != nil {
		return err
	}
	if changes := a.Judge.Config.ChangesFrom(committed); changes != "" {
		return refuse("%s differs from HEAD's (%s); commit it, or restore it", config.Name, changes)
	}
	paths, err := testedUncommitted(ctx, a.Judge.Look, checks, commit)
	if err != nil {
		return refuse("the files cannot be compared with HEAD: %v", err)
	}
	if len(paths) > 0 {
		return refuse("the tested files are not HEAD's. Untracked, edited or missing: %s. Commit them, which keeps the evidence FRESH; "+
			"git status does not show those that are marked assume-unchanged or skip-worktree", model.NameSome(paths, len(paths)))
	}
	return nil
}

// An attester turns a session into a statement. It leaves out output and prompts, and scrubs local paths.
type attester struct {
	state.Look
	root  string
	scrub func(string) string
}

func (w attester) scrubAll(texts []string) (scrubbed []string) {
	for _, text := range texts {
		scrubbed = append(scrubbed, w.scrub(text))
	}
	return scrubbed
}

func (w attester) check(c judge.Check) intoto.Check {
	r := c.Receipt
	ignored, prose := w.stillHiding(r)
	attested := intoto.Check{
		Argv: c.Argv, Cwd: c.Cwd, Required: c.Required, Terms: c.Terms, FinishedAt: r.FinishedAt,
		ProjectIgnore: ignored, Prose: prose, Environment: w.scrubAll(r.Environment),
		Remarks: []model.Remark{},
	}
	if !c.Required { // a required check is in the committed config anyway, and has to match it there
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
		remark.Tests = w.scrubAll(remark.Tests)
		remark.Files = w.scrubAll(remark.Files)
		attested.Remarks = append(attested.Remarks, remark)
	}
	return attested
}

// stillHiding returns the config's globs that hid files from a run and still do, sorted by whether they now are ignore or prose.
func (w attester) stillHiding(r *receipt.Receipt) (ignored, prose []string) {
	for _, glob := range slices.Concat(r.ProjectIgnore, r.Prose) {
		switch {
		case slices.Contains(r.ProjectIgnore, glob) && slices.Contains(w.Config.Ignore, glob):
			ignored = append(ignored, glob)
		case slices.Contains(w.Hiding(r), glob):
			prose = append(prose, glob)
		}
	}
	for _, glob := range receipt.AgentFiles() {
		if r.SkipsAgentFiles && place.Exists(filepath.Join(w.root, strings.TrimSuffix(glob, "/**"))) {
			prose = append(prose, glob)
		}
	}
	return ignored, prose
}

// work describes the work, with the overrides of the session whose state is d.
func (w attester) work(s store.Store, d *model.Document, a *judge.Reading) (intoto.Work, error) {
	work := intoto.Work{Project: git.Folder(a.Loaded.Place.Project().Root), Overrides: []intoto.Override{}, UnfinishedItems: len(a.Items) - a.Counts[model.Done]}
	add := func(kind, itemID, summary string) {
		work.Overrides = append(work.Overrides, intoto.Override{Kind: kind, ItemID: itemID, Summary: w.scrub(summary)})
	}
	for i, it := range d.Items {
		switch {
		case it.Unverified == "":
		case d == a.Loaded.Document:
			add(intoto.Unverified, it.ID, it.Unverified+unmetChecksOf(a.Items[i], a.Checks))
		default:
			add(intoto.Unverified, it.ID, it.Unverified)
		}
	}
	// Dropped checks are read from the history. The items do not know of a check that had no item, or whose item is gone.
	var readTo int64
	hasGaps := false
	err := s.ReadHistory(d, func(line format.Line) {
		readTo = line.End
		switch {
		case line.Record == nil, line.Operation == "recover" && strings.Contains(line.Summary, place.HistoryName):
			hasGaps = true
		case line.Operation == "drop" && line.CheckID != "":
			add(intoto.DroppedCheck, "", line.Summary)
		}
	})
	if hasGaps || readTo < d.HistoryBytes {
		add(intoto.DroppedCheck, "", "a check may have been dropped in a part of the history that is lost")
	}
	return work, err
}

// unmetChecksOf names the checks of an overridden item that are still not FRESH.
func unmetChecksOf(it judge.Item, checks []judge.Check) (text string) {
	for _, check := range checks {
		if check.Verdict != model.Fresh && slices.Contains(it.CheckIDs, check.ID) {
			text += fmt.Sprintf("; %s is %s", check.Ruling.Label(), check.Verdict)
		}
	}
	return text
}
