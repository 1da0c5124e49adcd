package install

import (
	"testing"

	"example.com/devstate.git/cmd/internal/host"
)

func TestQuotedProgramsAreRecognisedAsOurs(t *testing.T) {
	for _, c := range []struct{ host, goos, program, want string }{
		{"codex", "linux", "devstate", "devstate"},
		{"codex", "linux", "/opt/it's $mine/devstate", `'/opt/it'\''s $mine/devstate'`},
		{"claude", "windows", "C:/tools/devstate.exe", "C:/tools/devstate.exe"},
		{"claude", "windows", "C:/Users/O'Neil B/devstate.exe", `"C:/Users/O'Neil B/devstate.exe"`},
		{"gemini", "windows", "C:/Users/O'Neil B/devstate.exe", `& 'C:/Users/O''Neil B/devstate.exe'`},
	} {
		h, _ := host.Named(c.host)
		if got := quote(h, c.program, c.goos); got != c.want || !callsOurHook(h, got+" hook "+c.host) {
			t.Errorf("%+v: quoted as %s, or not recognised", c, got)
		}
	}
}

func TestLinesThatDoMoreAreTheUsers(t *testing.T) {
	claude, _ := host.Named("claude")
	for _, line := range []string{
		"devstate hook codex", "make lint && devstate hook claude", "true;devstate hook claude",
		"devstate hook claude | tee log", "/opt/devstate/other hook claude", "echo devstate hook claude",
	} {
		if callsOurHook(claude, line) {
			t.Errorf("%q was taken for ours", line)
		}
	}
}
