// Fake stands in for a user's command in tests, on every system. Its arguments are steps:
//
//	out TEXT, err TEXT    print TEXT, in which \n is a line end
//	write PATH TEXT       replace a file
//	append PATH TEXT      add a line to a file
//	pid PATH              write the process id to a file
//	await PATH            wait until PATH exists
//	need PATH             exit 1 unless PATH exists
//	flood N               print N numbered lines
//	stdin                 copy stdin to stdout
//	args ...              print the remaining arguments, one to a line
//	child N ...           run the next N arguments in a background process
//	exit N
//
// Under the name go or make it plays that tool instead; see tools.go.
package main

import (
	"bufio"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// patience is how long the process may live, in case a failed test leaves it waiting.
const patience = 2 * time.Minute

type steps []string

func (s *steps) next() string {
	word := (*s)[0]
	*s = (*s)[1:]
	return word
}

func (s *steps) text() string { return strings.ReplaceAll(s.next(), `\n`, "\n") }

func (s *steps) number() int {
	n, err := strconv.Atoi(s.next())
	check(err)
	return n
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func main() {
	time.AfterFunc(patience, func() { log.Fatal("gave up waiting") })
	if tool := tools[strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe")]; tool != nil {
		os.Exit(tool(os.Args[1:]))
	}
	for s := steps(os.Args[1:]); len(s) > 0; {
		s.run(s.next())
	}
}

func (s *steps) run(step string) {
	switch step {
	case "out":
		fmt.Print(s.text())
	case "err":
		fmt.Fprint(os.Stderr, s.text())
	case "write":
		check(os.WriteFile(s.next(), []byte(s.text()), 0o666))
	case "append":
		file, err := os.OpenFile(s.next(), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
		check(err)
		fmt.Fprintln(file, s.text())
		check(file.Close())
	case "pid":
		check(os.WriteFile(s.next(), []byte(strconv.Itoa(os.Getpid())), 0o666))
	case "await":
		for path := s.next(); !exists(path); {
			time.Sleep(5 * time.Millisecond)
		}
	case "need":
		if !exists(s.next()) {
			os.Exit(1)
		}
	case "flood":
		out := bufio.NewWriter(os.Stdout)
		for i := range s.number() {
			fmt.Fprintf(out, "line %09d of the flood\n", i+1)
		}
		check(out.Flush())
	case "stdin":
		_, err := io.Copy(os.Stdout, os.Stdin)
		check(err)
	case "args":
		for len(*s) > 0 {
			fmt.Println(s.next())
		}
	case "child":
		self, err := os.Executable()
		check(err)
		n := s.number()
		cmd := exec.Command(self, (*s)[:n]...)
		*s, cmd.Stdout, cmd.Stderr = (*s)[n:], os.Stdout, os.Stderr
		check(cmd.Start())
	case "exit":
		os.Exit(s.number())
	default:
		log.Fatalf("unknown step %q", step)
	}
}
