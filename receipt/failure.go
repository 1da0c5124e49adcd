package receipt

import (
	"cmp"
	"context"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"example.com/devstate.git/receipt/git"
	"example.com/devstate.git/receipt/internal/command"
	"example.com/devstate.git/receipt/internal/kit"
	"example.com/devstate.git/receipt/internal/testfile"
	"example.com/devstate.git/receipt/internal/testrun"
	"example.com/devstate.git/receipt/internal/tree"
)

// A Failure describes the failed tests as their files were at the time. A later pass is compared with it,
// to tell a fix from a weakened test.
type Failure struct {
	Tests []FailedTest `json:"tests"`
	// More means that other tests failed too.
	More bool `json:"more,omitempty"`
	// OnCommittedCode means that nothing but tests and their settings differed from HEAD.
	OnCommittedCode bool `json:"on_committed_code,omitempty"`
}

// A FailedTest is one test of a Failure.
type FailedTest struct {
	Name string `json:"name"`
	// Unit is its Go package, or its file if the output names that.
	Unit string `json:"unit,omitempty"`
	// File is empty if it was not found.
	File string `json:"file,omitempty"`
	// Digest is a hash of the test's text. It is empty if the text was not found, as for a generated name.
	Digest string `json:"digest,omitempty"`
	// Definitions is how many tests and helpers its file had.
	Definitions int `json:"definitions,omitempty"`
	// Cases is how many cases of the test's function the output named, if the test is one of them.
	Cases int `json:"cases,omitempty"`
	// Lines is the length of its file, if that had the case's name in it.
	Lines int `json:"lines,omitempty"`
	// Committed means that the test's text was the same as in HEAD.
	Committed bool `json:"committed,omitempty"`
}

func (t FailedTest) key() testrun.TestName { return testrun.TestName{Unit: t.Unit, Name: t.Name} }

const (
	maxFailedTests = 50
	// These limit the search for a test: how many files are read, and how large each may be.
	maxSearchedFiles = 500
	maxSourceBytes   = 2 << 20
)

func (p *Project) describeFailure(ctx context.Context, r *Receipt, output Output, line command.Line, files *tree.Snapshot) *Failure {
	if r.Tests == nil || r.Tests.FirstFailures == nil || !r.ShowsFailure() {
		return nil
	}
	outcomes := p.outcomes(output, line.Folder)
	tests := failedTests(r, outcomes)
	if len(tests) == 0 {
		return nil
	}
	failure := &Failure{Tests: tests[:min(len(tests), maxFailedTests)]}
	failure.More = len(failure.Tests) < len(tests) || r.Tests.Failed != nil && len(failure.Tests) < *r.Tests.Failed
	inScope := files.Paths()
	p.findTests(failure.Tests, inScope, output)
	p.countCases(failure.Tests, outcomes)

	uncommitted, err := p.tree.Uncommitted(ctx, tree.Scope{}, r.GitHead)
	if err != nil || r.GitHead == "" {
		return failure
	}
	failure.OnCommittedCode = !slices.ContainsFunc(uncommitted, func(file string) bool {
		return roleOf(file, p.shortName(line.Tool)) == testfile.Code && (inScope[file] || !kit.Exists(p.tree.Abs(file)))
	})
	for i, test := range failure.Tests {
		isAsCommitted := !slices.Contains(uncommitted, test.File)
		if test.File == "" { // it may be in any of the tests
			isAsCommitted = !slices.ContainsFunc(uncommitted, func(file string) bool { return testfile.RoleOf(file) == testfile.Test })
		}
		if !isAsCommitted && test.Digest != "" {
			text, _ := git.File(ctx, p.tree.Root, r.GitHead, test.File)
			isAsCommitted = testfile.Parse(text).Digest(test.Name) == test.Digest
		}
		failure.Tests[i].Committed = isAsCommitted
	}
	return failure
}

// roleOf returns a file's role. The script that the check runs counts as settings.
func roleOf(file, script string) testfile.Role {
	if role := testfile.RoleOf(file); role != testfile.Code || file != script {
		return role
	}
	return testfile.Settings
}

