package state_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"example.com/devstate.git/state"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/internal/place"
	"example.com/devstate.git/state/judge"
	"example.com/devstate.git/state/model"
	"example.com/devstate.git/state/plan"
	"example.com/devstate.git/state/run"
	"example.com/devstate.git/state/upkeep"
)

// A crashCase is one writing command, on a filled session unless prepare says otherwise.
type crashCase struct {
	name    string
	prepare func(f fixture)
	run     func(f fixture, s *state.Session) error
}

func crashCases() []crashCase {
	damage := func(name string) func(fixture) {
		return func(f fixture) { f.must(os.WriteFile(f.fill("local").Store.Path(name), []byte("{"), 0o600)) }
	}
	recoverSession := func(f fixture, s *state.Session) error { return errOf(upkeep.Recover(f.Context(), s, "")) }
	onLoan := func(f fixture) {
		f.fillAtHome()
		f.must(f.verify(f.sandboxed(f.open("local"))))
		if f.open("local").Store.Place.Site() != place.OnLoan {
			f.Fatal("the session has not moved")
		}
	}
	return []crashCase{
		{"init", func(fixture) {}, func(f fixture, s *state.Session) error {
			return errOf(plan.Init(f.Context(), s, plan.Settings{Goal: new("g")}))
		}},
		{"add", nil, func(f fixture, s *state.Session) error {
			return errOf(plan.Add(f.Context(), s, plan.AddRequest{ID: "c", Summary: "third"}))
		}},
		{"start", nil, func(f fixture, s *state.Session) error {
			return errOf(plan.Start(f.Context(), s, "a", "", new("next")))
		}},
		{"done", nil, func(f fixture, s *state.Session) error { return doneErr(f.Context(), s, "a", nil) }},
		{"block", nil, func(f fixture, s *state.Session) error { return errOf(plan.Block(f.Context(), s, "b", "why", "")) }},
		{"note", nil, func(f fixture, s *state.Session) error {
			_, err := plan.Note(f.Context(), s, plan.NoteRequest{Kind: model.Plain, Text: "new"})
			return err
		}},
		{"update", nil, func(f fixture, s *state.Session) error {
			spec := `{"spec_version":"1.0","set":{"phase":"p"},"upsert_items":[{"item_id":"b","progress":"DONE"}]}`
			return errOf(plan.Update(f.Context(), s, plan.Settings{Spec: strings.NewReader(spec)}))
		}},
		{"drop", nil, func(f fixture, s *state.Session) error { return errOf(plan.DropCheck(f.Context(), s, "c1", "")) }},
		{"observe", nil, func(f fixture, s *state.Session) error {
			return errOf(plan.Observe(f.Context(), s, plan.ObserveRequest{ItemID: "b", Paths: []string{"main.txt"}}))
		}},
		{"verify", func(f fixture) {
			f.fill("local")
			f.must(os.WriteFile(filepath.Join(f.outside, "fail"), nil, 0o600))
		}, func(f fixture, s *state.Session) error { return f.verify(s) }},
		{"once", nil, func(f fixture, s *state.Session) error {
			return errOf(run.Once(f.Context(), s, run.OnceRequest{Key: "k", Argv: f.argv()}))
		}},
		{"reconcile", func(f fixture) {
			f.fill("local")
			f.must(os.WriteFile(filepath.Join(f.project, "main.txt"), []byte("two\n"), 0o600))
		}, func(f fixture, s *state.Session) error {
			found, err := judge.Status(f.Context(), s, false)
			f.must(err)
			return errOf(upkeep.Reconcile(f.Context(), s, found))
		}},
		{"adopt", func(f fixture) { f.fill("other") }, func(f fixture, s *state.Session) error { return errOf(upkeep.Adopt(f.Context(), s, "other")) }},
		{"upgrade by note", fixture.placeFormat1, func(f fixture, s *state.Session) error {
			_, err := plan.Note(f.Context(), s, plan.NoteRequest{Kind: model.Plain, Text: "new"})
			return err
		}},
		{"upgrade by once", fixture.placeFormat1, func(f fixture, s *state.Session) error {
			return errOf(run.Once(f.Context(), s, run.OnceRequest{Key: "new", Argv: f.argv()}))
		}},
		{"recover state of format 1", func(f fixture) {
			f.placeFormat1()
			f.must(os.WriteFile(f.open("local").Store.Path(place.CurrentName), []byte("{"), 0o600))
		}, recoverSession},
		{"recover state", damage(place.CurrentName), recoverSession},
		{"recover receipt", damage("receipts/r3.json"), recoverSession},
		{"gc", nil, func(f fixture, s *state.Session) error {
			return errOf(upkeep.GC(f.Context(), s.Project(), s, upkeep.GCRequest{}))
		}},
		{"move into the work tree", fixture.fillAtHome, func(f fixture, s *state.Session) error {
			return errOf(plan.Start(f.Context(), f.sandboxed(s), "a", "", nil))
		}},
		{"copy home", onLoan, func(f fixture, s *state.Session) error { return errOf(s.Store.Return(f.Context(), time.Second, false)) }},
		{"move home", onLoan, func(f fixture, s *state.Session) error { return errOf(s.Store.Return(f.Context(), time.Second, true)) }},
		{"prune", nil, func(f fixture, s *state.Session) error {
			overBudget := filepath.Join(s.Store.Place.CacheDir(), "large")
			f.must(errors.Join(os.MkdirAll(filepath.Dir(overBudget), 0o700), os.WriteFile(overBudget, nil, 0o600), os.Truncate(overBudget, 60<<20)))
			f.must(os.RemoveAll(s.Store.Place.Project().HomeFile("size")))
			upkeep.KeepBudgets(f.Context(), s)
			return nil
		}},
		{"gc session", nil, func(f fixture, s *state.Session) error {
			return errOf(upkeep.GC(f.Context(), s.Project(), s, upkeep.GCRequest{Sessions: []string{"local"}}))
		}},
	}
}

