//go:build linux

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// boardRows times the board of 10 worktrees, each with 10 sessions that have their own item and check.
func (b *bench) boardRows() {
	const worktrees, sessionsEach = 10, 10
	dir, all := b.tree(b.files/10), filepath.Join(b.dir, "worktrees")
	check(os.RemoveAll(all))
	b.run(in(dir, "git worktree prune"))
	for i := range worktrees {
		b.run(in(dir, "git worktree add -q --detach "+filepath.Join(all, fmt.Sprint(i))))
	}
	b.settle(dir)
	b.run(shell(all, `for worktree in *; do git -C "$worktree" status; done`))
	for i := range worktrees * sessionsEach {
		script := fmt.Sprintf("export DEVSTATE_SESSION=s%d; devstate init; devstate add a A; devstate start a; devstate verify -- true %d", i/worktrees, i)
		b.run(shell(filepath.Join(all, fmt.Sprint(i%worktrees)), script).saying("FRESH"))
	}
	tenCalls := shell(all, `for worktree in *; do cd "$worktree"; devstate status --session s0; cd ..; done`).saying("1 check FRESH")
	const headline = "100 sessions in 10 worktrees, 0 in need"
	b.pair("`sessions --all`, 100 sessions in 10 worktrees of "+count(b.files/10)+" files", in(dir, "devstate sessions --all").saying(headline),
		"`status` once in each worktree", tenCalls, 2, b.runs)
	b.pair("`report --all` on the same", in(dir, "devstate report --all").saying(headline), "the same", tenCalls, 2, b.runs)
	b.pair("`report --all --format html` on the same", in(dir, "devstate report --all --format html").saying(headline), "the same", tenCalls, 2, b.runs)
	check(os.RemoveAll(all))
	b.run(in(dir, "git worktree prune"))
}

// notesRows times 10,000 project notes, which are slower than a session's. Each is about one of 100 files.
func (b *bench) notesRows() {
	dir := b.verified(b.tree(100))
	folder := filepath.Join(dir, "DEV_STATE", "notes")
	check(os.Mkdir(folder, 0o755))
	for i := range 10_000 {
		text := fmt.Sprintf("Kind: rule\nDate: 2026-03-01\nAbout: %s (was 00)\n\nKeep the parser free of global state, as case %d shows.\n", generatedFile(i%100), i)
		check(os.WriteFile(filepath.Join(folder, fmt.Sprint(i, ".txt")), []byte(text), 0o644))
	}
	b.alone("`notes parser`, which finds all of 10,000 project notes", in(dir, "devstate notes parser").saying("case 9999 shows"), time.Second)
	b.alone("`status --compact` with those as its rules", in(dir, status).saying("more project rules"), time.Second)
}
