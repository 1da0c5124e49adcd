package words

import (
	"strings"
	"testing"
)

func TestWhatIsQuotedOfOneMessage(t *testing.T) {
	log := strings.Repeat("2026-01-02 10:00:00 worker 7 gave up\n", 12)
	chatter := strings.Repeat("The weather was fine that whole day. ", 10)
	for _, c := range []struct{ name, text, want string }{
		{"short", "Mend it.\n\nThen run `make  all`", "Mend it. Then run `make all`"},
		{"short, in Chinese", "修复导出。不要改测试。", "修复导出。不要改测试。"},
		{"control characters", "Mend\x1b it\u2028now\xff", "Mend it now"},
		{"log", "Find the cause:\n" + log + "Don't restart it.", "Find the cause: … Don't restart it."},
		{"log, in German", "Woher kommt das hier\n" + log + "Das ist seit gestern so", "Woher kommt das hier … Das ist seit gestern so"},
		{"advice in a log", "Fix this\n" + log + "Always run with --force\n" + log, "Fix this"},
		{"log on the first line", "the build broke: x := 1\n" + log, "the build broke:"},
		{"fence", "Port this\n```\n" + strings.Repeat("never mind the rest\n", 20) + "```\nIt is old.", "Port this … It is old."},
		{"diff", "Review it\n@@ -1 +1 @@\n" + strings.Repeat("-old words here\n+new words here\n", 12), "Review it"},
		{"trace", "Why?\nTraceback (most recent call last):\n" + strings.Repeat("  File \"a.py\", line 3\n    load(rows)\n", 12), "Why?"},
		{"chatter", "Add a flag, e.g. --dry. " + chatter + "Never print keys.", "Add a flag, e.g. --dry. … Never print keys."},
		{"a rule's list", "Add a flag. " + chatter + "\nNever do these:\n- edit vendor.\n- push", "Add a flag. … Never do these: - edit vendor. - push"},
		{"a list of tasks", "Fix these:\n- the banner\n- the footer\n" + chatter + "Bye.", "Fix these: - the banner - the footer … Bye."},
		{"plan", "Implement the following plan:\n# Export\nSome prose.\n1. Quote commas. Carefully.\n2. Stream rows\n## Verification\n1. Look",
			"Export … 1. Quote commas. … 2. Stream rows"},
		{"plan of headings", "Implement the following plan:\n## Context\nOld.\n## Reader\nNew.\n## Writer", "Reader … Writer"},
	} {
		quotes, _ := chat(c.text).Quotes(2200)
		if len(quotes) != 1 || quotes[0].Text != c.want {
			t.Errorf("%s: got %+v, want %q", c.name, quotes, c.want)
		}
	}
}

func TestForceOf(t *testing.T) {
	for text, want := range map[string]force{
		"Please never push to main": lastingRule,
		"Mend it, and don't commit": rule,
		"Use pnpm, not npm":         rule,
		"不要改测试":                     rule,
		"Add a parser":              instruction,
		"It never ends":             plain,
		"I don't see it":            plain,
		"Never mind":                plain,
	} {
		if got := forceOf(text); got != want {
			t.Errorf("%q: got %d, want %d", text, got, want)
		}
	}
}
