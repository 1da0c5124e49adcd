package place

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"example.com/devstate.git/lock"
	"example.com/devstate.git/state/model"
)

// This file has the three files that say whether a project is recorded automatically. The first two list hosts.
//
//   - "global", in the user's state folder, opts every project in.
//   - "auto" opts one project in. It is in the project's home, and also in its DEV_STATE, where it is called the mark.
//     The mark begins with a hash of the project's path and its own inode and mtime, so a copy in a clone is void.
//   - "off", in the project's home, overrules the other two.
const (
	globalName = "global"
	autoName   = "auto"
	offName    = "off"
)

// OffVariable switches hooks and capture off for the programs that inherit it.
const OffVariable = "DEVSTATE_OFF"

// GlobalHosts returns the hosts that install --global has set up.
func GlobalHosts() []string { return strings.Fields(readText(InUserDir(globalName))) }

// SetGlobalHosts replaces that list.
func SetGlobalHosts(hosts []string) error { return setWords(InUserDir(globalName), hosts) }

func setWords(path string, words []string) error {
	if len(words) == 0 {
		return lock.OS().Remove(path)
	}
	return writeText(path, strings.Join(words, " "))
}

// IsOff reports whether devstate is switched off for this project, or in this process.
func (p Project) IsOff() bool {
	variable := os.Getenv(OffVariable)
	return variable != "" && variable != "0" || Exists(p.HomeFile(offName)) || Exists(p.mainWorktree().HomeFile(offName))
}

// SwitchOff switches devstate off for a project and its worktrees, or on again.
func (p Project) SwitchOff(isOff bool) error {
	main := p.mainWorktree()
	if !isOff {
		return lock.OS().Remove(main.HomeFile(offName))
	}
	return errors.Join(main.Register(), writeText(main.HomeFile(offName), ""))
}

// IsOptedIn reports whether hooks and capture may record in the project without being asked.
func (p Project) IsOptedIn() bool {
	return !p.IsGone && (len(GlobalHosts()) > 0 || len(p.OwnHosts()) > 0 || len(p.mainWorktree().OwnHosts()) > 0) && !p.IsOff()
}

// OwnHosts returns the hosts for which this very folder has opted in.
func (p Project) OwnHosts() []string {
	if hosts := strings.Fields(readText(p.HomeFile(autoName))); len(hosts) > 0 {
		return hosts
	}
	info, err := os.Lstat(p.markPath())
	if err != nil || !IsRealFolder(p.StoreDir()) {
		return nil
	}
	hosts, isBound := strings.CutPrefix(readText(p.markPath()), p.bindingOf(info))
	if !isBound {
		return nil
	}
	return strings.Fields(hosts)
}

// KeepOptIn copies the mark's hosts into the project's home, so that git clean and a rename do not opt the project out.
func (p Project) KeepOptIn() error {
	if Exists(p.HomeFile(autoName)) || !Exists(p.markPath()) {
		return nil
	}
	return setWords(p.HomeFile(autoName), p.OwnHosts())
}

// OptIn opts this folder in for these hosts. Without any, it opts out. Under a global install, whose sessions
// lie outside the work tree, it makes no mark.
func (p Project) OptIn(hosts []string) error {
	if len(hosts) == 0 {
		err := setWords(p.HomeFile(autoName), nil)
		if IsRealFolder(p.StoreDir()) {
			err = errors.Join(err, lock.OS().Remove(p.markPath()))
		}
		return err
	}
	homeErr := errors.Join(p.Register(), setWords(p.HomeFile(autoName), hosts))
	if len(GlobalHosts()) > 0 && homeErr == nil {
		return nil
	}
	return p.writeMark(hosts) // which is enough by itself, in a sandbox
}

func (p Project) markPath() string { return filepath.Join(p.StoreDir(), autoName) }

func (p Project) bindingOf(mark os.FileInfo) string {
	return model.Hash(fmt.Appendf(nil, "%s\x00%d\x00%d", p.Root, inodeOf(mark), mark.ModTime().Unix()))
}

func (p Project) writeMark(hosts []string) error {
	if Exists(p.StoreDir()) && !IsRealFolder(p.StoreDir()) {
		return errors.New("DEV_STATE is a link or a file, and automatic recording writes through no link")
	}
	if err := p.MakeStore(); err != nil {
		return err
	}
	path := p.markPath()
	if err := lock.OS().Swap(path, nil); err != nil {
		return err
	}
	mtime := time.Now().Add(-time.Hour) // a checkout gives a file the present time
	if err := os.Chtimes(path, mtime, mtime); err != nil {
		return err
	}
	info, err := os.Lstat(path)
	if err != nil {
		return err
	}
	if err := lock.OS().WriteAt(path, 0, []byte(p.bindingOf(info)+" "+strings.Join(hosts, " ")+"\n")); err != nil {
		return err
	}
	return os.Chtimes(path, mtime, mtime)
}
