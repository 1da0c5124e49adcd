package place

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// RefuseLinks returns an error if a session's write could block, or follow a link out of DEV_STATE. Hooks, shell
// functions and the MCP server call it, because they may run outside the agent's sandbox.
func RefuseLinks(p Place) error { return RefuseLinksHere(Pin(p)) }

// RefuseLinksHere is RefuseLinks for the place's own site, whether or not the session lies there.
func RefuseLinksHere(p Place) error {
	if p.Site() == AtHome {
		return nil // neither a clone nor a sandboxed command can put a link there
	}
	store := p.StoreDir()
	for _, path := range []string{store, filepath.Dir(p.Dir())} {
		if info, err := os.Lstat(path); err == nil && !info.IsDir() {
			return notPlain(path)
		}
	}
	for _, top := range []string{p.Dir(), filepath.Join(store, CacheName), filepath.Join(store, ChatsName)} {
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
	return fmt.Errorf("%s is a link or a special file, through which hooks, shell functions and MCP tools do not write", path)
}
