//go:build linux

package main

import (
	"bytes"
	"fmt"
	"log"
	"os"
	"os/exec"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"time"
)

// A command is one side of a pair.
type command struct {
	dir    string
	argv   []string
	stdin  string
	says   string // a figure counts only if the answer was the right one
	before func() // not timed
}

func in(dir, line string) command { return command{dir: dir, argv: strings.Fields(line)} }

func shell(dir, script string) command {
	return command{dir: dir, argv: []string{"bash", "-o", "pipefail", "-ec", script}}
}

func (c command) saying(text string) command {
	c.says = text
	return c
}

// A sample is the time of a process, and the peak memory of it or its largest child.
type sample struct {
	took time.Duration
	peak int64
}

func (b *bench) run(c command) sample {
	if c.before != nil {
		c.before()
	}
	cmd := exec.Command(c.argv[0], c.argv[1:]...)
	var output bytes.Buffer
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = c.dir, b.env, &output, &output
	if c.stdin != "" {
		cmd.Stdin = strings.NewReader(c.stdin)
	}
	began := time.Now()
	err := cmd.Run()
	took := time.Since(began)
	if err != nil || !strings.Contains(output.String(), c.says) {
		log.Panicf("%q in %s: %v; want %q in:\n%.2000s", c.argv, c.dir, err, c.says, &output)
	}
	return sample{took, cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss << 10}
}

// pair prints one row, and returns the highest peak memory of ours.
func (b *bench) pair(measure string, ours command, beside string, theirs command, target float64, runs int) (peak int64) {
	medians, peak := b.interleave(runs, ours, theirs)
	a, z := medians[0], medians[1]
	row(measure, milliseconds(a), beside, milliseconds(z), fmt.Sprintf("%.2f", float64(a)/float64(z)), fmt.Sprint(target), float64(a)/float64(z) <= target)
	return peak
}

// interleave runs some commands in turn. It returns their median times, and the highest peak memory of the first.
func (b *bench) interleave(runs int, commands ...command) (medians []time.Duration, peak int64) {
	// Linux counts the parent's peak memory as the child's too, so ours is lowered and reset.
	debug.FreeOSMemory()
	check(os.WriteFile("/proc/self/clear_refs", []byte("5"), 0))
	times := make([][]time.Duration, len(commands))
	for range runs + 1 {
		for side, c := range commands {
			s := b.run(c)
			times[side] = append(times[side], s.took)
			if side == 0 {
				peak = max(peak, s.peak)
			}
		}
	}
	for _, side := range times {
		medians = append(medians, median(side[1:])) // the first round warms the caches
	}
	return medians, peak
}

// addedCost prints a row for what one command takes beyond another, in starts of devstate.
func (b *bench) addedCost(measure string, with, without, withOneStart command, target float64, runs int) {
	medians, _ := b.interleave(runs, with, without, withOneStart)
	added, start := medians[0]-medians[1], medians[2]-medians[1]
	starts := float64(added) / float64(start)
	row(measure, milliseconds(added), "`devstate --version`", milliseconds(start), fmt.Sprintf("%.2f", starts), fmt.Sprint(target), starts <= target)
}

// alone prints a row whose target is a time.
func (b *bench) alone(measure string, ours command, target time.Duration) {
	times := make([]time.Duration, b.runs+1)
	for i := range times {
		times[i] = b.run(ours).took
	}
	took := median(times[1:]) // the first run warms the caches
	row(measure, milliseconds(took), "", "", "", milliseconds(target), took <= target)
}

func sizeRow(measure string, size, targetMiB int64) {
	row(measure, fmt.Sprintf("%.1f MiB", float64(size)/(1<<20)), "", "", "", fmt.Sprintf("%d MiB", targetMiB), size <= targetMiB<<20)
}

func row(measure, ours, beside, theirs, ratio, target string, met bool) {
	if !met {
		target += " **missed**"
	}
	fmt.Printf("| %s |\n", strings.Join([]string{measure, ours, beside, theirs, ratio, target}, " | "))
}

func median(times []time.Duration) time.Duration {
	slices.Sort(times)
	return times[len(times)/2]
}

func milliseconds(d time.Duration) string {
	if d < 100*time.Millisecond {
		return fmt.Sprintf("%.1f ms", d.Seconds()*1000)
	}
	return count(int(d.Milliseconds())) + " ms"
}

func count(n int) string {
	if n < 1000 {
		return fmt.Sprint(n)
	}
	return fmt.Sprintf("%s,%03d", count(n/1000), n%1000)
}
