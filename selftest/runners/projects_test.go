//go:build live

package runners

// A project is a small library in testdata, as its ecosystem's users keep it. Its source adds with "a + b",
// and its test "adds" expects a 5.
type project struct {
	name, archive    string
	source, testFile string
	// The commands are split at spaces. setUp runs before the first commit.
	setUp, test string
	// noMatch are the arguments that filter every test out.
	noMatch string
	// noMatchFails says that the runner itself takes an empty selection for a failure.
	noMatchFails bool
	// firstRunWrites is a file that the first run creates, and Git does not ignore.
	firstRunWrites string
	// usesNodeModules is for a runner that the project imports.
	usesNodeModules bool
}

var (
	goProject = project{
		name: "go test", archive: "go", source: "add.go", testFile: "add_test.go",
		test: "go test ./...", noMatch: "-run NoSuchTest",
	}
	pytestProject = project{
		name: "pytest", archive: "pytest", source: "add.py", testFile: "test_add.py",
		test: "pytest", noMatch: "-k no_such_test", noMatchFails: true,
	}
	rustProject = project{
		name: "cargo test", archive: "cargo", source: "src/lib.rs", testFile: "src/lib.rs",
		test: "cargo test", noMatch: "no_such_test", firstRunWrites: "Cargo.lock",
	}
)

var projects = []project{
	{
		name: "Gradle", archive: "java", source: "src/main/java/Add.java", testFile: "src/test/java/AddTest.java",
		test: "gradle test", noMatch: "--tests NoSuchTest", noMatchFails: true,
	},
	{
		name: "Maven", archive: "java", source: "src/main/java/Add.java", testFile: "src/test/java/AddTest.java",
		test: "mvn test", noMatch: "-Dtest=NoSuchTest", noMatchFails: true,
	},
	{
		name: "dotnet test", archive: "dotnet", source: "Add.cs", testFile: "tests/Adapter.cs",
		test: "dotnet test", noMatch: "--filter NoSuchTest",
	},
	goProject, pytestProject, rustProject,
	{
		name: "gotestsum", archive: "go", source: "add.go", testFile: "add_test.go",
		test: "gotestsum -- ./...", noMatch: "-run NoSuchTest",
	},
	{
		name: "unittest", archive: "unittest", source: "add.py", testFile: "test_add.py",
		test: "python -m unittest", noMatch: "-k no_such_test", noMatchFails: true,
	},
	{
		name: "cargo nextest", archive: "cargo", source: "src/lib.rs", testFile: "src/lib.rs",
		setUp: "cargo generate-lockfile", test: "cargo nextest run", noMatch: "no_such_test", noMatchFails: true,
	},
	{
		name: "node --test", archive: "node", source: "add.js", testFile: "add.test.js",
		test: "npm test", noMatch: "-- --test-name-pattern=no_such_test",
	},
	{
		name: "Jest", archive: "jest", source: "add.js", testFile: "add.test.js",
		test: "npm test", noMatch: "-- --testNamePattern=no_such_test",
	},
	{
		name: "Vitest", archive: "vitest", source: "add.js", testFile: "add.test.mjs",
		test: "npm test", noMatch: "-- --testNamePattern=no_such_test",
	},
	{
		name: "Mocha", archive: "mocha", source: "add.js", testFile: "test/add.js",
		test: "mocha", noMatch: "--grep no_such_test",
	},
	{
		name: "AVA", archive: "ava", source: "add.js", testFile: "test/add.js", usesNodeModules: true,
		test: "ava", noMatch: "--match no_such_test", noMatchFails: true,
	},
	{
		name: "Bun", archive: "bun", source: "add.js", testFile: "add.test.js",
		test: "bun test", noMatch: "-t no_such_test", noMatchFails: true,
	},
	{
		name: "Playwright", archive: "playwright", source: "add.js", testFile: "add.spec.js", usesNodeModules: true,
		test: "playwright test", noMatch: "-g no_such_test", noMatchFails: true,
	},
	{
		name: "Bats", archive: "bats", source: "add.sh", testFile: "test/add.bats",
		test: "bats test", noMatch: "-f no_such_test",
	},
	{
		name: "RSpec", archive: "rspec", source: "lib/add.rb", testFile: "spec/add_spec.rb",
		test: "rspec", noMatch: "-e no_such_test",
	},
	{
		name: "Minitest", archive: "minitest", source: "lib/add.rb", testFile: "test/add_test.rb",
		test: "ruby test/add_test.rb", noMatch: "-n no_such_test",
	},
	{
		name: "PHPUnit", archive: "phpunit", source: "add.php", testFile: "tests/AddTest.php",
		test: "phpunit tests", noMatch: "--filter no_such_test",
	},
	{
		name: "CTest", archive: "ctest", source: "add.sh", testFile: "add.sh",
		setUp: "cmake -B build", test: "ctest --test-dir build", noMatch: "-R no_such_test",
	},
	workspace("pnpm", "pnpm -r --no-bail test", ""),
	workspace("turbo", "turbo run test --continue", "--filter=!*"),
	workspace("nx", "nx run-many -t test --output-style=stream", "--exclude=a,b"),
	workspace("mise", "mise run -c test:*", ""),
}

func workspace(name, test, noMatch string) project {
	return project{name: name, archive: "workspace", source: "a/add.js", testFile: "a/test/add.js", usesNodeModules: true, test: test, noMatch: noMatch}
}
