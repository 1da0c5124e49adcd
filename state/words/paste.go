package words

import (
	"strings"
	"unicode"
)

// omitted stands in for a line that the user has pasted. No message holds it, since it is not printable.
const omitted = "\x00"

const (
	linesAtEachEnd = 300     // the middle of a longer message is not read
	maxLineBytes   = 8 << 10 // nor is the end of a longer line
)

// An origin is what a line looks like on its own.
type origin int

const (
	blank origin = iota
	unsure
	typed
	pasted
	fenced // pasted too, but its ends are marked, so it says nothing of its neighbours
)

var (
	// machineLine matches what shells, logs, stack traces, diffs and code look like.
	machineLine = lazily(`^\s*(?:[❯➜⎿⏺✗✖✓✔×│├└┌╭╰|{}^]|[$>] |===|---|\+\+\+|@@|//|\+|-\t|diff --git|</?\w+[ >]|"[^"]*": ` +
		`|at \S+ ?\(|at \S+:\d|File "|Traceback |goroutine \d|\d+ ?\||\d+:\d+|\[?\d{4}[-/]\d\d[-/]\d\d|\[[\w:.-]{2,}\] ` +
		`|\S+:\d+(?::\d+)?:|(?:[\w.]*(?:Error|Exception)|error|warning|fatal|panic|remote|hint)(?:\[\w+\])?:` +
		`|(?:FAIL|FAILED|PASS|ERROR|WARN|INFO|DEBUG)\b|npm (?:ERR|WARN|error)|exit status \d|(?:Expected|Received|Usage|Username|Password)\b.*:(?: \S+)?$|(?:def|class|func) \w+\()` +
		`|(?:[{}\\]|[)\]'"];)\s*$|\S(?: {4,}|\t)\S| := |│|\\"`)
	// leadIn matches the user's few words in front of a paste that starts on the same line.
	leadIn = lazily(`^(?:[\pL'’,.]+ ){2,}[\pL'’]+(?::\s|\s{3})`)
	// reference matches what people put into their own sentences.
	reference = lazily("`[^`]*`|\\S*https?://\\S+")
)

// withoutPastes returns a message's lines, with the pasted ones omitted, and how many those are.
func withoutPastes(text string) (lines []string, pastedLines int) {
	lines = withoutFences(strings.Split(text, "\n"))
	if lead := leadIn().FindString(lines[0]); lead != "" && originOf(lines[0]) == pasted && !isOwnRemark(lines[0], pasted) {
		lines = append([]string{lead, lines[0]}, lines[1:]...) // the whole line is omitted below
	}
	origins := make([]origin, len(lines))
	for at, line := range lines {
		origins[at] = originOf(line)
	}
	for at, line := range lines {
		isAtAnEnd := at == 0 || at == len(lines)-1
		if isPasted(origins, at) && (!isAtAnEnd || !isOwnRemark(line, origins[at])) {
			lines[at] = omitted
			pastedLines++
		}
	}
	return lines, pastedLines
}

// withoutFences omits each fenced block, and what is too far into a message to be worth reading.
func withoutFences(lines []string) []string {
	isInFence := false
	for at, line := range lines {
		isFence := strings.Count(line, "```")%2 == 1 || strings.HasPrefix(line, "~~~")
		switch {
		case isFence && !isInFence && isBareWords(strings.Split(line, "```")[0]):
			lines[at], _, _ = strings.Cut(line, "```")
		case isFence || isInFence || at >= linesAtEachEnd && at < len(lines)-linesAtEachEnd:
			lines[at] = omitted
		default:
			lines[at] = shorten(line, maxLineBytes)
		}
		isInFence = isInFence != isFence
	}
	return lines
}

func originOf(line string) origin {
	switch {
	case strings.TrimSpace(line) == "":
		return blank
	case line == omitted:
		return fenced
	case machineLine().MatchString(line):
		return pasted
	}
	share := shareOfWords(line)
	isIndented := strings.HasPrefix(line, "  ") || strings.HasPrefix(line, "\t")
	isAddressed := strings.HasSuffix(strings.TrimSpace(line), "?") || forceOf(shorten(line, maxSentenceBytes)) > plain
	switch {
	case isEastAsian(line) || isAddressed && share >= 0.5 && !isIndented:
		return typed
	case share < 0.3 && !isAddressed && !listItem().MatchString(line) && len(line) > minWrappedBytes:
		return pasted
	}
	return unsure
}

// isPasted settles a doubtful line by its company: it is pasted if it touches a paste, or stands between two.
// Programs give advice too, so a line in the very midst of a paste belongs to it however it reads.
func isPasted(origins []origin, at int) bool {
	above, touchesAbove := nearestSure(origins, at, -1)
	below, touchesBelow := nearestSure(origins, at, +1)
	followsPaste := above == pasted && touchesAbove
	precedesPaste := below == pasted && touchesBelow
	switch origins[at] {
	case unsure:
		return followsPaste || precedesPaste || above == pasted && below == pasted
	case typed:
		return followsPaste && precedesPaste
	}
	return origins[at] != blank
}

// isOwnRemark is for a message's first and last line, where people write right beside a paste.
func isOwnRemark(line string, looks origin) bool {
	if looks == pasted {
		return shareOfWords(line) >= 0.7 && hasCue(clausesIn(line), personalCues)
	}
	return isBareWords(line) && !strings.Contains(line, "://")
}

// nearestSure returns the next origin in a direction that is not in doubt, and whether no blank line lies between.
func nearestSure(origins []origin, at, step int) (found origin, touches bool) {
	touches = true
	for at += step; at >= 0 && at < len(origins); at += step {
		if origins[at] != blank && origins[at] != unsure {
			return origins[at], touches
		}
		touches = touches && origins[at] != blank
	}
	return blank, false
}

// isBareWords reports whether a line is a few words, with nothing of a program's output about it.
func isBareWords(line string) bool {
	return len(strings.Fields(line)) >= 2 && shareOfWords(line) >= 0.8 && !strings.Contains(strings.TrimSpace(line), ": ")
}

// shareOfWords returns how much of a line is ordinary words, rather than paths, numbers and symbols.
func shareOfWords(line string) float64 {
	fields := strings.Fields(reference().ReplaceAllString(line, "it"))
	words := 0
	for _, field := range fields {
		field = strings.Trim(field, `.,:;!?"'()*¿¡`)
		if field != "" && field[0] != '-' && !strings.ContainsFunc(field, isForeignToWords) {
			words++
		}
	}
	return float64(words) / float64(max(1, len(fields)))
}

func isForeignToWords(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsMark(r) && !strings.ContainsRune("'’-", r)
}
