package install

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"example.com/devstate.git/cmd/internal/host"
)

func TestQuotedProgramsAreRecognisedAsOurs(t *testing.T) {
	for _, c := range []struct{ host, goos, program, want string }{
		{"codex", "linux", "devstate", "devstate"},
		{"codex", "linux", "/opt/it's $mine/devstate", `'/opt/it'\''s $mine/devstate'`},
		{"claude", "windows", "C:/tools/devstate.exe", "C:/tools/devstate.exe"},
		{"claude", "windows", "C:/Users/O'Neil B/devstate.exe", `C:/"Users/O'Neil B/devstate.exe"`},
		{"claude", "windows", "C:/O'Neil $B/devstate.exe", `C':/O'"'"'Neil $B/devstate.exe'`},
		{"qwen", "windows", "C:/Users/O'Neil B/devstate.exe", `"C:/Users/O'Neil B/devstate.exe"`},
		{"gemini", "windows", "C:/Users/O'Neil B/devstate.exe", `& 'C:/Users/O''Neil B/devstate.exe'`},
	} {
		h, _ := host.Named(c.host)
		if got := quote(h, c.program, c.goos); got != c.want || !callsOurHook(h, got+" hook "+c.host) {
			t.Errorf("%+v: quoted as %s, or not recognised", c, got)
		}
	}
}

func TestAnEarlierReleasesQuotesAreRecognisedAsOurs(t *testing.T) {
	claude, _ := host.Named("claude")
	if !callsOurHook(claude, `"C:/Users/A B/devstate.exe" hook claude --global; exit 0`) {
		t.Error("the line was taken for the user's")
	}
}

func TestClaudesLineForWindowsRunsInBashAndInPowerShell(t *testing.T) {
	claude, _ := host.Named("claude")
	echo, err := exec.LookPath("echo")
	if err != nil || runtime.GOOS == "windows" {
		t.Skip("needs echo as a program that a link can stand for")
	}
	for _, shell := range []string{"bash", "pwsh"} {
		t.Run(shell, func(t *testing.T) {
			if _, err := exec.LookPath(shell); err != nil {
				t.Skip("needs " + shell)
			}
			var lines []string
			for _, folder := range []string{"O'Neil (B) & é", "it's $HOME `x"} {
				program := filepath.Join(t.TempDir(), folder)
				if err := os.Symlink(echo, program); err != nil {
					t.Fatal(err)
				}
				lines = append(lines, quote(claude, program, "windows")+" hook claude")
			}
			output, err := exec.Command(shell, "-c", strings.Join(lines, "; ")+guardForPowerShell).CombinedOutput()
			if err != nil || string(output) != "hook claude\nhook claude\n" {
				t.Errorf("%q: %v\n%s", lines, err, output)
			}
		})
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
