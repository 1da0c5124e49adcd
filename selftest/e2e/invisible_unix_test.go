//go:build unix

package e2e

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

// invisibleLines must do the same with devstate as without. Each has a check, since a line without one gets no function.
var invisibleLines = []string{
	`eslint out 'a\n' err 'b\n' exit 3`,
	`eslint out 1 err 2 out 3 err 4 2>&1 | cat`,
	`echo input | eslint stdin`,
	`printf 'a\nb\n' | while read -r word; do eslint out "$word"; done`,
	`eslint args '' 'a b' '*' '$x' --help; eslint out end`,
	`set -eu; eslint out fine; eslint exit 2; echo not reached`,
	`nice -n 1 eslint out wrapped`,
	`eslint flood 100000 | head -1`,
	`eslint child 4 await "$HOME/$$" out late out early; touch "$HOME/$$"`,
	`mypy . 2>&1 | sed 's/.*mypy//'; PATH=/nowhere eslint 2>/dev/null; echo $?`,
	`{ sh -c 'eslint; kill -SEGV $$'; echo $?; } 2>/dev/null`,
	`eslint; which eslint; command -v eslint mypy; type eslint`,
	`if command -v mypy >/dev/null; then mypy .; else echo none; fi`,
	`eslint; printenv | cut -d= -f1 | grep -iE 'devstate|bash_func'`,
	`eslint; bash -c 'type eslint; declare -F'`,
	`eslint() { echo "dry run: $*"; }; eslint out real; go vet ./...`,
	`SKIP=1 eslint out once; echo "${SKIP-unset}"`,
	`eslint; eslint pid "$HOME/pid$$" await "$HOME/go$$" & fake await "$HOME/pid$$"; touch "$HOME/go$$"; wait; test $! = $(cat "$HOME/pid$$"); echo $?`,
	`{ time eslint; } 2>&1 | tr -d '0-9%' | tr -s ' '`,
	`set -x; eslint out traced`,
	`trap 'echo failed' ERR; eslint exit 1; echo after`,
	`eslint out text >&-; echo $?`,
	`eslint 3>"$HOME/three$$"; sh -c 'echo three >&3; eslint' 3>&1`,
	`cd a && eslint need TestOne && pwd`,
	`ulimit -f 0; eslint out small | cat`,
	`x=$(eslint out value exit 4); echo "$? $x"`,
}

// TestCaptureIsInvisible runs each line with devstate and without: typed, sourced, and from a script.
func TestCaptureIsInvisible(t *testing.T) {
	inShells(t, testShells(), func(t *testing.T, s agentShell) {
		plain := s.With("ZDOTDIR=" + s.Outside("nowhere"))
		claude := playing(s.Project, "claude").withFunctions()
		claude.shell = s.shell
		claude.Project = plain
		bare := claude
		bare.script = strings.Repeat("\n", strings.Count(claude.script, "\n")) // messages name the line
		for i, line := range invisibleLines {
			file := s.Outside(fmt.Sprint("line", i))
			s.Write(file, line+"\n")
			for _, typed := range []string{line, "go vet ./...; . " + file, "go vet ./...; " + s.shell + " " + file} {
				got, want := s.types(typed), plain.Command(s.shell, "-c", typed).End()
				if got.Code != want.Code || got.Stdout != want.Stdout || got.Stderr != want.Stderr {
					t.Errorf("%s\n got %d %q %q\nwant %d %q %q", typed, got.Code, got.Stdout, got.Stderr, want.Code, want.Stdout, want.Stderr)
				}
			}
			got, want := playedCall{player: claude, line: line}.runs(), playedCall{player: bare, line: line}.runs()
			if got.Code != want.Code || got.Stdout != want.Stdout {
				t.Errorf("under Claude Code, %s\n got %d %q\nwant %d %q", line, got.Code, got.Stdout, want.Code, want.Stdout)
			}
		}
		if isPOSIX(s.shell) {
			return // it has had no function
		}
		wantParts(t, s.Run("status", "--full").Stdout, "eslint out 1 err 2", "eslint stdin", "eslint exit 2", "nice -n 1 eslint", "!flood", "!traced")
	})
}

func TestTheUsersOwnFunctionsAndAliasesStay(t *testing.T) {
	inEachShell(t, func(_ *testing.T, s agentShell) {
		own := `shopt -s expand_aliases 2>/dev/null
alias eslint='eslint out aliased'
function go { echo "my go"; }
function lint { eslint out ' inner'; }
`
		s.Write(s.Outside(startUpFile), own+s.Read(s.Outside(startUpFile)))
		s.types("go test ./...; eslint; lint").Exits(0).Says("my go\naliasedaliased inner")
		wantParts(s, s.Run("status", "--full").Stdout, "eslint out aliased", "!inner", "!go test")
	})
}

func TestAShellInPOSIXModeGetsNoFunction(t *testing.T) {
	inShells(t, testShells(), func(t *testing.T, s agentShell) {
		const line = `eval "$(devstate shell-init)"; go vet ./...`
		s.Write(s.Outside(startUpFile), "")
		posix := "set -o posix"
		if filepath.Base(s.shell) == "zsh" {
			posix = "emulate sh"
		}
		s.types(posix + "; " + line).Exits(0)
		if s.Exists("DEV_STATE/sessions") {
			t.Error("a check was captured")
		}
		if isPOSIX(s.shell) {
			claude := playing(s.Project, "claude").withFunctions()
			claude.shell = s.shell
			claude.calls("go vet ./...").Exits(0) // the witness records it
		} else {
			s.types(line).Exits(0)
		}
		s.Run("check")
	})
}
