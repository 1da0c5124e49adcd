package report

import "testing"

func TestMarkdownText(t *testing.T) {
	for text, want := range map[string]string{
		"Keep snake_case in a/b.go (v1.2), C# too": "Keep snake_case in a/b.go (v1.2), C# too",
		"_a_ __b__ *c* ~d~ &amp; \\":               `\_a\_ \_\_b\_\_ \*c\* \~d\~ \&amp; \\`,
		"![a](b) <!-- c":                           `!\[a\](b) \<!-- c`,
		"ask @org/team, fixes #12 GH-3 :tada: $x$": "ask `@org/team,` fixes `#12` `GH-3` `:tada:` `$x$`",
		"https://example.com www.example.com":      "`https://example.com` `www.example.com`",
		"`@a`":                                     "`` `@a` ``",
		"a\n===\n---\n1. b\n2) c\n+ d\n> e":        "a  \n\\===  \n\\---  \n1\\. b  \n2\\) c  \n\\+ d  \n\\> e",
		"a\n\n\tb":                                 "a  \n  \n&nbsp;&nbsp;&nbsp;&nbsp;b",
	} {
		if got := markdownText(text, ""); got != want {
			t.Errorf("%q gives\n%q, want\n%q", text, got, want)
		}
	}
}
