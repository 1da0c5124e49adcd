package command

import (
	"slices"
	"strings"

	"example.com/devstate.git/receipt/internal/kit"
)

// A remote runs a command in a container or on another machine. The command follows the remote's options and
// one operand, which names the place.
type remote struct {
	name string
	// switches are its options that take no value. Any other is taken to have one.
	switches string
}

const containerSwitches = "-i -t -T -it -ti -d --rm --init --interactive --tty --no-TTY --no-tty --privileged --no-deps --build --service-ports --remove-orphans -q --quiet"

var remotes = []remote{
	{"docker compose exec", containerSwitches}, {"docker compose run", containerSwitches},
	{"docker-compose exec", containerSwitches}, {"docker-compose run", containerSwitches},
	{"docker exec", containerSwitches}, {"docker run", containerSwitches},
	{"podman exec", containerSwitches}, {"podman run", containerSwitches},
	{"kubectl exec", containerSwitches},
	{"ssh", "-t -tt -T -A -q -n -v -C -4 -6"},
}

// readElsewhere reports whether the words run a check in a container or on another machine, and if so reads them.
// The paths there are not this machine's, so the line keeps only the check's kind, and whether it is narrowed.
func (l *Line) readElsewhere(words []string) bool {
	for _, r := range remotes {
		inner := r.commandIn(words)
		if inner == nil {
			continue
		}
		there := Read(inner, l.Folder)
		if r.name == "ssh" {
			there = Read([]string{"sh", "-c", strings.Join(inner, " ")}, l.Folder)
		}
		place := words[:len(words)-len(inner)]
		l.RunsElsewhere = true
		l.wraps = true
		l.row = &scriptArguments
		l.Tool = r.name + " " + there.Tool
		l.Options = append(l.Options, strings.Join(slices.Concat(place, there.Options), " "))
		l.take(meaning{kind: there.Kind, changes: there.Changes || hasOneOf("-d --detach", place), builds: there.Builds, readsProse: there.ReadsProse})
		if there.Narrowed() {
			l.Filters = append(l.Filters, strings.Join(inner, " "))
		} else {
			l.Options = append(l.Options, strings.Join(inner, " "))
		}
		return true
	}
	return false
}

// commandIn returns the command that the words give to this remote, or nil.
func (r remote) commandIn(words []string) []string {
	program, subcommands, _ := strings.Cut(r.name, " ")
	if programName(words[0]) != program {
		return nil
	}
	args := words[1:]
	for subcommand := range strings.FieldsSeq(subcommands) {
		args = r.afterOptions(args)
		if len(args) == 0 || args[0] != subcommand {
			return nil
		}
		args = args[1:]
	}
	args = r.afterOptions(args)
	if len(args) < 2 {
		return nil
	}
	if dashes := slices.Index(args, "--"); program == "kubectl" && dashes >= 0 && dashes+1 < len(args) {
		return args[dashes+1:]
	}
	return args[1:]
}

func (r remote) afterOptions(args []string) []string {
	for len(args) > 0 && isOption(args[0]) {
		takesValue := !kit.Among(r.switches, args[0]) && !strings.Contains(args[0], "=") && args[0] != "--" && len(args) > 1
		args = args[1:]
		if takesValue {
			args = args[1:]
		}
	}
	return args
}
