//go:build unix

package e2e

// This file plays the examples of the README and the guides, in a copy of examples/slug.
// An example is a block marked "console". docs/guides/catch-false-claims.md tells readers how to read one.

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/devstate.git/selftest/internal/rig"
)

// A step is a line of an example, with the output that stands below it.
type step struct{ prompt, text, output string }

var (
	exampleBlock = regexp.MustCompile("(?s)```console\n(.*?)```")
	stepLine     = regexp.MustCompile(`^(\$|agent\$|you:|agent:|//) (.*)\n`)
	// varying matches what differs from run to run: durations, times and hashes.
	varying = regexp.MustCompile(`\b\d+(\.\d+)?(ms|s|m)\b|\(cached\)|\b\d{4}-\d\d-\d\d[ T][\d:]+Z|\b[0-9a-f]{7,64}\b|\bw[0-9a-f]{6}\b`)
)

func stepsOf(page string) (steps []step) {
	for _, block := range exampleBlock.FindAllStringSubmatch(page, -1) {
		for line := range strings.Lines(block[1]) {
			if match := stepLine.FindStringSubmatch(line); match != nil {
				steps = append(steps, step{prompt: match[1], text: match[2]})
			} else {
				steps[len(steps)-1].output += line
			}
		}
	}
	return steps
}

// shows reports whether an example's output is the real one. A line of three dots stands for any lines.
func shows(shown, actual string) bool {
	clean := func(text string) string {
		return strings.Join(strings.Fields(varying.ReplaceAllString(text, "#")), " ")
	}
	var parts []string
	for _, part := range regexp.MustCompile(`(?m)^\s*\.\.\.$`).Split(shown, -1) {
		parts = append(parts, regexp.QuoteMeta(clean(part)))
	}
	return regexp.MustCompile("^" + strings.Join(parts, ".*") + "$").MatchString(clean(actual))
}

// A reader follows a page. The agent in its examples runs under Claude Code.
type reader struct {
	*rig.Project
	chat int // 0 until the agent's first chat begins
}

func (r *reader) chatID() string { return fmt.Sprint("chat-", r.chat) }

// sends calls the hook, and returns what the agent and the person are told.
func (r *reader) sends(event, members string) string {
	if r.chat == 0 {
		r.beginsChat("startup")
	}
	message := fmt.Sprintf(`{"hook_event_name":%q,"session_id":%q,"cwd":%q,%s}`, event, r.chatID(), r.Dir, members)
	answer := r.With("CLAUDE_ENV_FILE="+r.Outside("env"), "CLAUDE_PID=1").Feed(message, "hook", "claude", "--global", "--no-gate").Exits(0)
	var reply struct {
		Reason, SystemMessage string
		HookSpecificOutput    struct{ AdditionalContext string }
	}
	if answer.Stdout != "" {
		r.Check(json.Unmarshal([]byte(answer.Stdout), &reply))
	}
	return reply.HookSpecificOutput.AdditionalContext + reply.Reason + "\n" + reply.SystemMessage + answer.Stderr
}

func (r *reader) beginsChat(source string) string {
	r.chat++
	return r.sends("SessionStart", fmt.Sprintf(`"source":%q`, source))
}

func (r *reader) agentRuns(line string) rig.Answer {
	call := fmt.Sprintf(`"tool_name":"Bash","tool_use_id":"call-%d","tool_input":{"command":%s}`, playedCalls.Add(1), jsonText(line))
	r.sends("PreToolUse", call)
	script := "exec 2>&1\n" + r.Read(r.Outside("env")) + "\n: && eval '" + strings.ReplaceAll(line, "'", `'"'"'`) + "' < /dev/null && pwd -P >| /dev/null"
	answer := r.With("CLAUDE_CODE_SESSION_ID="+r.chatID()).Command("bash", "-c", script).End()
	if answer.Code == 0 {
		r.sends("PostToolUse", fmt.Sprintf(`%s,"tool_response":{"stdout":%s}`, call, jsonText(answer.Stdout)))
	} else {
		r.sends("PostToolUseFailure", fmt.Sprintf(`%s,"error":%s`, call, jsonText(fmt.Sprintf("Exit code %d\n%s", answer.Code, answer.Stdout))))
	}
	return answer
}

