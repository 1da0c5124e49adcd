package shellword

import (
	"os/exec"
	"runtime"
	"strings"
	"testing"
)

func TestPowerShellHandsOnTheWords(t *testing.T) {
	if _, err := exec.LookPath("pwsh"); err != nil || runtime.GOOS == "windows" {
		t.Skip("needs pwsh and printf")
	}
	words := []string{
		"", "--", "-Dx.y=1", "-x:y", "-a:", "--out=a.b", "1.10", "0x10", "1kb", "a,b", "@x", "~", "*", "#", "$HOME", "`n", `"q"`, `a\`,
		"it's", "‘x’; exit 9", "–x", "a\nb “$x”", "(1)", "a b", "é",
	}
	line := JoinForPowerShell(append([]string{"printf", "[%s]"}, words...), false)
	output, err := exec.Command("pwsh", "-NoProfile", "-Command", line).CombinedOutput()
	if want := "[" + strings.Join(words, "][") + "]"; err != nil || string(output) != want || strings.Contains(line, "\n") {
		t.Errorf("%s: %v\n got %s\nwant %s", line, err, output, want)
	}
}

func TestSpellingsOfWindows(t *testing.T) {
	words := []string{"./a b/x.bat", `say "hi"`, "", "50%", `a dir\`}
	for got, want := range map[string]string{
		JoinForPowerShell(words, true): `& './a b/x.bat' 'say \"hi\"' '""' 50% 'a dir\'`,
		JoinForCmd(words):              `".\a b\x.bat" "say ""hi""" "" "50"^%"" "a dir\\"`,
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
