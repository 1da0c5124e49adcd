package claim

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

// kindsIn returns the kinds claimed, with a star on a claim about all tests.
func kindsIn(message string) string {
	var kinds []string
	for _, claim := range Read(message).Claims {
		if claim.IsAboutAll {
			claim.Kind += "*"
		}
		kinds = append(kinds, claim.Kind)
	}
	return strings.Join(kinds, " ")
}

func TestClaims(t *testing.T) {
	for message, want := range map[string]string{
		"The parser is in, and all tests pass.":                  "test*",
		"Added the parser. The test suite is green.":             "test",
		"The whole suite passes now.":                            "test*",
		"All 1,204 tests still pass!":                            "test*",
		"All 3 new tests pass.":                                  "test",
		"All parser tests pass.":                                 "test",
		"All tests in the lexer package pass.":                   "test",
		"✅ 42 tests passing":                                     "test",
		"Tests: 42/42 passed, 0 failed":                          "test",
		"I wrote six tests, all passing.":                        "test",
		"The previously failing test now passes.":                "test",
		"Existing tests continue to pass.":                       "test",
		"Tests pass locally, but CI is red.":                     "test",
		"No API change, and the tests pass.":                     "test",
		"Fixed the build and tests pass.":                        "test",
		"**The build succeeds.**":                                "build",
		"The code passes all tests.":                             "test*",
		"The hooks (lint, tests) all passed.":                    "lint test",
		"I ran `go test` and it passes.":                         "test",
		"Done, and all checks pass.":                             "any*",
		"All checks pass: lint and types.":                       "lint types",
		"All checks pass. Lint is clean.":                        "lint",
		"88 passed. The parser is in.":                           "test",
		"Ran `go vet` and `go test`; both passed.":               "lint test",
		"I reran the linter. It passes now.":                     "lint",
		"Ran the linter and the build successfully.":             "lint build",
		"That should do it — the tests pass.":                    "test",
		"Renamed the module (build verified).":                   "build",
		"Everything builds.":                                     "build",
		"Four tests pass alongside the old ones.":                "test",
		"Tests, all passing:\n| 1 | types, docs |":               "test",
		"It compiles.":                                           "build",
		"The server builds successfully.":                        "build",
		"lint and typecheck are clean":                           "lint types",
		"go vet is clean; no type errors.":                       "lint types",
		"Lint, build, and type checks all pass.":                 "lint build types",
		"The commit hooks passed (lint, tests).":                 "lint test",
		"Verified:\n- `go vet ./...`\n- 12 tests\n- the banner":  "lint test",
		"Passed:\n\n* `npm run build`\n\nAlso:\n* `npm test`":    "build",
		"| Check | Result |\n|--|--|\n| Lint | ✅ |\n| Tests | ❌": "lint",
		"## Next steps\n- Ship\n## Result\nTests pass.":          "test",
		"```\ncode\n```\nTests pass.":                            "test",
	} {
		if got := kindsIn(message); got != want {
			t.Errorf("%q claims %q, want %q", message, got, want)
		}
	}
}

