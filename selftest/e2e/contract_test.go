package e2e

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// The contract is a set of facts, one to a line, in the form "SUBJECT = VALUE". Each kind of fact
// has two files in testdata/contract. KIND.released is what users have been promised, and no
// flag rewrites it. KIND.unreleased is what was added since, and can still be taken back.
// The flags have the same test in cmd/internal/cli, where their types can be seen.
var updateContract = flag.Bool("update-contract", false, "rewrite the unreleased part of the contract")

func readFacts(t *testing.T, path string) []string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil && !os.IsNotExist(err) {
		t.Fatal(err)
	}
	return strings.FieldsFunc(string(data), func(r rune) bool { return r == '\n' })
}

// compareFacts returns how present breaks what was released, and what it adds to that. A second
// value for a released subject is a break too: a JSON key may not start to be null.
func compareFacts(released, present []string) (breaks, added []string) {
	releasedSubjects := map[string]bool{}
	for _, fact := range released {
		subject, _, _ := strings.Cut(fact, " = ")
		releasedSubjects[subject] = true
		if !slices.Contains(present, fact) {
			breaks = append(breaks, "released, but gone: "+fact)
		}
	}
	for _, fact := range slices.Compact(slices.Sorted(slices.Values(present))) {
		subject, _, _ := strings.Cut(fact, " = ")
		switch {
		case slices.Contains(released, fact):
		case releasedSubjects[subject]:
			breaks = append(breaks, "released with another value: "+fact)
		default:
			added = append(added, fact)
		}
	}
	return breaks, added
}

func holdToContract(t *testing.T, kind string, present []string) {
	t.Helper()
	base := filepath.Join("testdata", "contract", kind)
	breaks, added := compareFacts(readFacts(t, base+".released"), present)
	for _, broken := range breaks {
		t.Error(broken)
	}
	if *updateContract {
		writeFacts(t, base+".unreleased", added)
	}
	gone, unknown := compareFacts(readFacts(t, base+".unreleased"), added)
	for _, fact := range slices.Concat(gone, unknown) {
		t.Errorf("if this is meant, run the test with -update-contract: %s", strings.TrimPrefix(fact, "released, but "))
	}
}

func writeFacts(t *testing.T, path string, facts []string) {
	t.Helper()
	err := os.RemoveAll(path)
	if err == nil && len(facts) > 0 {
		err = os.WriteFile(path, []byte(strings.Join(facts, "\n")+"\n"), 0o644)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func TestWhatBreaksTheContract(t *testing.T) {
	t.Parallel()
	released := []string{"key = string"}
	for _, c := range []struct {
		name          string
		present       []string
		breaks, added int
	}{
		{"the same", []string{"key = string"}, 0, 0},
		{"something more", []string{"key = string", "other = number"}, 0, 1},
		{"gone", nil, 1, 0},
		{"changed", []string{"key = number"}, 2, 0},
		{"widened", []string{"key = string", "key = null"}, 1, 0},
	} {
		breaks, added := compareFacts(released, c.present)
		if len(breaks) != c.breaks || len(added) != c.added {
			t.Errorf("%s: breaks %q, adds %q", c.name, breaks, added)
		}
	}
}
