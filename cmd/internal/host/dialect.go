package host

import (
	"os/exec"
	"runtime"

	"example.com/devstate.git/receipt"
)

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
