package ecosystem

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"example.com/devstate.git/receipt/internal/kit"
)

// pytestSettings are the settings that bear on which tests pytest finds.
type pytestSettings struct {
	// folder holds the settings' file. It is empty if there is none.
	folder                            string
	TestPaths, AddOpts, NoRecurseDirs words
	PythonFiles                       words `toml:"python_files"`
	// INIOptions is the older of the two tables that pyproject.toml may have.
	INIOptions *pytestSettings `toml:"ini_options"`
}

// words is a setting that is written as a list, or as one string with spaces. Quotes stay in a word, so
// that a part of a quoted path matches no file.
type words []string

func (w *words) UnmarshalText(text []byte) error {
	*w = strings.Fields(string(text))
	return nil
}

// findPytestSettings returns the settings that pytest would use for a path: the first file, from there
// upwards, that has a section for it.
func findPytestSettings(path string) (_ pytestSettings, parses bool) {
	for _, folder := range kit.Upwards(path) {
		for _, file := range []string{"pytest.toml", ".pytest.toml", "pytest.ini", ".pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg"} {
			if !kit.Exists(folder, file) {
				continue
			}
			found, parses := parsePytestSettings(file, kit.ReadText(folder, file))
			if !parses {
				return pytestSettings{}, false
			}
			// A file that is named for pytest needs no section.
			if found != nil || strings.Contains(file, "pytest") {
				found = cmp.Or(found, &pytestSettings{})
				found.folder = folder
				return *found, true
			}
		}
	}
	return pytestSettings{}, true
}

// parsePytestSettings returns nil if the file has no section for pytest.
func parsePytestSettings(file string, text []byte) (_ *pytestSettings, parses bool) {
	switch filepath.Ext(file) {
	case ".ini":
		return parseINI(string(text), "pytest")
	case ".cfg":
		return parseINI(string(text), "tool:pytest")
	}
	var document struct {
		Pytest *pytestSettings
		Tool   struct{ Pytest *pytestSettings }
	}
	err := toml.Unmarshal(text, &document)
	found := document.Pytest
	if file == "pyproject.toml" {
		found = document.Tool.Pytest
	}
	if found != nil && found.INIOptions != nil {
		found = found.INIOptions
	}
	return found, err == nil
}

// parseINI reads one section in pytest's dialect: a comment fills its line, and an indented line continues a value.
func parseINI(text, wanted string) (found *pytestSettings, parses bool) {
	var section, key string
	for line := range strings.Lines(text) {
		value := strings.TrimSpace(line)
		switch separator := strings.IndexAny(line, "=:"); {
		case value == "" || value[0] == '#' || value[0] == ';':
			continue
		case line[0] == '[' && strings.Contains(line, "]"):
			section, _, _ = strings.Cut(line[1:], "]")
			key = ""
		case (line[0] == ' ' || line[0] == '\t') && key != "":
		case separator > 0 && section != "":
			key = strings.TrimSpace(line[:separator])
			value = line[separator+1:]
		default:
			return nil, false
		}
		if section == wanted {
			found = cmp.Or(found, &pytestSettings{})
			found.add(key, strings.Fields(value))
		}
	}
	return found, true
}

func (s *pytestSettings) add(key string, values words) {
	settings := map[string]*words{"testpaths": &s.TestPaths, "addopts": &s.AddOpts, "norecursedirs": &s.NoRecurseDirs, "python_files": &s.PythonFiles}
	if setting, isKnown := settings[key]; isKnown {
		*setting = append(*setting, values...)
	}
}

// optionsOf returns the command's options with those that the settings and PYTEST_ADDOPTS add, unquoted.
func (s pytestSettings) optionsOf(c Command) []string {
	options := slices.Clone(s.AddOpts)
	for _, option := range c.Options {
		if added, isVariable := strings.CutPrefix(option, "PYTEST_ADDOPTS="); isVariable {
			options = append(options, strings.Fields(added)...)
		} else if strings.HasPrefix(option, "-") {
			options = append(options, option)
		}
	}
	for i, option := range options {
		options[i] = strings.Trim(option, `"'`)
	}
	return options
}

// collects reports whether path is a folder, or has the name of a file of tests.
func (s pytestSettings) collects(path string) bool {
	patterns := s.PythonFiles
	if patterns == nil {
		patterns = words{"test_*.py", "*_test.py"}
	}
	info, err := os.Stat(path)
	return err == nil && info.IsDir() || filepath.Ext(path) == ".py" && MatchesAny(patterns, path)
}
