package host

import (
	"strings"
	"testing"
)

func TestIdentify(t *testing.T) {
	for _, c := range []struct {
		flag, env string
		want      Identity
		refusal   string
	}{
		{want: Identity{"local", "", "default"}},
		{flag: "f", env: "DEVSTATE_SESSION=d GEMINI_CLI=1", want: Identity{"f", "", "--session"}},
		{env: "DEVSTATE_SESSION=d CODEX_SESSION_ID=a GEMINI_CLI=1", want: Identity{"d", "", "DEVSTATE_SESSION"}},
		{env: "CODEX_SESSION_ID=a CLAUDE_CODE_SESSION_ID=", want: Identity{"a", "codex", "CODEX_SESSION_ID"}},
		{env: "CLAUDE_CODE_SESSION_ID=a QWEN_CODE_SESSION_ID=a", want: Identity{"a", "claude", "CLAUDE_CODE_SESSION_ID"}},
		{env: "DEVSTATE_HOST_SESSION=a FACTORY_DISABLE_SETTINGS_PERSISTENCE=true", want: Identity{"a", "droid", "DEVSTATE_HOST_SESSION"}},
		{env: "CODEX_SESSION_ID=a CLAUDE_CODE_SESSION_ID=b", refusal: `CODEX_SESSION_ID is "a" but CLAUDE_CODE_SESSION_ID is "b"`},
		{env: "GEMINI_CLI=1", refusal: "Gemini CLI"},
		{env: "GEMINI_CLI=1 CLAUDE_CODE_SESSION_ID=outer", refusal: "Gemini CLI"},
		{env: "FACTORY_DISABLE_SETTINGS_PERSISTENCE=true", refusal: "Droid"},
	} {
		got, err := Identify(c.flag, func(name string) string {
			for variable := range strings.FieldsSeq(c.env) {
				if value, found := strings.CutPrefix(variable, name+"="); found {
					return value
				}
			}
			return ""
		})
		if got != c.want || (err == nil) != (c.refusal == "") || err != nil && !strings.Contains(err.Error(), c.refusal) {
			t.Errorf("%+v: got %+v, %v", c, got, err)
		}
	}
}
