package install

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"example.com/devstate.git/cmd/internal/install/jsonedit"
)

// What we put into Codex's config stands between two comments, so that every other byte can stay.
const (
	codexConfig = ".codex/config.toml"
	blockEnd    = "# devstate: end"
	// These follow blockEnd, so that the file can be given back as it was.
	madeFile    = ", of a file that was not there"
	madeLineEnd = ", after a last line that had no end"
)

func isTOML(path string) bool { return filepath.Ext(path) == ".toml" }

func parseTOML(text string, into any) error {
	return toml.Unmarshal([]byte(strings.TrimPrefix(text, "\uFEFF")), into)
}

// readTOMLAsJSON lets hooks and switches be looked for in one way. Such a document is never written.
func readTOMLAsJSON(path string) (*jsonedit.Document, error) {
	data, err := readSettingsFile(path)
	var values any
	if err == nil {
		err = parseTOML(string(data), &values)
	}
	if err == nil && values != nil {
		data, err = json.Marshal(values)
	}
	if err != nil || values == nil {
		return new(jsonedit.Document), err
	}
	return jsonedit.Parse(data)
}

// A tomlFile is Codex's config.
type tomlFile struct {
	text string
	// origin is the remark that says how the file was before our first block, if it was unusual.
	origin string
}

func (f tomlFile) Exists() bool           { return f.text != "" || f.origin != madeFile }
func (f tomlFile) Bytes() ([]byte, error) { return []byte(f.Text()), nil }

// Text takes back the line end that our first block needed, once none is left.
func (f tomlFile) Text() string {
	if f.origin == madeLineEnd && !strings.Contains(f.text, blockEnd) {
		return strings.TrimSuffix(strings.TrimSuffix(f.text, "\n"), "\r")
	}
	return f.text
}

// codexSettings are the parts of the config that we add to.
type codexSettings struct {
	Policy  struct{ Set map[string]string } `toml:"shell_environment_policy"`
	Servers map[string]serverEntry          `toml:"mcp_servers"`
}

func (f tomlFile) parse() (codexSettings, error) {
	var config codexSettings
	err := parseTOML(f.text, &config)
	return config, err
}

// block returns some lines between our comments, with the file's own line ends.
func (f tomlFile) block(start, lines string) string {
	text := start + "\n" + lines + blockEnd + f.origin + "\n"
	if strings.Contains(f.text, "\r\n") {
		return strings.ReplaceAll(text, "\n", "\r\n")
	}
	return text
}

func (f tomlFile) withBlockAtEnd(start, lines string) tomlFile {
	if f.text != "" && !strings.HasSuffix(f.text, "\n") {
		f.origin = madeLineEnd
		start = "\n" + start
	}
	f.text += f.block(start, lines)
	return f
}

// cutBlock returns the text around a block's comments, and between them.
func (f tomlFile) cutBlock(start string) (before, inside, after string, found bool) {
	block := regexp.MustCompile(`(?s)` + regexp.QuoteMeta(start) + `(.*?)` + regexp.QuoteMeta(blockEnd) + `[^\r\n]*(?:\r?\n)?`)
	at := block.FindStringSubmatchIndex(f.text)
	if at == nil {
		return "", "", "", false
	}
	return f.text[:at[0]], f.text[at[2]:at[3]], f.text[at[1]:], true
}

// editCodexConfig makes one more edit of that file, within the change that has the earlier ones.
func (u setup) editCodexConfig(changes []Change, edit func(tomlFile) (tomlFile, error)) (_ []Change, err error) {
	position := slices.IndexFunc(changes, func(c Change) bool { return c.name == codexConfig })
	if position < 0 {
		change, err := readCodexConfig(u.where.project)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", codexConfig, err)
		}
		position = len(changes)
		changes = append(changes, change)
	}
	changes[position].after, err = edit(changes[position].after.(tomlFile))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", codexConfig, err)
	}
	return changes, nil
}

func readCodexConfig(project string) (Change, error) {
	path := filepath.Join(project, codexConfig)
	data, err := readSettingsFile(path)
	file := tomlFile{text: string(data)}
	switch {
	case errors.Is(err, fs.ErrNotExist), strings.Contains(file.text, blockEnd+madeFile):
		file.origin = madeFile
	case err != nil:
		return Change{}, err
	case strings.Contains(file.text, blockEnd+madeLineEnd) && strings.HasSuffix(strings.TrimSpace(file.text), madeLineEnd):
		file.origin = madeLineEnd
	}
	return Change{Subject: ConfigSubject, name: codexConfig, path: path, before: file.text, after: file}, nil
}
