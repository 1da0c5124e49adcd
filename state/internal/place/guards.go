package place

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/devstate.git/lock"
)

// A Guard is a file in a store that keeps another tool, such as Git or a formatter, away from the store.
type Guard struct{ Path, Text string }

// The lines of a store's .gitignore. Release 1 wrote only the first two.
const (
	hideAllButConfig = "*\n!/" + ConfigName + "\n"
	showNotes        = "!/" + NotesName + "/\n!/" + NotesName + "/*" + NoteSuffix + "\n"
)

// RemoveEmptyStore removes the project's DEV_STATE if it holds nothing but guards as devstate writes them.
func (p Project) RemoveEmptyStore() {
	_ = os.Remove(filepath.Join(p.StoreDir(), SessionsName)) // fails unless it is empty
	guards := guardsOf(p.StoreDir())
	entries, _ := os.ReadDir(p.StoreDir())
	for _, entry := range entries {
		path := filepath.Join(p.StoreDir(), entry.Name())
		if !slices.Contains(guards, Guard{path, readText(path) + "\n"}) {
			return
		}
	}
	for _, guard := range guards {
		_ = os.Remove(guard.Path)
	}
	_ = os.Remove(p.StoreDir())
}

// MissingGuards returns the guards that a store lacks. A store that is not named DEV_STATE needs only Git's.
func MissingGuards(storeDir string) (missing []Guard) {
	for _, guard := range guardsOf(storeDir) {
		if info, err := os.Stat(guard.Path); err != nil || info.Size() == 0 {
			missing = append(missing, guard)
		}
	}
	return append(missing, olderGitGuard(storeDir)...)
}

// olderGitGuard returns a corrected .gitignore if the project has notes and its .gitignore hides them. Other lines stay.
func olderGitGuard(storeDir string) []Guard {
	if filepath.Base(storeDir) != StoreName || !IsFolder(filepath.Join(storeDir, NotesName)) {
		return nil
	}
	path := filepath.Join(storeDir, ".gitignore")
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return nil
	}
	text, err := os.ReadFile(path)
	if err != nil || strings.Contains(string(text), "/"+NotesName) {
		return nil
	}
	return []Guard{{path, strings.TrimSuffix(string(text), "\n") + "\n" + showNotes}}
}

// MakeStore creates the project's DEV_STATE with its guards, for a write that needs no session.
func (p Project) MakeStore() error {
	if err := lock.OS().Mkdir(p.StoreDir()); err != nil {
		return err
	}
	for _, guard := range MissingGuards(p.StoreDir()) {
		if err := lock.Replace(guard.Path, []byte(guard.Text), 0o600); err != nil {
			return err
		}
	}
	return lock.OS().SyncDir(p.Root)
}

func guardsOf(storeDir string) []Guard {
	guards := []Guard{{".gitignore", hideAllButConfig}}
	if filepath.Base(storeDir) == StoreName {
		guards[0].Text += showNotes
		// These tools read no nested .gitignore, and a formatter's edit would break a session's checksum.
		guards = append(guards,
			Guard{".prettierrc", `{"rangeEnd":0}` + "\n"},
			Guard{"biome.json", `{"root":false,"files":{"includes":["!**"]}}` + "\n"},
			Guard{".oxfmtrc.json", `{"ignorePatterns":["*"]}` + "\n"},
			Guard{".cspell.json", `{"ignorePaths":["**"]}` + "\n"},
		)
	}
	for i := range guards {
		guards[i].Path = filepath.Join(storeDir, guards[i].Path)
	}
	return guards
}
