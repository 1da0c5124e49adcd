package place

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// RefuseLinks is for hooks, capture and the MCP server, which may run outside the agent's sandbox. It objects if
// anything that a session writes could lead out of DEV_STATE, or block.
func RefuseLinks(p Place) error {
	store := p.StoreDir()
	for _, path := range []string{store, filepath.Dir(p.Dir())} {
		if info, err := os.Lstat(path); err == nil && !info.IsDir() {
			return notPlain(path)
		}
	}
	for _, top := range []string{p.Dir(), filepath.Join(store, CacheName), p.ChatsDir()} {
		err := filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() && !entry.Type().IsRegular() {
				return notPlain(path)
			}
			return nil // what cannot be read cannot be written through either
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func notPlain(path string) error {
	return fmt.Errorf("%s is a link or a special file, through which hooks, capture and MCP tools do not write", path)
}
