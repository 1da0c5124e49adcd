#!/bin/sh
# Draws the README's picture, docs/run.svg, from a real run of quickstart.sh.
set -eu
cd "$(dirname "$0")/.."

run=$(sh examples/quickstart.sh)
printf '%s\n' "$run" | expand | awk '
function escaped(text) {
	gsub(/&/, "\\&amp;", text)
	gsub(/</, "\\&lt;", text)
	return text
}
{
	class = "output"
	if (/^(you:|agent:|agent\$)/) class = "typed"
	if (/^\/\//) class = "told"
	line = escaped($0)
	gsub(/FRESH|STALE|FAILED/, "<tspan class=\"&\">&</tspan>", line)
	gsub(/^devstate:?/, "<tspan class=\"devstate\">&</tspan>", line)
	lines = lines sprintf("<text x=\"16\" y=\"%d\" class=\"%s\" xml:space=\"preserve\">%s</text>\n", 10 + 19 * NR, class, line)
	if (length($0) > columns) columns = length($0)
}
END {
	printf "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 %d %d\">\n", 32 + 7.9 * columns, 26 + 19 * NR
	print "<style>"
	print "text { font: 13px Menlo, Consolas, \"DejaVu Sans Mono\", monospace; white-space: pre; fill: #c9d1d9 }"
	print ".typed { fill: #fff; font-weight: bold } .told { fill: #8b949e; font-style: italic } .devstate { fill: #79c0ff }"
	print ".FRESH { fill: #56d364 } .STALE { fill: #e3b341 } .FAILED { fill: #ff7b72 }"
	print "</style>"
	print "<rect width=\"100%\" height=\"100%\" rx=\"8\" fill=\"#0d1117\"/>"
	printf "%s</svg>\n", lines
}' >docs/run.svg
