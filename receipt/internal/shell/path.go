package shell

import "mvdan.cc/sh/v3/syntax"

// A path is the state of the shell on one way through a script. It is
// comparable, so that ways which meet again are followed once.
type path struct {
	options
	failing bool // whether $? is other than 0
	flow    flow

	loss loss
	// cause is the first thing that could hide the loss.
	cause cause

	// Bit i stands for the variable that analysis.slots numbers i.
	known, nonzero uint64
	// saved is set once an exit status has been put in a variable.
	saved bool

	onExit, onError *syntax.File
}

// flow is where control is heading.
type flow uint8

const (
	onward flow = iota
	breaking
	continuing
	returning
	exiting
)

// loss is what a status of 0 would hide.
type loss uint8

const (
	nothing loss = iota
	// answer is a question answered no, as in `[ -f x ] && echo found`. It is a
	// failed check only if no work follows.
	answer
	failure
)

// blame records what may hide the loss. The first cause stays.
func (p path) blame(why cause) path {
	if p.loss != nothing && p.cause == noCause {
		p.cause = why
	}
	return p
}

func (p path) withStatus(failing bool) path {
	p.failing = failing
	return p
}

// forgive forgets a question's answer.
func (p path) forgive() path {
	if p.loss == answer {
		p.loss, p.cause = nothing, noCause
	}
	return p
}

// losing returns the path on which a command fails.
func (p path) losing(lost loss) path {
	if lost > p.loss {
		p.loss, p.cause = lost, noCause
	}
	return p.withStatus(true)
}

// orLosing returns the paths on which a command succeeds and fails.
func (p path) orLosing(lost loss) []path { return []path{p.withStatus(false), p.losing(lost)} }

// after returns p with the status and the loss of a subshell that has ended on child.
func (p path) after(child path) path {
	p.failing, p.loss, p.cause = child.failing, child.loss, child.cause
	return p
}

// each follows every path with step, and drops duplicates.
func each(paths []path, step func(path) []path) []path {
	var next []path
	seen := map[path]bool{}
	for _, p := range paths {
		for _, q := range step(p) {
			if !seen[q] {
				seen[q] = true
				next = append(next, q)
			}
		}
	}
	return next
}

// then is each for the paths that go onward. The others pass unchanged.
func then(paths []path, step func(path) []path) []path {
	return each(paths, func(p path) []path {
		if p.flow != onward {
			return []path{p}
		}
		return step(p)
	})
}

func mapped(paths []path, change func(path) path) []path {
	return each(paths, func(p path) []path { return []path{change(p)} })
}