func crashCaseOf(name string) crashCase {
	cases := crashCases()
	return cases[slices.IndexFunc(cases, func(c crashCase) bool { return c.name == name })]
}

// A crashTrial runs one case under one fault after another.
type crashTrial struct {
	fixture
	t      *testing.T
	c      crashCase
	before image
	// states are those that a run without a fault passes through, the old one first.
	states     []string
	ops        []string
	judged     map[string]bool
	violations []string
	faults     int
}

func newCrashTrial(t *testing.T, c crashCase) *crashTrial {
	trial := &crashTrial{fixture: newFixture(t), t: t, c: c, judged: map[string]bool{}}
	if c.prepare == nil {
		trial.fill("local")
	} else {
		c.prepare(trial.fixture)
	}
	trial.before = readImage(t, trial.project)
	trial.states = []string{trial.state()}
	record := func(string) { trial.states = append(trial.states, trial.state()) }
	disk, err := trial.attempt(func(d *simDisk) { d.onSwap = record })
	trial.must(err)
	record("")
	trial.states, trial.ops = slices.Compact(trial.states), disk.ops
	return trial
}

func (trial *crashTrial) attempt(arm func(*simDisk)) (*simDisk, error) {
	trial.before.restore(trial.t, trial.project)
	trial.must(os.RemoveAll(filepath.Join(trial.outside, "ran")))
	s, disk := trial.open("local"), newSimDisk(trial.project, trial.before)
	s.Store.Disk = disk
	arm(disk)
	return disk, trial.c.run(trial.fixture, s)
}

// state is all of the session that a user could notice, without its times.
func (trial *crashTrial) state() string {
	d, err := trial.open("local").Store.Load()
	if refusal, ok := errors.AsType[*fault.Error](err); ok {
		return refusal.Code
	}
	text := fmt.Sprint(d.Format, d.Generation, d.Goal, d.Focus, d.Counters, d.Questions)
	for _, note := range d.Notes {
		text += fmt.Sprint(note.ID, note.Kind, note.Text)
	}
	for _, it := range d.Items {
		text += fmt.Sprint(it.ID, it.Progress, it.CheckIDs, len(it.Files))
	}
	for _, r := range d.RunRefs() {
		text += fmt.Sprint(r.ReceiptID, r.Result, r.Distrusted)
	}
	return text
}

// judge puts an image in place and holds it to the invariants.
func (trial *crashTrial) judge(when string, files image, acknowledged, commandRan bool) {
	key := fmt.Sprint(files, acknowledged, commandRan)
	if trial.judged[key] {
		return
	}
	trial.judged[key] = true
	files.restore(trial.t, trial.project)
	if err := trial.holds(acknowledged, commandRan); err != nil {
		trial.violations = append(trial.violations, fmt.Sprintf("%s, %s: %v", trial.c.name, when, err))
	}
}

func (trial *crashTrial) holds(acknowledged, commandRan bool) error {
	ctx, s, found := trial.Context(), trial.open("local"), trial.state()
	switch position := slices.Index(trial.states, found); {
	case position < 0:
		return fmt.Errorf("neither the old state nor the new: %s", found)
	case acknowledged && position != len(trial.states)-1:
		return errors.New("an acknowledged write is gone")
	case commandRan && position == 0:
		return errors.New("the command ran, but no start is on record")
	}
	s.Store.Disk = newSimDisk(trial.project, readImage(trial.t, trial.project)) // only to spare the syncs
	if found == "STATE_ABSENT" {
		if _, err := plan.Init(ctx, s, plan.Settings{}); err != nil {
			return fmt.Errorf("init does not work: %w", err)
		}
	}
	if strings.HasPrefix(trial.c.name, "recover") { // it began damaged, so it may need a second go
		recovery, err := upkeep.Recover(ctx, s, "")
		if err != nil || strings.HasPrefix(trial.c.name, "recover state") && len(recovery.Lost) > 0 {
			return fmt.Errorf("a second recover gives %+v, %w", recovery, err)
		}
	}
	for _, moment := range []string{"at once", "after the next write"} {
		a, err := upkeep.Validate(ctx, s, true)
		if err != nil || len(a.Problems) > 0 {
			return fmt.Errorf("validate objects %s: %w %v", moment, err, a)
		}
		if trial.c.name == "verify" && commandRan && a.Checks[0].Verdict == model.Fresh {
			return errors.New("an older pass is FRESH again")
		}
		if _, err := plan.Note(ctx, s, plan.NoteRequest{Kind: model.Plain, Text: "afterwards"}); err != nil {
			return fmt.Errorf("the next write does not work: %w", err)
		}
	}
	return nil
}

