package command

import (
	"path/filepath"
	"slices"
	"strings"

	"example.com/devstate.git/receipt/internal/ecosystem"
	"example.com/devstate.git/receipt/internal/kit"
)

// This file recognises commands that exit with 0 without having done their work, or after an error.

// WhyIdle says why a command that has exited with 0 cannot have checked anything, or returns "".
// hasCounts means that the output has a test runner's summary.
func (l Line) WhyIdle(output string, hasCounts bool) string {
	if l.Kind == "" || hasCounts {
		return ""
	}
	switch target := l.idleTarget(output); {
	case target != "":
		return "make found " + target + " up to date; if a file has that name, mark the target .PHONY"
	case l.lacksOptionalScript(output):
		return "package.json has no script " + l.script
	case l.Kind == Test && filepath.Ext(l.Tool) == ".py" && onlyDefinesTests(string(kit.ReadText(l.Tool))):
		return filepath.Base(l.Tool) + " only defines tests; run it with pytest or unittest"
	}
	return ""
}

// idleTarget returns a check for which make ran no recipe. A build that is up to date has done its work before.
func (l Line) idleTarget(output string) string {
	if !l.runsOneOf("make") {
		return ""
	}
	isCheck := func(target string) bool { return readName(target).kind != "" && readName(target).kind != Build }
	notice := kit.Regexp("(?m)^" + makeSays + ": (?:" + makeQuotes + " is up to date|Nothing to be done for " + makeQuotes + ")")
	for _, match := range notice.FindAllStringSubmatch(output, -1) {
		if target := match[1] + match[2]; isCheck(target) {
			return target
		}
	}
	// Under -s, or in another language, make's notice is not there to read.
	ownLines := kit.Regexp(`(?m)^` + makeSays + `(\[\d+\])? ?: .*`)
	if strings.TrimSpace(ownLines.ReplaceAllString(output, "")) != "" {
		return ""
	}
	for _, one := range l.makeLines() {
		rules := readMakefile(one)
		for target := range strings.FieldsSeq(one.Tool) {
			if isCheck(target) && !hasOneOf("-B --always-make", one.argv) && rules.mayDoNothing(target) {
				return target
			}
		}
	}
	return ""
}

// These match how make names itself, and a name that it quotes. Apple's make opens a quote with a backtick.
const (
	makeSays   = `(?:g|gnu)?make`
	makeQuotes = "[`'](.+?)'"
)

func (l Line) lacksOptionalScript(output string) bool {
	if l.script == "" || !hasOneOf("--if-present", l.argv) {
		return false
	}
	if l.AllPackages || l.Packages != nil {
		return strings.TrimSpace(output) == "" && !hasOneOf("-s --silent", l.argv) // npm names each script that it runs
	}
	for _, folder := range kit.Upwards(l.Folder) {
		if manifest, parses := ecosystem.ReadPackageJSON(folder); parses {
			return manifest.Scripts[l.script] == ""
		}
	}
	return false
}

// onlyDefinesTests reports whether a Python file has tests, and nothing that calls them.
func onlyDefinesTests(source string) bool {
	definition := kit.Regexp(`(?m)^\s*(async )?def test\w*\(`)
	call := kit.Regexp(`__main__|\bmain\(|globals\(\)|TestRunner|\btest_\w*[(,\])]`)
	return definition.MatchString(source) && !call.MatchString(definition.ReplaceAllString(source, ""))
}

// IgnoredError returns the first line in which make says that it went on after an error, or "". It passes over an
// error of a command that only tidies up, such as -rm.
func IgnoredError(output string) string {
	if !strings.Contains(output, "(ignored)") {
		return ""
	}
	ignored := kit.Regexp(`^` + makeSays + `(\[\d+\])?: .*Error \d+ \(ignored\)`)
	previous := ""
	for line := range strings.Lines(output) {
		program, _, _ := strings.Cut(previous, " ")
		if ignored.MatchString(line) && !slices.Contains([]string{"rm", "rmdir", "mkdir", "kill", "pkill"}, strings.TrimSuffix(program, ":")) {
			return strings.TrimSpace(line)
		}
		previous = line
	}
	return ""
}

// UnsetVariable returns the first line in which bash has given up over a variable that is not set, or "".
// The bash of macOS then exits with 0 if the script has an EXIT trap.
func (l Line) UnsetVariable(output string) string {
	if l.IsBareTool() || !strings.Contains(output, ": unbound variable") {
		return ""
	}
	return firstMatch(`(?m)^(\S+: (line \d+: )?\S+: unbound variable)$`, output)
}
