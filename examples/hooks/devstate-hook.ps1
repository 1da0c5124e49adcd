# A hook for settings that a team shares: it stays silent for those who have not installed devstate,
# and finds a copy from "go install" that the host's PATH leaves out.
#
#   "command": "powershell -NoProfile -ExecutionPolicy Bypass -File tools/devstate-hook.ps1 claude"

$goBin = if ($env:GOBIN) { $env:GOBIN } else { Join-Path $HOME 'go/bin' }
$env:PATH += [IO.Path]::PathSeparator + $goBin
if (Get-Command devstate -CommandType Application -ErrorAction SilentlyContinue) {
    # No pipe on either side: devstate inherits the streams, so PowerShell re-encodes nothing.
    devstate hook @args
}
exit 0
