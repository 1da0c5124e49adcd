package store

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"example.com/devstate.git/state/internal/place"
	"example.com/devstate.git/state/model"
)

// markPath returns the path of the mark, the file that opts a project in to capture. The mark's first word is a hash of
// what no clone or archive can reproduce: the project's path, and the mark's inode and mtime. The other words are hosts.
func markPath(project place.Project) string { return filepath.Join(project.StoreDir(), "auto") }

func bindingOf(project place.Project, mark os.FileInfo) string {
	return model.Hash(fmt.Appendf(nil, "%s\x00%d\x00%d", project.Root, inodeOf(mark), mark.ModTime().Unix()))
}

func isRealFolder(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir()
}

// MarkedHosts returns the hosts for which a project has opted in.
func MarkedHosts(project place.Project) []string {
	const maxBytes = 1 << 10
	info, err := os.Lstat(markPath(project))
	if err != nil || !info.Mode().IsRegular() || info.Size() > maxBytes || !isRealFolder(project.StoreDir()) {
		return nil
	}
	text, _ := os.ReadFile(markPath(project))
	hosts, isBound := strings.CutPrefix(string(text), bindingOf(project, info))
	if !isBound {
		return nil
	}
	return strings.Fields(hosts)
}

// Mark opts a project in for these hosts. With no hosts, it opts the project out and clears the chat facts.
func (s Store) Mark(hosts []string) error {
	project := s.Place.Project()
	path := markPath(project)
	if len(hosts) == 0 {
		if !isRealFolder(project.StoreDir()) {
			return nil
		}
		return errors.Join(s.Disk.Remove(path), s.ChatFacts().clear())
	}
	if err := s.Disk.Mkdir(project.StoreDir()); err != nil {
		return err
	}
	if !isRealFolder(project.StoreDir()) {
		return errors.New("DEV_STATE is a link or a file, and hooks and capture write through no link")
	}
	if err := s.guard(project.StoreDir()); err != nil {
		return err
	}
	if err := s.Disk.Swap(path, nil); err != nil {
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
	if err := s.Disk.WriteAt(path, 0, []byte(bindingOf(project, info)+" "+strings.Join(hosts, " ")+"\n")); err != nil {
		return err
	}
	return os.Chtimes(path, mtime, mtime)
}
