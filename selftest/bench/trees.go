//go:build linux

package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

// repository returns a clean, committed repository. fill writes its files, unless an earlier run has left it.
func (b *bench) repository(name string, fill func(dir string)) string {
	dir := filepath.Join(b.dir, name)
	if _, err := os.Stat(filepath.Join(dir, ".git")); err != nil {
		check(os.MkdirAll(dir, 0o755))
		fill(dir)
		b.run(shell(dir, "git init -q; git config gc.auto 0; git -c core.compression=0 add -A; git commit -qm tree"))
		syscall.Sync()
	}
	b.run(shell(dir, "git reset -q --hard; git clean -qfdx"))
	b.settle(dir)
	return dir
}

// settle waits until devstate and Git trust the files' times, and lets Git refresh its index.
func (b *bench) settle(dir string) {
	time.Sleep(2100 * time.Millisecond)
	b.run(in(dir, "git status"))
}

func generatedFile(i int) string {
	return fmt.Sprintf("module%03d/package%02d/source_file_%06d.go", i/1000, i/25%40, i)
}

// tree returns a generated repository with 25 files to a folder, of 5.8 KB on average.
func (b *bench) tree(files int) string {
	return b.repository(fmt.Sprint("tree-", files), generate(files))
}

func generate(files int) func(dir string) {
	return func(dir string) {
		random := rand.New(rand.NewPCG(1, 2))
		filler := strings.Repeat("\tresult = append(result, transform(value))\n", 300)
		for i := range files {
			path := filepath.Join(dir, generatedFile(i))
			check(os.MkdirAll(filepath.Dir(path), 0o755))
			check(os.WriteFile(path, fmt.Appendf(nil, "// file %d\n%s", i, filler[:random.IntN(11_600)]), 0o644))
		}
		check(os.WriteFile(filepath.Join(dir, ".gitignore"), []byte("*.log\n/build/\n"), 0o644))
	}
}

// goSource is a copy of the Go installation's own source.
func (b *bench) goSource() string {
	return b.repository("go-source", func(dir string) {
		root := strings.TrimSpace(string(must(exec.Command("go", "env", "GOROOT").Output())))
		b.run(command{dir: dir, argv: []string{"cp", "-r", "--no-preserve=mode", root + "/src", root + "/test", "."}})
	})
}

func appendLine(dir, name string) {
	file := must(os.OpenFile(filepath.Join(dir, name), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644))
	must(file.WriteString("// edited\n"))
	check(file.Close())
}

// testOutput writes 1 GiB of what go test -v prints.
func (b *bench) testOutput() string {
	path := filepath.Join(b.dir, "test-output")
	if _, err := os.Stat(path); err == nil {
		return path
	}
	var block []byte
	for i := 0; len(block) < 1<<20; i++ {
		block = fmt.Appendf(block, "=== RUN   TestCase%05d\n    case_test.go:%d: the value is as expected\n--- PASS: TestCase%05[1]d (0.00s)\n", i, i%900)
	}
	file := must(os.Create(path))
	for range 1 << 10 {
		must(file.Write(block))
	}
	must(file.WriteString("PASS\nok  \texample.com/bench\t1.000s\n"))
	check(file.Close())
	syscall.Sync()
	return path
}
