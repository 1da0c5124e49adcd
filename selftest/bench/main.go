//go:build linux

// Bench measures devstate beside what it must keep up with, and prints the table of
// docs/contributing/performance.md. Each pair runs interleaved, as whole processes; figures are medians.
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
	only := flag.String("only", "", "run only the groups that match: status, verify, small, capture, history, real, scale, snapshots, stamps, output, board, notes, words, home, narrow, disk, receipts")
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
		{"status", func() { b.statusRows(b.tree(b.files), count(b.files)+" files", statusTargets{0.58, 0.6, 0.62, 0.9}) }},
		{"verify", b.verifyRows}, {"small", b.smallRows}, {"capture", b.captureRows}, {"history", b.historyRows},
		{"real", b.realTreeRows}, {"scale", b.scaleRow}, {"snapshots", b.snapshotsRow}, {"stamps", b.stampsRow}, {"output", b.outputRows},
		{"board", b.boardRows}, {"notes", b.notesRows}, {"words", b.wordsRows}, {"home", b.homeRows},
		{"narrow", b.narrowRow}, {"disk", b.diskRow}, {"receipts", b.receiptsRows},
	} {
		if selected.MatchString(group.name) {
			check(os.RemoveAll(b.home()))
			check(os.Mkdir(b.home(), 0o700))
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
		"PATH=" + os.Getenv("PATH"), "HOME=" + b.home(), "CLAUDE_PID=7", "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=bench", "GIT_AUTHOR_EMAIL=bench@example.com", "GIT_COMMITTER_NAME=bench", "GIT_COMMITTER_EMAIL=bench@example.com",
	}
}

// home is emptied for each group, so that none sees the sessions of another.
func (b *bench) home() string { return filepath.Join(b.dir, "home") }

func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
