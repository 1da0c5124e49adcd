package store

import (
	"context"
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"time"

	"example.com/devstate.git/receipt/git"
	"example.com/devstate.git/state/fault"
	"example.com/devstate.git/state/internal/format"
	"example.com/devstate.git/state/internal/place"
)

// This file moves a session between its home and the work tree, for a sandbox that can only read the home.
//
// Every writer of such a session first locks the session's token, which a sandbox can do too. So the session
// moves only between writes, and never forks. place.SiteOf says which of the two folders is the session.

// MakeToken makes the file that a sandboxed command needs to borrow a session, unless that is there.
func (s Store) MakeToken() error {
	path := s.Place.Project().TokenFile(s.Place.ID())
	if place.Exists(path) {
		return nil
	}
	if err := s.Place.Project().Register(); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	// The token appears whole or not at all, and a second process cannot replace it.
	draft := path + "." + rand.Text()
	defer func() { _ = os.Remove(draft) }()
	if err := s.Disk.Swap(draft, []byte(rand.Text())); err != nil {
		return err
	}
	if err := os.Link(draft, path); err != nil && !place.Exists(path) {
		return err
	}
	return s.Disk.SyncDir(filepath.Dir(path))
}

// holdSite keeps a session from moving until release is called, and returns the store at the session's site.
func (s Store) holdSite(ctx context.Context, mode lockMode) (there Store, release func(), err error) {
	there = s.pinned()
	if mode == mayCreate && !place.Exists(there.Place.Dir()) {
		there = s.atSite(s.Place.Site()) // the caller may have chosen
	}
	if there.Place.Site() == place.InTree {
		return there, func() {}, nil
	}
	if err := s.MakeToken(); err != nil {
		if mode == mayCreate && !place.Exists(there.Place.Dir()) {
			return s.atSite(place.InTree), func() {}, nil // no hook has run here, so nothing would move it back
		}
		return s, nil, fault.CannotWrite(err)
	}
	token, err := hold(ctx, s.Place.Project().TokenFile(s.Place.ID()))
	if err != nil {
		return s, nil, err
	}
	if now := s.pinned(); now.Place.Site() != place.InTree {
		there = now // it may have moved during the wait
	}
	if there.Place.Site() == place.AtHome && mode != asItLies {
		if _, refusal := place.TryWriting(s.Disk, there.Place.StoreDir()); refusal != nil {
			there, err = there.lend(ctx)
		}
	}
	if err != nil {
		token.release()
		return s, nil, fault.CannotWrite(err)
	}
	return there, token.release, nil
}

// lend copies a session from its home into the work tree. Writing the loan file is the commit point.
func (s Store) lend(ctx context.Context) (Store, error) {
	loan, project := s.atSite(place.OnLoan), s.Place.Project()
	switch {
	case place.Exists(loan.Path(place.CurrentName)) && !place.Exists(loan.Path(place.LoanName)):
		return s, errors.New("the user's state folder is read-only here, and the work tree has another session of this id")
	case git.IsStashed(ctx, project.Root, place.StoreName):
		return s, errors.New("the user's state folder is read-only here, and a DEV_STATE in the work tree would keep git stash pop from working")
	}
	return loan, inTurn(
		func() error { return place.RefuseLinksHere(loan.Place) },
		loan.removeFolder,
		loan.makeFolders,
		// A void loan file comes first, so that half a copy never passes for a session that was made in the work tree.
		func() error { return loan.replace(place.LoanName, []byte("void")) },
		func() error { return loan.guard(loan.Place.StoreDir()) },
		// The receipts are not synced. They stay at home too, where a reader finds any that a power cut has lost.
		func() error { return s.copyReceiptsTo(loan, false) },
		func() error { return s.copyStateTo(loan) },
		loan.signLoan,
	)
}

