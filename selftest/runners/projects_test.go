//go:build live

package runners

// A project is a small library as its ecosystem's users keep it. Its source adds with "a + b".
type project struct {
	name    string
	source  string
	files   map[string]string
	version []string
	test    []string
	// noMatch are the arguments that filter every test out.
	noMatch []string
	// noMatchFails says that the runner itself takes an empty selection for a failure.
	noMatchFails bool
	// firstRunWrites is a file that the first run creates, and Git does not ignore.
	firstRunWrites string
}

const pythonIgnore = "__pycache__/\n.pytest_cache/\n"

var goProject = project{
	name: "Go", source: "add.go",
	files: map[string]string{
		".gitignore":       "*.test\n",
		"go.mod":           "module example.com/add\n\ngo 1.21\n",
		"add.go":           "package add\n\nfunc Add(a, b int) int { return a + b }\n",
		"untested/none.go": "package untested\n",
		"add_test.go": `package add

import "testing"

func TestAdds(t *testing.T) {
	if Add(2, 3) != 5 {
		t.Fatal("wrong sum")
	}
}
`,
	},
	version: []string{"go", "version"}, test: []string{"go", "test", "./..."}, noMatch: []string{"-run", "NoSuchTest"},
}

var pytestProject = project{
	name: "Python (pytest)", source: "add.py",
	files: map[string]string{
		".gitignore":  pythonIgnore,
		"add.py":      "def add(a, b):\n    return a + b\n",
		"test_add.py": "from add import add\n\ndef test_adds():\n    assert add(2, 3) == 5\n",
	},
	version: []string{"pytest", "--version"}, test: []string{"pytest"}, noMatch: []string{"-k", "no_such_test"}, noMatchFails: true,
}

var unittestProject = project{
	name: "Python (unittest)", source: "add.py",
	files: map[string]string{
		".gitignore": pythonIgnore,
		"add.py":     pytestProject.files["add.py"],
		"test_add.py": `import unittest
from add import add

class AddTest(unittest.TestCase):
    def test_adds(self):
        self.assertEqual(add(2, 3), 5)
`,
	},
	version: []string{"python", "--version"}, test: []string{"python", "-m", "unittest"}, noMatch: []string{"-k", "no_such_test"}, noMatchFails: true,
}

var rustProject = project{
	name: "Rust", source: "src/lib.rs",
	files: map[string]string{
		".gitignore": "/target\n",
		"Cargo.toml": "[package]\nname = \"add\"\nversion = \"0.1.0\"\nedition = \"2021\"\n",
		"src/lib.rs": "pub fn add(a: i32, b: i32) -> i32 { a + b }\n\n#[test]\nfn adds() { assert_eq!(add(2, 3), 5); }\n",
	},
	version: []string{"cargo", "--version"}, test: []string{"cargo", "test"}, noMatch: []string{"no_such_test"}, firstRunWrites: "Cargo.lock",
}

// javaScript is a project that "npm test" tests.
func javaScript(script, testFile, testSource, filterFlag string, version ...string) project {
	return project{
		name: "JavaScript (" + script + ")", source: "add.js",
		files: map[string]string{
			".gitignore":   "node_modules/\n",
			"package.json": `{"name": "add", "private": true, "scripts": {"test": "` + script + `"}}`,
			"add.js":       "exports.add = (a, b) => a + b;\n",
			testFile:       testSource,
		},
		version: version, test: []string{"npm", "test"}, noMatch: []string{"--", filterFlag + "=no_such_test"},
	}
}

var projects = []project{
	goProject, pytestProject, rustProject,
	javaScript("node --test", "add.test.js", `const { add } = require("./add.js");
require("node:test")("adds", () => require("node:assert").equal(add(2, 3), 5));
`, "--test-name-pattern", "node", "--version"),
	javaScript("jest", "add.test.js", `const { add } = require("./add.js");
test("adds", () => expect(add(2, 3)).toBe(5));
`, "--testNamePattern", "jest", "--version"),
	javaScript("vitest run", "add.test.mjs", `import { expect, test } from "vitest";
import { add } from "./add.js";
test("adds", () => expect(add(2, 3)).toBe(5));
`, "--testNamePattern", "vitest", "--version"),
	unittestProject,
}
