package install

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"example.com/devstate.git/cmd/internal/capture"
)

// Codex's hooks cannot reach its shell, but its config can set variables there, and bash takes functions
// from variables. Ours stand between two comments, so that every other byte can stay.

const (
	codexConfig = ".codex/config.toml"
	blockStart  = "# devstate: the functions that record checks. devstate uninstall takes them out."
	blockEnd    = "# devstate: end"
	// These follow blockEnd, so that the file can be given back as it was.
	madeFile    = ", of a file that was not there"
	madeLineEnd = ", after a last line that had no end"
)

// A tomlFile is Codex's config.
type tomlFile struct {
	text   string
	exists bool
}

func (f tomlFile) Exists() bool           { return f.exists }
func (f tomlFile) Text() string           { return f.text }
func (f tomlFile) Bytes() ([]byte, error) { return []byte(f.text), nil }

func (f tomlFile) withoutFunctions() tomlFile {
	block := regexp.MustCompile(`(?s)` + regexp.QuoteMeta(blockStart) + `(.*?)` + regexp.QuoteMeta(blockEnd) + `([^\r\n]*)(?:\r?\n)?`)
	at := block.FindStringSubmatchIndex(f.text)
	if at == nil {
		return f
	}
	before, inside, remark, after := f.text[:at[0]], f.text[at[2]:at[3]], f.text[at[4]:at[5]], f.text[at[1]:]
	// Whatever has been put between the comments or right below them since is the user's, and keeps its table.
	isOurs := func(line string) bool {
		return strings.TrimSpace(line) == "" || strings.Contains(line, "devstate_capture")
	}
	kept := strings.Join(slices.DeleteFunc(slices.Collect(strings.Lines(inside)), isOurs), "")
	if strings.TrimSpace(kept) == variablesTable && !beginsWithKey(after) {
		kept = ""
	}
	if remark == madeLineEnd && kept+after == "" {
		before = strings.TrimSuffix(strings.TrimSuffix(before, "\n"), "\r")
	}
	text := before + kept + after
	return tomlFile{text: text, exists: text != "" || remark != madeFile}
}

const variablesTable = "[shell_environment_policy.set]"

func beginsWithKey(text string) bool {
	return regexp.MustCompile(`^(?:\s*#.*\n)*\s*[^\s#\[]`).MatchString(text)
}

// withFunctions tries each place where TOML could take them, and keeps the first that Codex would read.
func (f tomlFile) withFunctions(exports []capture.Export) (tomlFile, error) {
	if _, err := f.variables(); err != nil {
		return f, err
	}
	lineEnd := "\n"
	if strings.Contains(f.text, "\r\n") {
		lineEnd = "\r\n"
	}
	block := func(header, keyPrefix, remark string) string {
		text := blockStart + "\n" + header
		for _, export := range exports {
			text += fmt.Sprintf("%s%q = %q\n", keyPrefix, export.Variable, export.Value)
		}
		return strings.ReplaceAll(text+blockEnd+remark+"\n", "\n", lineEnd)
	}
	var candidates []string
	for _, table := range []struct{ name, keyPrefix string }{{`\s*\.\s*set`, ""}, {"", "set."}} {
		header := regexp.MustCompile(`(?m)^\x{FEFF}?[ \t]*\[\s*shell_environment_policy` + table.name + `\s*\].*\n`)
		if at := header.FindStringIndex(f.text); at != nil {
			candidates = append(candidates, f.text[:at[1]]+block("", table.keyPrefix, "")+f.text[at[1]:])
		}
	}
	switch {
	case !f.exists:
		candidates = append(candidates, block(variablesTable+"\n", "", madeFile))
	case f.text != "" && !strings.HasSuffix(f.text, "\n"):
		candidates = append(candidates, f.text+lineEnd+block(variablesTable+"\n", "", madeLineEnd))
	default:
		candidates = append(candidates, f.text+block(variablesTable+"\n", "", ""))
	}
	for _, text := range candidates {
		edited := tomlFile{text: text, exists: true}
		if variables, err := edited.variables(); err == nil && variables[exports[0].Variable] == exports[0].Value {
			return edited, nil
		}
	}
	return f, errors.New("its variables for the shell cannot be added to; write them as a table of their own, under " + variablesTable)
}

func (f tomlFile) variables() (map[string]string, error) {
	var config struct {
		Policy struct{ Set map[string]string } `toml:"shell_environment_policy"`
	}
	err := toml.Unmarshal([]byte(strings.TrimPrefix(f.text, "\uFEFF")), &config)
	return config.Policy.Set, err
}
