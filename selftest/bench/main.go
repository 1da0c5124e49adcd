//go:build linux

// Bench measures devstate beside what it must keep up with, and prints the table of
// docs/performance.md. Each pair runs interleaved, as whole processes; figures are medians.
//
//	go run ./selftest/bench [-only REGEXP] [-runs N] [-dir DIR]
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
)

// A bench is the scratch folder and the settings of one run.
type bench struct {
	dir   string
	runs  int
	files int
	env   []string
}

func main() {
	log.SetFlags(0)
	var b bench
	only := flag.String("only", "", "run only the groups that match: status, snapshots, narrow, verify, small, capture, receipts, scale, output, disk, real, home, words, line, stamps, board, notes")
	flag.IntVar(&b.runs, "runs", 21, "runs of each side of a pair")
	flag.IntVar(&b.files, "files", 100_000, "files in the large tree")
	flag.StringVar(&b.dir, "dir", "", "keep the generated trees in this folder, and use them again")
	flag.Parse()
	selected := regexp.MustCompile(*only)
	if b.dir == "" {
		b.dir = must(os.MkdirTemp("", "devstate-bench"))
		defer os.RemoveAll(b.dir)
	}
	b.dir = must(filepath.Abs(b.dir))
	b.build()
	fmt.Println("| Measure | devstate | Beside | Its figure | Ratio | Target |\n|---|--:|---|--:|--:|--:|")
	for _, group := range []struct {
		name string
		run  func()
	}{
		{"status", func() { b.statusRows(b.tree(b.files), count(b.files)+" files", statusTargets{0.68, 0.7, 0.9}) }},
		{"snapshots", b.snapshotsRow}, {"narrow", b.narrowRow}, {"verify", b.verifyRows}, {"small", b.smallRows}, {"capture", b.captureRows}, {"receipts", b.receiptsRows},
		{"scale", b.scaleRow}, {"output", b.outputRows}, {"disk", b.diskRow}, {"real", b.realTreeRows},
		{"home", b.homeRows}, {"words", b.wordsRows}, {"line", b.lineRow}, {"stamps", b.stampsRow}, {"board", b.boardRows}, {"notes", b.notesRows},
	} {
		if selected.MatchString(group.name) {
			group.run()
		}
	}
}

func (b *bench) build() {
	bin := filepath.Join(b.dir, "bin")
	cmd := exec.Command("go", "build", "-o", filepath.Join(bin, "devstate"), "example.com/devstate.git/cmd/devstate")
	cmd.Env, cmd.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	check(cmd.Run())
	check(os.Setenv("PATH", bin+":"+os.Getenv("PATH")))
	b.env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + b.dir, "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=bench", "GIT_AUTHOR_EMAIL=bench@example.com", "GIT_COMMITTER_NAME=bench", "GIT_COMMITTER_EMAIL=bench@example.com",
	}
}

func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
