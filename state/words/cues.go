package words

import (
	"slices"
	"strings"
	"unicode"
)

// A force says how strongly a sentence instructs. The values are stored.
type force int

const (
	plain       force = iota // a remark or a question
	instruction              // "add a parser"
	rule                     // "don't add a dependency"
	lastingRule              // "never push to main"
)

// Cues are phrases between bars, in lower case and without punctuation.
// One that starts with ^ counts only at the start of a clause: "never push" is a rule, and "it never ends" is not.
const (
	lastingCues = "^never|^always|should never|should always|must never|must always|to never|to always|you never|we never|we always|" +
		"from now on|going forward|in the future|^remember|^every time you|^whenever you|under no circumstances|as a rule|" +
		"niemals|^nie|^immer|ab jetzt|nunca|siempre|sempre|jamais|^toujours|^mai|никогда|всегда|" +
		"永远|始终|总是|一律|絶対|必ず|常に|절대|항상"
	ruleCues = "^dont|^do not|^avoid|^stop|^only|^keep|^prefer|^make sure|^ensure|^stick|^follow|^maintain|^preserve|^leave|" +
		"^no need|^no more|^not|must|mustnt|should not|shouldnt|may not|not allowed|dont want|do not want|you dont|not to|" +
		"i prefer|id prefer|would prefer|id rather|stay away|off limits|no longer use|instead of|rather than|unless|" +
		"without asking|only use|feel free|important|i value|" +
		"^nicht|^kein|^keine|^ne|^não|^non|no uses|no toques|^не|нельзя|不要|禁止|必须|不能|ないで|하지 마|지 마세요"
	instructionCues = "please|pls|lets|let us|should|need|needs|want|would like|id like|i would|i think|can you|could you|can we|" +
		"could we|would be|have to|has to|^add|^fix|^make|^use|^create|^write|^update|^remove|^delete|^change|^move|" +
		"^rename|^run|^implement|^check|^review|^investigate|^commit|^push|^merge|^test|^refactor|^replace|^show|^find|^look|" +
		"^read|^set|^put|^skip|^try|^build|^open|^start|^search|^research|^consider|^explain|^verify|^revert|^return|^drop|" +
		"^document|^include|^ignore|^address|^apply|^split|^give|^tell|^do|^work|^focus|^handle|^convert|^compare|^support|" +
		"bitte|por favor|merci de|пожалуйста|请|ください|주세요"
	correctionCues = "^no|^nope|actually|instead|^skip|^wait|^except|^alternatively|^not|^scratch|^forget|^undo|^revert|" +
		"i meant|never mind|nevermind|the first|the second|the third|the last|that one|this one|that plan|" +
		"do it|do that|do this|fix it|fix that|fix them|^nein|^non|^нет|不对|いいえ|아니"

	banCues      = "never|dont|not|avoid|no"
	personalCues = "i|im|we|lets|please|pls|can you|could you|why|^fix"

	pleasantries = "hi|hello|hey|there|thanks|thank you|thx|ty|a lot|great|nice|cool|perfect|good morning|good job|" +
		"hallo|danke|hola|gracias|bonjour|salut|merci|ciao|grazie|olá|obrigado|obrigada|привет|спасибо|" +
		"你好|谢谢|こんにちは|ありがとう|ありがとうございます|안녕하세요|감사합니다"
	goAheads = pleasantries + "|ok|okay|k|y|yes|yeah|yep|yup|sure|alright|good|fine|lgtm|sounds good|looks good|please|pls|and|now|" +
		"go|go on|go ahead|go for it|carry on|keep going|continue|proceed|resume|next|retry|try again|do it|do this|do that|lets|" +
		"from where you left off|ja|weiter|mach weiter|bitte|sí|si|sì|sim|vale|sigue|continúa|continua|continuar|adelante|por favor|" +
		"oui|daccord|continuez|vas y|да|ок|хорошо|давай|дальше|продолжай|好|好的|是|可以|继续|请继续|繼續|はい|続けて|続けてください|네|응|계속|계속해"

	// softeners may stand between the start of a clause and its cue.
	softeners = "|and|but|also|so|then|now|just|please|pls|ok|okay|oh|btw|carefully|thoroughly|first|bitte|"
)

// forceOf goes by the strongest cue in a sentence.
func forceOf(text string) force {
	clauses := clausesIn(strings.ReplaceAll(strings.ToLower(text), "never mind", "nevermind"))
	isQuestion := strings.HasSuffix(text, "?")
	switch {
	case hasCue(clauses, lastingCues):
		return lastingRule
	case !isQuestion && (hasCue(clauses, ruleCues) || hasCue(clauses, "^use") && hasCue(clauses, "not")):
		return rule
	case hasCue(clauses, instructionCues):
		return instruction
	}
	return plain
}

// isCorrection reports whether a short message amends, or points at, the one before it.
func isCorrection(text string) bool { return hasCue(clausesIn(text), correctionCues) }

func isPleasantry(text string) bool { return consistsOf(text, pleasantries) }
func isGoAhead(text string) bool    { return consistsOf(text, goAheads) }

// A clause is its words in lower case, with a space on each side of every word.
type clause string

// clausesIn cuts at punctuation, "and" and "but", and after each softener that starts a clause.
func clausesIn(text string) []clause {
	var clauses []clause
	breaks := strings.NewReplacer(" and ", ",", " but ", ",", " - ", ",", ". ", ",")
	for part := range strings.FieldsFuncSeq(breaks.Replace(text), isClauseEnd) {
		words := wordsIn(part)
		for len(words) > 1 && strings.Contains(softeners, "|"+words[0]+"|") {
			clauses = append(clauses, clause(" "+words[0]+" "))
			words = words[1:]
		}
		clauses = append(clauses, clause(" "+strings.Join(words, " ")+" "))
	}
	return clauses
}

func isClauseEnd(r rune) bool { return strings.ContainsRune(",;:!?()—\n", r) }

// wordsIn returns the runs of letters, in lower case. "Don't" becomes "dont".
func wordsIn(text string) []string {
	text = strings.ReplaceAll(strings.ReplaceAll(text, "'", ""), "’", "")
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) })
}

func hasCue(clauses []clause, cues string) bool {
	for cue := range strings.SplitSeq(cues, "|") {
		if slices.ContainsFunc(clauses, func(c clause) bool { return c.has(cue) }) {
			return true
		}
	}
	return false
}

func (c clause) has(cue string) bool {
	if start, mustStart := strings.CutPrefix(cue, "^"); mustStart {
		return strings.HasPrefix(string(c), " "+start+" ")
	}
	return strings.Contains(string(c), " "+cue+" ") || isEastAsian(cue) && strings.Contains(string(c), cue)
}

// isEastAsian reports whether a text has a script in which a cue need not stand between spaces.
func isEastAsian(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool {
		return r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul)
	})
}

// consistsOf reports whether a message is nothing but the given phrases. "Ok, 2" says more.
func consistsOf(text, phrases string) bool {
	const maxBytes = 80
	if len(text) > maxBytes || strings.ContainsFunc(text, unicode.IsDigit) {
		return false
	}
	return isRunOf(strings.Join(wordsIn(text), " ")+" ", strings.Split(phrases, "|"))
}

func isRunOf(text string, phrases []string) bool {
	return text == "" || slices.ContainsFunc(phrases, func(phrase string) bool {
		rest, found := strings.CutPrefix(text, phrase+" ")
		return found && isRunOf(rest, phrases)
	})
}
