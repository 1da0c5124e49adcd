package host

import (
	"slices"
	"strings"
)

// wrapperTags are how the tags begin in which hosts add their own text to a prompt.
var wrapperTags = []string{
	"ide_selection", "ide_opened_file", "ide_diagnostics", "system-reminder", "system_instruction",
	"task-notification", "local-command-", "command-", "bash-", "hook_context", "user-prompt-submit-hook",
	"teammate-message", "environment_context", "user_instructions", "user_shell_command", "turn_aborted",
	"subagent_notification", "system_notification",
}

// noticeStarts are how the prompts begin that a host or our Stop hook has written from end to end.
var noticeStarts = []string{
	"<task-notification", "[Request interrupted by user", "Stop hook feedback:", "devstate: ", "# AGENTS.md instructions for ",
	"This session is being continued from a previous conversation",
}

// userWords returns what the user typed, without the hosts' wrappers. It is empty if nothing is left.
func userWords(prompt string) string {
	prompt = strings.TrimSpace(prompt)
	if slices.ContainsFunc(noticeStarts, func(start string) bool { return strings.HasPrefix(prompt, start) }) {
		return ""
	}
	words := withoutWrappers(codexRequest(prompt))
	if words == "" && strings.HasPrefix(prompt, "<command-") {
		words = strings.TrimSpace(insideTag(prompt, "command-name") + " " + insideTag(prompt, "command-args"))
	}
	if strings.HasPrefix(words, "/") && len(strings.Fields(words)) == 1 {
		return "" // a bare slash command
	}
	return words
}

// codexRequest returns the request that Codex has put below its editor's context, or handed over from another thread.
func codexRequest(prompt string) string {
	const heading = "\n## My request for Codex:"
	if strings.HasPrefix(prompt, "<codex_delegation>") {
		return insideTag(prompt, "input")
	}
	if at := strings.LastIndex(prompt, heading); at >= 0 && strings.HasPrefix(prompt, "#") {
		return prompt[at+len(heading):]
	}
	if strings.HasPrefix(prompt, "# Context from my IDE setup") {
		return ""
	}
	return prompt
}

// withoutWrappers removes each wrapper with all that it holds. A tag that the user only mentions stays.
func withoutWrappers(prompt string) string {
	var words strings.Builder
	for {
		before, rest, found := strings.Cut(prompt, "<")
		words.WriteString(before)
		if !found {
			return strings.TrimSpace(words.String())
		}
		if tag := wrapperAt(rest); tag != "" && !strings.HasSuffix(before, "`") {
			_, after, isClosed := strings.Cut(rest, "</"+tag+">")
			if isClosed || strings.TrimSpace(words.String()) == "" {
				prompt = after
				continue
			}
		}
		words.WriteString("<")
		prompt = rest
	}
}

// wrapperAt returns the name of the wrapper's tag with which the text begins, if any.
func wrapperAt(text string) string {
	if !slices.ContainsFunc(wrapperTags, func(tag string) bool { return strings.HasPrefix(text, tag) }) {
		return ""
	}
	if end := strings.IndexAny(text, "> \n"); end >= 0 {
		return text[:end]
	}
	return text
}

// insideTag returns what the first tag of that name holds.
func insideTag(text, tag string) string {
	_, text, _ = strings.Cut(text, "<"+tag+">")
	text, _, _ = strings.Cut(text, "</"+tag+">")
	return strings.TrimSpace(text)
}
