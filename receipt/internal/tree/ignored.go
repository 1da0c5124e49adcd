package tree

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"strings"

	"example.com/devstate.git/receipt/git"
)

// An ignoreOracle says which paths Git ignores. It starts Git at the first question and keeps it for the
// rest, since a walk has new questions at each level.
type ignoreOracle struct {
	git.Checkout
	questions *os.File
	answers   *bufio.Reader
	// end waits for Git.
	end func()
}

func (o *ignoreOracle) start(ctx context.Context) error {
	stdin, questions, err := os.Pipe()
	if err != nil {
		return err
	}
	answers, stdout := io.Pipe()
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		err := o.Stream(ctx, stdin, stdout, "check-ignore", "--no-index", "-z", "--stdin", "--verbose", "--non-matching")
		_ = stdin.Close()
		_ = stdout.CloseWithError(cmp.Or(err, errors.New("git check-ignore ended early")))
	}()
	o.questions = questions
	o.answers = bufio.NewReader(answers)
	o.end = func() {
		_ = errors.Join(questions.Close(), answers.Close())
		<-ended
	}
	return nil
}

func (o *ignoreOracle) close() {
	if o.end != nil {
		o.end()
	}
}

// ignored returns those of the paths that Git ignores.
func (o *ignoreOracle) ignored(ctx context.Context, paths []string) (map[string]bool, error) {
	ignored := map[string]bool{}
	if len(paths) == 0 {
		return ignored, nil
	}
	if o.end == nil {
		if err := o.start(ctx); err != nil {
			return nil, err
		}
	}
	// Git answers while it reads. The leading ./ keeps a name that starts with a colon from being pathspec magic.
	go func() { _, _ = o.questions.WriteString("./" + strings.Join(paths, "\x00./") + "\x00") }()
	for _, path := range paths {
		var answer [4]string // the file, the line and the pattern that matched last, and the path
		for i := range answer {
			field, err := o.answers.ReadString(0)
			if err != nil {
				return nil, err
			}
			answer[i] = strings.TrimSuffix(field, "\x00")
		}
		ignored[path] = answer[2] != "" && answer[2][0] != '!'
	}
	return ignored, nil
}
