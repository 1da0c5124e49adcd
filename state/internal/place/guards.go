package place

import (
	"os"
	"path/filepath"
)

// A Guard is a file by which a store keeps another tool away from itself.
type Guard struct{ Path, Text string }

// MissingGuards returns those that a store lacks. One that is not a project's DEV_STATE needs only Git's.
func MissingGuards(storeDir string) (missing []Guard) {
	guards := []Guard{{".gitignore", "*\n!/" + ConfigName + "\n"}}
	if filepath.Base(storeDir) == StoreName {
		// These tools read no nested .gitignore, and a formatter's edit would break a session's checksum.
		guards = append(guards,
			Guard{".prettierrc", `{"rangeEnd":0}` + "\n"},
			Guard{"biome.json", `{"root":false,"files":{"includes":["!**"]}}` + "\n"},
			Guard{".oxfmtrc.json", `{"ignorePatterns":["*"]}` + "\n"},
			Guard{".cspell.json", `{"ignorePaths":["**"]}` + "\n"},
		)
	}
	for _, guard := range guards {
		guard.Path = filepath.Join(storeDir, guard.Path)
		if info, err := os.Stat(guard.Path); err != nil || info.Size() == 0 {
			missing = append(missing, guard)
		}
	}
	return missing
}