// outcomes returns each test's outcome in an output, with units and names spelled as in a FailedTest.
func (p *Project) outcomes(output Output, folder string) map[testrun.TestName]testrun.Outcome {
	outcomes := map[testrun.TestName]testrun.Outcome{}
	for test, outcome := range testrun.List(output.Stdout, output.Stderr, folder).Tests {
		outcomes[testrun.TestName{Unit: p.shortName(filepath.FromSlash(test.Unit)), Name: maskedName(test.Name)}] = outcome
	}
	return outcomes
}

// failedTests returns the failed tests, sorted. It leaves out a file that did not load, and a Go test that
// failed only through its subtests.
func failedTests(r *Receipt, outcomes map[testrun.TestName]testrun.Outcome) (tests []FailedTest) {
	parents := map[testrun.TestName]bool{}
	for test, outcome := range outcomes {
		if outcome == testrun.Failed {
			tests = append(tests, FailedTest{Name: test.Name, Unit: test.Unit})
			parents[testrun.TestName{Unit: test.Unit, Name: path.Dir(test.Name)}] = true
		}
	}
	if tests == nil {
		for _, name := range r.Tests.FirstFailures {
			tests = append(tests, FailedTest{Name: name})
		}
	}
	notLoaded := kit.Regexp(`^\S+\.(py|[cm]?[jt]sx?)$|^Test suite failed to run$|\._FailedTest`)
	tests = slices.DeleteFunc(tests, func(test FailedTest) bool {
		return parents[test.key()] || notLoaded.MatchString(test.Name)
	})
	slices.SortFunc(tests, func(a, b FailedTest) int { return cmp.Or(cmp.Compare(a.Unit, b.Unit), cmp.Compare(a.Name, b.Name)) })
	return tests
}

// findTests gives each test its file, if some file in scope defines it.
func (p *Project) findTests(tests []FailedTest, inScope map[string]bool, output Output) {
	mentioned := map[string]bool{}
	for word := range strings.FieldsFuncSeq(string(output.Stdout)+" "+string(output.Stderr), func(r rune) bool { return strings.ContainsRune(" \t\r\n/\\:()[]'\"", r) }) {
		mentioned[word] = true
	}
	candidates := kit.Keep(slices.Collect(maps.Keys(inScope)), testfile.MayDefine)
	slices.Sort(candidates)
	sources := map[string]testfile.Source{}
	for i := range tests {
		test := &tests[i]
		files := []string{test.Unit}
		if inScope[test.Unit] {
			test.File = Mask(test.Unit)
		} else {
			files = likeliestFirst(candidates, *test, mentioned)
		}
		for _, file := range files {
			if _, isRead := sources[file]; !isRead && len(sources) < maxSearchedFiles {
				sources[file] = testfile.Parse(p.readSource(file))
			}
			if digest := sources[file].Digest(test.Name); digest != "" {
				test.File, test.Digest, test.Definitions = Mask(file), digest, sources[file].Definitions()
				break
			}
		}
	}
}

// likeliestFirst sorts files by how likely they define the test: first the files in its package's folder, then
// the files that the output or the test's name mentions.
func likeliestFirst(files []string, test FailedTest, mentioned map[string]bool) []string {
	likelihood := map[string]int{}
	for _, file := range files {
		folder, name := path.Split(file)
		if strings.HasSuffix("/"+test.Unit+"/", "/"+folder) {
			likelihood[file] = 2 * len(folder)
		}
		if mentioned[name] || strings.Contains(test.Name, strings.TrimSuffix(name, path.Ext(name))) {
			likelihood[file]++
		}
	}
	return slices.SortedStableFunc(slices.Values(files), func(a, b string) int { return likelihood[b] - likelihood[a] })
}

// readSource returns a file's text. It returns "" for a large file, and for a link, which could lead anywhere.
func (p *Project) readSource(file string) string {
	root, err := os.OpenRoot(p.tree.Root)
	if err != nil {
		return ""
	}
	defer root.Close()
	if info, err := root.Lstat(file); err != nil || !info.Mode().IsRegular() || info.Size() > maxSourceBytes {
		return ""
	}
	text, _ := root.ReadFile(file)
	return string(text)
}