// inTurn takes some steps, and stops at the first that fails.
func inTurn(steps ...func() error) error {
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

func (s Store) signLoan() error {
	return s.replace(place.LoanName, []byte(s.Place.Project().LoanOf(s.Place.ID())))
}

// replace durably replaces a file in the session's folder.
func (s Store) replace(name string, data []byte) error {
	if err := s.Disk.Swap(s.Path(name), data); err != nil {
		return err
	}
	return s.Disk.SyncDir(s.Place.Dir())
}

// copyReceiptsTo copies the receipts and logs that the other folder lacks. Once named by a state, they never change.
func (s Store) copyReceiptsTo(other Store, isDurable bool) error {
	var files []format.File
	for _, path := range entriesOf(s.Path(place.ReceiptsName), everyName) {
		name := filepath.Base(path)
		files = append(files, format.File{Name: name, Read: func() ([]byte, error) { return os.ReadFile(path) }})
	}
	if isDurable {
		return other.writeReceiptFiles(other.notYetCommitted(files))
	}
	if err := s.Disk.Mkdir(other.Path(place.ReceiptsName)); err != nil {
		return err
	}
	for _, file := range files {
		data, err := file.Read()
		if err == nil {
			err = s.Disk.WriteAt(other.Path(place.ReceiptsName, file.Name), 0, data)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// notYetCommitted leaves out the files of the runs whose results this folder's history has. The other files must be
// written even if they exist here, since those copies are left from a write that was cut short.
func (s Store) notYetCommitted(files []format.File) (wanted []format.File) {
	committed := map[string]bool{}
	if state, err := s.loadHere(); err == nil {
		_ = s.ReadHistory(state.Document, func(line format.Line) {
			if line.Record != nil && line.ReceiptSHA256 != "" {
				committed[line.ReceiptID] = true
			}
		})
	}
	for _, file := range files {
		if !committed[format.ReceiptOfFile(file.Name)] {
			wanted = append(wanted, file)
		}
	}
	return wanted
}

// copyStateTo copies the history and the states, in the order of a commit.
func (s Store) copyStateTo(other Store) error {
	for _, name := range []string{place.HistoryName, place.PreviousName, place.CurrentName} {
		data, err := os.ReadFile(s.Path(name))
		if place.IsMissing(err) {
			continue
		}
		if err == nil {
			err = other.replace(name, data)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Return copies a session that is on loan back to its home, so that git clean cannot take what it has gained.
// If endsLoan is set and no run is live, it also removes the copy from the work tree. It reports whether
// the home has gained anything.
func (s Store) Return(ctx context.Context, wait time.Duration, endsLoan bool) (hasGained bool, err error) {
	loan, home := s.atSite(place.OnLoan), s.atSite(place.AtHome)
	if !place.Exists(loan.Path(place.LoanName)) || !place.Exists(s.Place.Project().TokenFile(s.Place.ID())) {
		return false, nil
	}
	ctx, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	token, err := hold(ctx, s.Place.Project().TokenFile(s.Place.ID()))
	if err != nil {
		return false, s.lockError(ctx, wait, err)
	}
	defer token.release()
	if err := place.RefuseLinksHere(loan.Place); err != nil {
		return false, fault.CannotWrite(err)
	}
	if s.pinned().Place.Site() == place.OnLoan {
		hasGained, err = loan.copyHome(home)
	}
	switch isLive := len(loan.liveRuns()) > 0; {
	case err != nil:
	case endsLoan && !isLive:
		err = loan.removeFolder()
		s.Place.Project().RemoveEmptyStore()
	case hasGained:
		err = loan.signLoan()
	}
	if err != nil {
		return false, fault.CannotWrite(err)
	}
	return hasGained, nil
}

// copyHome makes the home equal to the copy on loan. Replacing the state at home is the commit point: it voids the loan.
func (s Store) copyHome(home Store) (hasGained bool, err error) {
	state, err := s.loadHere()
	if fault.Has(err, fault.StateAbsent) {
		return false, nil
	}
	if err != nil {
		return false, err // a damaged copy stays, for recover
	}
	if old, err := home.loadHere(); err == nil && old.Revision == state.Revision {
		return false, nil
	}
	err = inTurn(home.makeFolders, func() error { return s.copyReceiptsTo(home, true) }, func() error { return s.copyStateTo(home) })
	if err != nil {
		return false, err
	}
	_ = s.Disk.WriteAt(home.Path(place.StatusName), 0, format.StatusFile(state.Document))
	return true, nil
}

// removeFolder removes the session's folder. It renames the folder first, so that a kill cannot leave half a session.
func (s Store) removeFolder() error {
	if !place.Exists(s.Place.Dir()) {
		return nil
	}
	doomed, err := s.condemnFolder()
	if err != nil {
		return err
	}
	return s.Disk.Remove(doomed)
}