// sweep fails each operation in each way; the last round has no fault but the power cut.
func (trial *crashTrial) sweep(weaken func(*simDisk), everyCut bool) {
	random := rand.New(rand.NewPCG(1, 2))
	for at := range len(trial.ops) + 1 {
		kinds := []faultKind{crash}
		if at < len(trial.ops) {
			kinds = append(kinds, refusedOp)
			if strings.HasPrefix(trial.ops[at], "write") || strings.HasPrefix(trial.ops[at], "swap") {
				kinds = append(kinds, shortWrite, tornCrash)
			}
		}
		for _, kind := range kinds {
			disk, err := trial.attempt(func(d *simDisk) {
				d.failAt, d.fault = at, kind
				weaken(d)
			})
			if at < len(trial.ops) && len(disk.ops) <= at {
				trial.Fatalf("%s: the fault at %s never fired", trial.c.name, trial.ops[at])
			}
			trial.faults++
			when := fmt.Sprintf("%s at %v", kind, disk.ops[:min(at+1, len(disk.ops))])
			acknowledged, ran := err == nil && !disk.crashed, place.Exists(filepath.Join(trial.outside, "ran"))
			if refusalCode(err) == fault.WriteFailed && !disk.crashed && len(trial.states) == 2 && !strings.HasPrefix(trial.c.name, "recover") &&
				trial.c.name != "gc session" && trial.state() != trial.states[0] {
				trial.violations = append(trial.violations, when+": a refused write changed the state")
			}
			trial.judge(when, readImage(trial.t, trial.project), acknowledged, ran)
			cuts := []image{disk.powerCut(loseAll), disk.powerCut(random.IntN)}
			if everyCut {
				cuts = disk.everyPowerCut()
			}
			for _, cut := range append(cuts, disk.flushed) {
				trial.judge(when+", then a power cut", cut, acknowledged, ran)
			}
		}
	}
}

func TestEveryCrashPoint(t *testing.T) {
	var ops, faults, images atomic.Int64
	t.Cleanup(func() {
		t.Logf("%d commands, %d crash points, %d faults, %d distinct disk images", len(crashCases()), ops.Load(), faults.Load(), images.Load())
	})
	for _, c := range crashCases() {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			trial := newCrashTrial(t, c)
			trial.sweep(func(*simDisk) {}, os.Getenv("DEVSTATE_LONG") != "")
			for _, violation := range trial.violations[:min(len(trial.violations), 3)] {
				t.Errorf("%.1500s", violation)
			}
			ops.Add(int64(len(trial.ops)))
			faults.Add(int64(trial.faults))
			images.Add(int64(len(trial.judged)))
		})
	}
}

func TestTheCrashTestNoticesAMissingSync(t *testing.T) {
	for _, missing := range []struct{ command, sync string }{
		{"note", place.HistoryName}, {"note", place.CurrentName}, {"note", string(filepath.Separator) + "local"},
		{"observe", "r4.json"}, {"observe", place.ReceiptsName}, {"init", place.SessionsName}, {"upgrade by note", place.HistoryName},
	} {
		t.Run(missing.command+" without a sync of "+missing.sync, func(t *testing.T) {
			t.Parallel()
			trial := newCrashTrial(t, crashCaseOf(missing.command))
			trial.sweep(func(d *simDisk) { d.forgottenSync = missing.sync }, false)
			if len(trial.violations) == 0 {
				t.Error("nothing was noticed")
			}
		})
	}
}

func TestTheCrashTestNoticesAMissingFlush(t *testing.T) {
	t.Parallel()
	trial := newCrashTrial(t, crashCaseOf("note"))
	trial.sweep(func(d *simDisk) { d.neverFlushes = true }, false)
	if len(trial.violations) == 0 {
		t.Error("nothing was noticed")
	}
}

func TestEachCommitFlushesTheDriveOnce(t *testing.T) {
	t.Parallel()
	for command, commits := range map[string]int{"init": 1, "note": 1, "verify": 2} {
		ops := newCrashTrial(t, crashCaseOf(command)).ops
		if flushes := strings.Count(strings.Join(ops, " "), "syncdir "); flushes != commits {
			t.Errorf("%s flushes %d times, want %d: %q", command, flushes, commits, ops)
		}
	}
}
