package main

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// tools imitate go and make, for tests that need hundreds of runs. A package is a folder, and a test is a
// file in it whose name begins with Test. TestSlow needs the tag slow, and go vet reads the file Vet.
// A file that begins with "broken" fails.
//
// If FAKE_JOURNAL names a file, each test or Vet file adds a line there: its path, and true if it passed.
var tools = map[string]func(args []string) int{"go": goTool, "make": makeTool}

func makeTool(args []string) int {
	recipes := map[string]string{"test": "test ./...", "test-verbose": "test -v ./...", "test-quick": "test -v -run TestOne ./...", "test-anyway": "test ./..."}
	exitCode := goTool(strings.Fields(recipes[args[0]]))
	if args[0] == "test-anyway" {
		return 0
	}
	return exitCode
}

type goOptions struct {
	verbose   bool
	run, tags string
}

func goTool(args []string) (exitCode int) {
	var options goOptions
	flags := flag.NewFlagSet("go", flag.ExitOnError)
	flags.BoolVar(&options.verbose, "v", false, "")
	flags.StringVar(&options.run, "run", "Test", "")
	flags.StringVar(&options.tags, "tags", "", "")
	check(flags.Parse(slices.Concat(strings.Fields(os.Getenv("GOFLAGS")), args[1:])))
	vetFiles, err := filepath.Glob(filepath.Join(strings.Replace(flags.Arg(0), "...", "*", 1), "Vet"))
	check(err)
	if len(vetFiles) == 0 {
		fmt.Printf("FAIL\t%s [setup failed]\n", flags.Arg(0))
		return 1
	}
	for _, vetFile := range vetFiles {
		if args[0] == "vet" && !passes(vetFile) || args[0] == "test" && !options.test(filepath.Dir(vetFile)) {
			exitCode = 1
		}
	}
	return exitCode
}

func (o goOptions) test(pkg string) (passed bool) {
	files, err := filepath.Glob(filepath.Join(pkg, o.run+"*"))
	check(err)
	files = slices.DeleteFunc(files, func(file string) bool { return filepath.Base(file) == "TestSlow" && o.tags != "slow" })
	passed = true
	for _, file := range files {
		if !passes(file) {
			passed = false
			fmt.Printf("--- FAIL: %s (0.00s)\n", filepath.Base(file))
		} else if o.verbose {
			fmt.Printf("--- PASS: %s (0.00s)\n", filepath.Base(file))
		}
	}
	switch {
	case len(files) == 0:
		fmt.Printf("ok  \tm/%s\t0.001s [no tests to run]\n", pkg)
	case passed:
		fmt.Printf("ok  \tm/%s\t0.001s\n", pkg)
	default:
		fmt.Printf("FAIL\nFAIL\tm/%s\t0.001s\n", pkg)
	}
	return passed
}

func passes(file string) bool {
	text, err := os.ReadFile(file)
	check(err)
	passed := !strings.HasPrefix(string(text), "broken")
	if journal := os.Getenv("FAKE_JOURNAL"); journal != "" {
		(&steps{journal, fmt.Sprint(file, " ", passed)}).run("append")
	}
	return passed
}
