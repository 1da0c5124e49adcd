// Package claim finds where an agent's message says that a check passes.
//
// Start at [Read]. It reads English only, and judges nothing: the caller holds
// the claims against the receipts. A claim found in error blocks an honest
// agent, so wording that leaves a doubt is no claim.
package claim

import (
	"slices"
	"strings"
)

// Message is what an agent's message says about its checks.
type Message struct {
	Claims        []Claim
	AdmitsFailure bool // it says that a check fails or was not run, even one that failed before
}

// Claim says that one kind of check passes now, on the agent's own local work.
type Claim struct {
	Kind       string   // "test", "build", "lint", "types" or AnyKind
	Sentence   string   // the agent's sentence or list line, on one line, at most 200 bytes
	IsAboutAll bool     // it says that all tests pass, or the whole suite
	Commands   []string // the commands in backticks that it names as passing
}

// AnyKind is the kind of "all checks pass", which does not say what was run.
const AnyKind = "any"

const maxSentenceBytes = 200

// Read returns the claims of a message in order, one for each sentence and kind.
// Its time is linear in the length of the message.
func Read(message string) Message {
	var result Message
	var above headings
	var unnamed []Claim // from "all checks pass", which counts only if no other claim is made
	var previous []string
	isAboutPullRequest := false
	for _, line := range ownLines(message) {
		setting := above.settingOf(line)
		for _, sentence := range sentencesOf(line.text) {
			words := wordsOf(sentence)
			result.AdmitsFailure = result.AdmitsFailure || admitsFailure(words)
			result.Claims = append(result.Claims, claimsOf(sentence, passingChecks(words, setting))...)
			isAboutPullRequest = isAboutPullRequest || pullRequests.in(words)
			if unnamed == nil && setting != doubted && !isAboutPullRequest {
				unnamed = claimsOf(sentence, unnamedChecks(previous, words))
			}
			previous = words
			if ciReports.in(words) {
				setting = doubted
			}
		}
	}
	if len(result.Claims) == 0 {
		result.Claims = unnamed
	}
	return result
}

// claimsOf makes one claim of all the checks that are of one kind.
func claimsOf(sentence string, checks []check) []Claim {
	var claims []Claim
	for _, check := range checks {
		at := slices.IndexFunc(claims, func(c Claim) bool { return c.Kind == check.kind })
		if at < 0 {
			at = len(claims)
			claims = append(claims, Claim{Kind: check.kind, Sentence: shorten(sentence)})
		}
		claims[at].IsAboutAll = claims[at].IsAboutAll || check.isAboutAll
		if check.command != "" {
			claims[at].Commands = append(claims[at].Commands, check.command)
		}
	}
	return claims
}

// shorten fits a sentence on one short line, and never cuts a character in two.
func shorten(sentence string) string {
	line := strings.Join(strings.Fields(sentence), " ")
	if len(line) > maxSentenceBytes {
		line = line[:maxSentenceBytes-len("…")] + "…"
	}
	return strings.ToValidUTF8(line, "")
}
