package host

import (
	"os"
	"os/exec"
	"runtime"

	"example.com/devstate.git/receipt"
)

// LikelyDialect guesses the shell of whoever reads this process's output. On Windows, Git's bash sets MSYSTEM.
func LikelyDialect() receipt.Dialect {
	if os.Getenv("MSYSTEM") != "" {
		return receipt.Posix
	}
	return usualDialect()
}

// usualDialect returns the shell that most hosts give their agent. On Windows that is PowerShell.
func usualDialect() receipt.Dialect {
	if runtime.GOOS != "windows" {
		return receipt.Posix
	}
	return installedPowerShell()
}

// installedPowerShell returns the version that a host would start: each prefers 7 to the one that comes with Windows.
func installedPowerShell() receipt.Dialect {
	if _, err := exec.LookPath("pwsh"); err != nil {
		return receipt.WindowsPowerShell
	}
	return receipt.PowerShell
}
