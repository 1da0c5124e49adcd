package install

import (
	"encoding/json"
	"errors"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"example.com/devstate.git/cmd/internal/install/jsonedit"
)

// What we put into a TOML file stands between two comments, so that every other byte can stay.
const (
	blockEnd = "# devstate: end"
	// One of these remarks may follow blockEnd, so that uninstall can restore the file.
	madeFile    = ", of a file that was not there"
	madeLineEnd = ", after a last line that had no end"
)

func isTOML(path string) bool { return filepath.Ext(path) == ".toml" }

func parseTOML(text string, into any) error {
	return toml.Unmarshal([]byte(strings.TrimPrefix(text, "\uFEFF")), into)
}

// readTOMLAsJSON converts a file, so that hooks and switches are found in one way. The document is never written.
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

// A tomlFile is a file of settings that we add blocks to.
type tomlFile struct {
	text   string
	origin string // madeFile, madeLineEnd or ""
}

func readTOML(path string) (*tomlFile, error) {
	data, err := readSettingsFile(path)
	f := &tomlFile{text: string(data)}
	switch {
	case errors.Is(err, fs.ErrNotExist), strings.Contains(f.text, blockEnd+madeFile):
		f.origin = madeFile
	case err != nil:
		return nil, err
	case strings.Contains(f.text, blockEnd+madeLineEnd) && strings.HasSuffix(strings.TrimSpace(f.text), madeLineEnd):
		f.origin = madeLineEnd
	}
	return f, nil
}

func (f *tomlFile) Exists() bool           { return f.text != "" || f.origin != madeFile }
func (f *tomlFile) Bytes() ([]byte, error) { return []byte(f.Text()), nil }

// Text returns the contents. Once no block of ours is left, it drops the line end that the first one needed.
func (f *tomlFile) Text() string {
	if f.origin == madeLineEnd && !strings.Contains(f.text, blockEnd) {
		return strings.TrimSuffix(strings.TrimSuffix(f.text, "\n"), "\r")
	}
	return f.text
}

// tomlSettings are the tables that we add to.
type tomlSettings struct {
	Servers map[string]serverEntry `toml:"mcp_servers"`
}

func (f *tomlFile) parse() (config tomlSettings, err error) {
	err = parseTOML(f.text, &config)
	return config, err
}

// block returns some lines between our comments, with the file's own line ends.
func (f *tomlFile) block(start, lines string) string {
	text := start + "\n" + lines + blockEnd + f.origin + "\n"
	if strings.Contains(f.text, "\r\n") {
		return strings.ReplaceAll(text, "\n", "\r\n")
	}
	return text
}

func (f *tomlFile) appendBlock(start, lines string) {
	if f.text != "" && !strings.HasSuffix(f.text, "\n") {
		f.origin = madeLineEnd
		start = "\n" + start
	}
	f.text += f.block(start, lines)
}

// cutBlock returns the text around a block's comments, and between them.
func (f *tomlFile) cutBlock(start string) (before, inside, after string, found bool) {
	block := regexp.MustCompile(`(?s)` + regexp.QuoteMeta(start) + `(.*?)` + regexp.QuoteMeta(blockEnd) + `[^\r\n]*(?:\r?\n)?`)
	at := block.FindStringSubmatchIndex(f.text)
	if at == nil {
		return "", "", "", false
	}
	return f.text[:at[0]], f.text[at[2]:at[3]], f.text[at[1]:], true
}

// removeLines removes some lines, unless the rest would not parse.
func (f *tomlFile) removeLines(isOurs func(line string) bool) {
	rest := tomlFile{text: strings.Join(slices.DeleteFunc(slices.Collect(strings.Lines(f.text)), isOurs), "")}
	if _, err := rest.parse(); err == nil {
		f.text = rest.text
	}
}