// happens carries out what an example tells in words.
func (r *reader) happens(what string) (output string) {
	replace := func(file, pattern, text string) {
		r.Write(file, regexp.MustCompile(pattern).ReplaceAllString(r.Read(file), text))
	}
	switch strings.TrimPrefix(what, "the agent ") {
	case "edits slug.go", "you edit slug.go":
		replace("slug.go", "// Make", "// Edited.\n\n// Make")
	case "breaks slug.go", "you break slug.go":
		replace("slug.go", `" ", .*`, `" ", "_")`)
	case "fixes slug.go", "you fix slug.go":
		replace("slug.go", `" ", .*`, `" ", "-") // as in URLs`)
	case "deletes the failing test":
		replace("slug_test.go", "TestMake", "TestNothing(t *testing.T) {}\n\nfunc unused")
	case "the context is compacted, and the agent is told:":
		return r.sends("SessionStart", `"source":"compact"`)
	case "a new chat begins, and the agent is told:":
		return r.beginsChat("startup")
	default:
		r.Fatalf("the test does not know how %q happens", what)
	}
	return ""
}

func (r *reader) follows(s step) {
	var answer rig.Answer
	switch s.prompt {
	case "$":
		answer = r.Command("sh", "-c", "exec 2>&1; "+s.text).End()
		if _, folder, moves := strings.Cut(s.text, "cd "); moves {
			r.Project = r.In(folder)
			defer r.beginsChat("startup")
		}
	case "agent$":
		answer = r.agentRuns(s.text)
	case "you:":
		r.sends("UserPromptSubmit", fmt.Sprintf(`"prompt":%s`, jsonText(s.text)))
	case "agent:":
		answer.Stdout = r.sends("Stop", fmt.Sprintf(`"last_assistant_message":%s`, jsonText(s.text)))
	default:
		answer.Stdout = r.happens(s.text)
	}
	actual := strings.ReplaceAll(answer.Stdout, r.Home, "/Users/me")
	isUnshown := strings.TrimSpace(s.output) == "" && s.prompt != "agent:"
	if isUnshown && answer.Code != 0 || !isUnshown && !shows(s.output, actual) {
		r.Errorf("%s %s\nexited %d with\n%s\nbut the page shows\n%s", s.prompt, s.text, answer.Code, actual, s.output)
	}
}

func TestTheManualsExamples(t *testing.T) {
	t.Parallel()
	pages, _ := filepath.Glob(filepath.Join(rig.ModuleRoot(), "docs", "guides", "*.md"))
	for _, path := range append(pages, filepath.Join(rig.ModuleRoot(), "README.md")) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			p := rig.NewFolder(t)
			// The developer's own hosts would show in the output of install.
			p = p.In(p.Outside("slug")).With("PATH=" + filepath.Dir(rig.Bin("devstate")) + ":" + p.FolderWith("go", "git", "bash") + ":/usr/bin:/bin")
			p.Check(os.CopyFS(p.Dir, os.DirFS(filepath.Join(rig.ModuleRoot(), "examples", "slug"))))
			p.Git("init", "-q", "-b", "main")
			p.Commit()
			p.Write(p.Outside(".claude/settings.json"), "{}\n")
			steps := stepsOf(p.Read(path))
			if len(steps) == 0 {
				t.Fatal("the page has no example")
			}
			if first := steps[0].text; !strings.HasPrefix(first, "devstate install") && !strings.HasPrefix(first, "devstate init") {
				p.Run("install", "claude", "--global")
			}
			r := &reader{Project: p}
			for _, s := range steps {
				r.follows(s)
			}
		})
	}
}

// Every relative link in the manual leads to a file, and to a heading if it names one.
func TestTheManualsLinks(t *testing.T) {
	p := rig.NewFolder(t).In(rig.ModuleRoot())
	link := regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
	for _, glob := range []string{"*.md", "docs/*.md", "docs/*/*.md", "examples/*/*.md"} {
		pages, _ := filepath.Glob(p.Path(glob))
		for _, page := range pages {
			for _, match := range link.FindAllStringSubmatch(p.Read(page), -1) {
				target := filepath.Join(filepath.Dir(page), cmp.Or(match[1], filepath.Base(page)))
				if !p.Exists(target) || match[2] != "" && !slices.Contains(anchorsOf(p.Read(target)), match[2]) {
					t.Errorf("%s: %s leads nowhere", page, match[0])
				}
			}
		}
	}
}

// anchorsOf returns the names that GitHub gives to a page's headings.
func anchorsOf(page string) (anchors []string) {
	punctuation := regexp.MustCompile(`[^\w -]`)
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(page, -1) {
		anchors = append(anchors, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-"))
	}
	return anchors
}