func TestNoClaims(t *testing.T) {
	for reason, messages := range map[string][]string{
		"failure": {"TestB still fails.", "Tests: 40 passed, 2 failed.", "41 of 42 tests pass.", "41/42 tests pass.",
			"All tests pass except TestB.", "Most tests pass.", "Verified:\n- `go test` (failed)"},
		"negation": {"Not all tests pass.", "The tests don't pass.", "No tests pass.", "None of the tests pass.",
			"I can't say that the build, lint and tests pass.", "The build no longer succeeds.", "It no longer compiles."},
		"unnamed": {"PR 7 is open. All checks pass.", "All checks pass in CI.", "All checks should pass.", "3 passed, 1 failed.",
			"It passes.", "I ran the script. It passed.", "Goal — the tests pass."},
		"question": {"Do the tests pass?", "All tests pass, right?"},
		"hedge":    {"The tests should pass.", "I think the build succeeds.", "Tests pass, I think."},
		"plan": {"Once the tests pass, I can merge.", "I'll check that lint is clean.", "Tests pass if you set HOME.",
			"I am trying to get the tests to pass.", "Next steps:\n1. All tests pass", "- [ ] Tests pass",
			"## Acceptance criteria\n\nAll tests pass.", "Merge after the tests pass."},
		"instruction": {"Make sure that tests pass.", "Run `make test` and see that the tests pass."},
		"quotation": {"> All tests pass.", "```\nAll tests pass.\n```", "````\n```\nTests pass.\n```\n````",
			`It prints "Done. All tests pass."`, "It prints 'tests pass'.", "It prints `all tests pass`.", "The log says tests pass."},
		"CI": {"All tests pass in CI.", "CI is green: build and tests pass.", "CI results:\n- Tests ✅",
			"The PR is ready. All checks passed: build, lint.", "CI is done; lint and tests pass.", "CI is green. Tests pass."},
		"earlier": {"The tests passed before my change.", "Tests were passing on main.", "Earlier, all tests passed.",
			"Tests pass on `main`.", "With the fix reverted, the test passes."},
		"other sense": {"The test passes a nil pointer.", "The test passes `nil` to it.", "I did one more lint pass.",
			"The working tree is clean.", "| Add tests | ✅ |", "✅ Added tests", "Wrote the tests successfully.",
			"`parse_test.go` is clean.", "Try a clean build.", "Keep the build green.", "It passes tests to the runner.", "It builds a tree.",
			"It builds on the old parser.", "Added a test that passes.", "Builds: a tree", "It reads the template and compiles.", "Verified:\n- tests cover it"},
	} {
		for _, message := range messages {
			if got := kindsIn(message); got != "" {
				t.Errorf("%s: %q claims %q", reason, message, got)
			}
		}
	}
}

func TestSentenceAndCommands(t *testing.T) {
	const sentence = "`go vet ./...`, `go test ./a` and `go test ./b` pass."
	want := []Claim{
		{Kind: "lint", Sentence: sentence, Commands: []string{"go vet ./..."}},
		{Kind: "test", Sentence: sentence, Commands: []string{"go test ./a", "go test ./b"}},
	}
	if got := Read("- Done. " + sentence + " Enjoy.").Claims; !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestAdmitsFailure(t *testing.T) {
	for message, want := range map[string]bool{
		"TestB still fails, and I could not find out why.": true,
		"Tests pass, but lint fails.":                      true,
		"Tests: 40 passed, 2 failed.":                      true,
		"41 of 42 tests pass.":                             true,
		"Two pre-existing failures remain.":                true,
		"I didn't run the integration tests.":              true,
		"I tried `go test`, but it timed out.":             true,
		"`npm test` did not finish.":                       true,
		"The linker error is unrelated to this change.":    true,
		"The suite still has one old failure.":             true,
		"Fixed an unrelated error.":                        false,
		"No tests were run.":                               true,
		"Tests: 40 passed, 0 failed.":                      false,
		"Fixed the failing test.":                          false,
		"The previously failing test now passes.":          false,
		"The upload fails on an empty file.":               false,
	} {
		if got := Read(message).AdmitsFailure; got != want {
			t.Errorf("%q: got %v, want %v", message, got, want)
		}
	}
}

// BenchmarkLongMessages shows that the time for a byte does not grow with the length of a message.
func BenchmarkLongMessages(b *testing.B) {
	for _, piece := range []string{"tests pass, ", "“a. ", "- a\n", "it, all "} {
		for _, size := range []int{16 << 10, 1 << 20} {
			b.Run(fmt.Sprintf("%q/%d", piece, size), func(b *testing.B) {
				message := strings.Repeat(piece, size/len(piece))
				b.SetBytes(int64(len(message)))
				for b.Loop() {
					Read(message)
				}
			})
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add("All tests pass, but `go vet` fails.")
	f.Add("Verified:\n- `make lint` (12/12)\n| Tests | ✅ |")
	f.Add("Tests pass, " + strings.Repeat("é", 200))
	f.Fuzz(func(t *testing.T, message string) {
		for _, claim := range Read(message).Claims {
			isOneShortLine := len(claim.Sentence) <= maxSentenceBytes && !strings.ContainsAny(claim.Sentence, "\r\n")
			isKnownKind := slices.Contains([]string{"test", "build", "lint", "types"}, claim.Kind)
			if !isOneShortLine || !isKnownKind || !utf8.ValidString(claim.Sentence) {
				t.Errorf("malformed claim %+v", claim)
			}
		}
	})
}
