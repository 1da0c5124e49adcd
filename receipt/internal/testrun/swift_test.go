package testrun

import "testing"

// These lines are written after public logs. They are no samples of a real run.
func TestSwift(t *testing.T) {
	const (
		noXCTest  = "\t Executed 0 tests, with 0 failures (0 unexpected) in 0.000 (0.001) seconds\n"
		noTesting = "✔ Test run with 0 tests in 0 suites passed after 0.001 seconds.\n"
	)
	for _, c := range []struct{ output, want string }{
		{noXCTest + noTesting + "** TEST SUCCEEDED **\n", " none"},
		{"\t Executed 2 tests, with 2 tests skipped and 0 failures (0 unexpected) in 0.1 (0.1) seconds\n", " none"},
		{"warning: No matching test cases were run\n", " none"},
		{"\t Executed 2 tests, with 0 failures (0 unexpected) in 0.1 (0.1) seconds\n" + noTesting, ""},
		{noXCTest + "\U0010105B  Test run with 3 tests passed after 0.2 seconds.\n", ""},
		{"[1/1] Testing App.Sums/testAdds\n" + noTesting, ""},
		{noXCTest + "Test case 'Sums.adds()' passed on 'My Mac' (0.1 seconds)\n", ""},
		{noXCTest + "✘ Test run with 3 tests failed after 0.2 seconds with 1 issue.\n", " failures"},
		{"** TEST EXECUTE FAILED **\n", " failures"},
		{"Test Case 'Sums.testAdds' failed (0.1 seconds)\nTest Suite 'All tests' failed at noon\n", " failures: Sums.testAdds"},
	} {
		if got := describe(read(c.output, "", 100)); got != "Swift tests ?/?/?"+c.want {
			t.Errorf("%q: got %q, want it to end in %q", c.output, got, c.want)
		}
	}
}
