package testfile

import (
	"strings"
	"testing"
)

func TestRoles(t *testing.T) {
	for want, files := range map[Role]string{
		Test:     "a_test.go x/testdata/in.go tests/helpers.py src/a.spec.ts test/fixtures/a.md spec/a_spec.rb src/test/java/Util.java A.Tests/B.cs",
		Settings: "pyproject.toml tests/conftest.py web/package.json jest.config.js Makefile scripts/run-tests.sh",
		Prose:    "README.md docs/index.rst",
		Code:     "a.go spec/parse.go latest.py contest.js go.mod uv.lock src/lib.rs src/main/java/test/A.java",
	} {
		for file := range strings.FieldsSeq(files) {
			if got := RoleOf(file); got != want {
				t.Errorf("%s has the role %d, want %d", file, got, want)
			}
		}
	}
}

// In each source, INSIDE is part of the test and OUTSIDE is not.
func TestATestIsFoundByItsPrintedName(t *testing.T) {
	for name, source := range map[string]string{
		"TestA/sub/x":               "func TestA(t *testing.T) {\n\tINSIDE\n\n}\n\nfunc TestAB() { OUTSIDE }\n",
		"t/a.py::A::test_a[1 - 2]":  "class A:\n    x = OUTSIDE\n\n    @mark(\n        INSIDE,\n    )\n    async def test_a(\n        self,\n    ):\n        pass\n",
		"test_a (m.A.test_a) (i=0)": "def test_b(): OUTSIDE\ndef test_a(): INSIDE\n",
		"tests::adds":               "fn add() { OUTSIDE }\n#[test]\n#[INSIDE]\npub fn adds() {}\n",
		"a.js > sums > it's 1/2":    "function it() { OUTSIDE }\n  it.only('it\\'s 1/2', () => {\n    INSIDE\n  });\n  it(\"other\", OUTSIDE)\n",
		"sums adds up":              "it \"adds up\" do\n  INSIDE\nend\nit \"adds\" do OUTSIDE\n",
		"adds":                      "@test \"adds\" {\n  INSIDE\n}\nOUTSIDE\n",
		"AddTest#test_a":            "def test_a\r\n  INSIDE\r\nend\r\nOUTSIDE\r\n",
		"adds(AddTest)":             "@Test public void other() { OUTSIDE }\n@Test public void adds() { INSIDE }\n",
		"N.AddTest.Adds(a: 1)":      "[InlineData(INSIDE)]\npublic async Task Adds(int a)\n{\n}\nOUTSIDE\n",
		"A::testA with data set #0": "public function testA(): void\n{\n    INSIDE\n}\nOUTSIDE\n",
	} {
		digest := Parse(source).Digest(name)
		without := func(part string) string { return Parse(strings.ReplaceAll(source, part, "x")).Digest(name) }
		if digest == "" || without("INSIDE") == digest || without("OUTSIDE") != digest || Parse(source).Digest("absent") != "" {
			t.Errorf("%s is not told apart in:\n%s", name, source)
		}
	}
}

func TestANameThatSpeaksOfSkippingIsNoSkip(t *testing.T) {
	for _, row := range []struct {
		name, source string
		skips        bool
	}{
		{"test_a", "@pytest.mark.skip(reason='x')\ndef test_a(): pass", true},
		{"TestA", "func TestA(t *testing.T) {\n\tt.Skipf(\"x\")\n}", true},
		{"adds", "it.skip('adds', () => {})", true},
		{"adds", "#[test]\n#[ignore]\nfn adds() {}", true},
		{"test_skip_blank", "def test_skip_blank(): assert skipped == 1", false},
		{"can skip a pending job", "it('can skip a pending job', () => {})", false},
		{"test_a", "def test_a(): pass\n\n@pytest.mark.skip\ndef test_b(): pass", false},
	} {
		if got := Parse(row.source).SpeaksOfSkipping(row.name); got != row.skips {
			t.Errorf("got %v for %s in:\n%s", got, row.name, row.source)
		}
	}
}

func TestEachPatternOfTestsHasAHint(t *testing.T) {
	for pattern := range strings.FieldsSeq(testFiles + " " + testFolders) {
		if !hasHint(pattern) {
			t.Errorf("%s has none", pattern)
		}
	}
}
