package command

import (
	"strings"

	"example.com/devstate.git/receipt/internal/kit"
)

// A wrapper runs the command that follows its own arguments.
type wrapper struct {
	name string
	// operands is how many words of its own precede the command.
	operands int
	// loadsVariables means that it gives the command variables from a file or a vault.
	loadsVariables bool
	flags
}

var wrappers = []wrapper{
	{name: "env", flags: flags{folder: "-C= --chdir=", other: "-u= --unset= -i -"}},
	{name: "cross-env"},
	{name: "timeout", operands: 1, flags: flags{harmless: "-k= --kill-after= -s= --signal= --foreground --preserve-status"}},
	{name: "time", flags: flags{harmless: "-p -f= -o="}},
	{name: "nice", flags: flags{harmless: "-n="}},
	{name: "nohup"},
	{name: "stdbuf", flags: flags{harmless: "-i= -o= -e="}},
	{name: "xvfb-run", flags: flags{harmless: "-a --auto-servernum"}},
	{name: "go tool"},
	{name: "python -m", flags: flags{harmless: "-u -B", other: "-W= -X= -O -I"}},
	{name: "coverage run -m", flags: flags{harmless: "--branch --source= -p -a"}},
	{name: "uv run", flags: flags{
		harmless: "--frozen --locked --no-sync --offline -m", folder: "--directory=",
		other: "--extra= --group= --with= -p= --python= --project= --package= --env-file=",
	}},
	{name: "uvx", flags: flags{other: "--from= --with= -p= --python="}},
	{name: "poetry run", flags: flags{folder: "-C= --directory="}},
	{name: "pipenv run"},
	{name: "pdm run"},
	{name: "npx", flags: flags{harmless: "-y --yes --no --no-install", other: "-p= --package= -w= --workspace="}},
	{name: "npm exec", flags: flags{harmless: "-y --yes --no", other: "--package= -w= --workspace= --prefix="}},
	{name: "pnpm exec", flags: flags{folder: "-C= --dir=", other: "-F= --filter="}},
	{name: "pnpm dlx"},
	{name: "yarn exec"},
	{name: "bunx"},
	{name: "bun x"},
	{name: "bundle exec"},
	{name: "php", flags: flags{other: "-d="}},
	{name: "mise exec --"},
	{name: "mise x --"},
	{name: "asdf exec"},
	{name: "corepack"},
	{name: "pixi run", flags: flags{other: "-e= --environment="}},
	{name: "conda run", flags: flags{harmless: "--no-capture-output --live-stream", other: "-n= --name= -p= --prefix="}},
	{name: "caffeinate", flags: flags{harmless: "-i -s -d -m -u -t="}},
	{name: "xcrun", flags: flags{harmless: "-r --run -n --no-cache -l --log", other: "--sdk= -sdk= --toolchain= -toolchain=", idles: "-f --find -find"}},
	{name: "arch", flags: flags{other: "-arm64 -arm64e -x86_64 -arch="}},
	// rtk shortens a command's output for an agent.
	{name: "rtk proxy"}, {name: "rtk err"}, {name: "rtk test"}, {name: "rtk"},
	{name: "direnv exec", operands: 1, loadsVariables: true},
	{name: "dotenv run", loadsVariables: true, flags: flags{other: "-f= --file="}},
	{name: "dotenv", loadsVariables: true, flags: flags{other: "-e= -f="}},
	{name: "dotenvx run", loadsVariables: true, flags: flags{other: "-f= --env-file="}},
	{name: "env-cmd", loadsVariables: true, flags: flags{other: "-f= -e="}},
	{name: "doppler run", loadsVariables: true, flags: flags{other: "-p= -c= --project= --config="}},
	{name: "infisical run", loadsVariables: true, flags: flags{other: "--env="}},
	{name: "op run", loadsVariables: true, flags: flags{other: "--env-file="}},
	{name: "devbox run", loadsVariables: true},
	{name: "nix develop", loadsVariables: true, flags: flags{harmless: "-c --command"}},
}

// unwrap returns the command inside a wrapper, whose options it keeps.
func (l *Line) unwrap(words []string) (inner []string, isWrapper bool) {
	program := programName(words[0])
	if program == "python" && len(words) > 1 && programName(words[1]) == "manage.py" {
		l.noteProgram(words[0])
		return words[1:], true
	}
	for _, w := range wrappers {
		name := strings.Fields(w.name)
		if name[0] != program {
			continue
		}
		row := &tool{operands: asArguments, flags: w.flags}
		args, matches := row.without(name[1:], words[1:])
		if !matches {
			continue
		}
		if program == "python" {
			l.noteProgram(words[0])
		}
		l.LoadsVariables = l.LoadsVariables || w.loadsVariables
		args = l.readLeadingOptions(row, args)
		return args[min(w.operands, len(args)):], true
	}
	return nil, false
}

// readLeadingOptions reads options and variables up to the first word that is neither.
func (l *Line) readLeadingOptions(row *tool, args []string) (rest []string) {
	for len(args) > 0 {
		length := 1
		switch {
		case args[0] == "--":
		case isOption(args[0]):
			length, _ = l.readOption(row, args)
		case strings.Contains(args[0], "="):
			// After a task runner, as in "make test DEBUG=1", it is an argument that the project gives a meaning.
			if row.name != "" || !IsHarmlessVariable(args[0]) {
				l.Options = append(l.Options, args[0])
			}
		default:
			return args
		}
		args = args[length:]
	}
	return nil
}

// IsHarmlessVariable reports whether NAME=value only says how output looks, or where caches and proxies
// are. Such a variable cannot change which tests run.
func IsHarmlessVariable(assignment string) bool {
	const names = "MANPATH TMPDIR TMP TEMP TERM COLORTERM PAGER GIT_PAGER PS1 DEBUG VERBOSE NO_COLOR FORCE_COLOR CLICOLOR CLICOLOR_FORCE " +
		"PY_COLORS RUST_BACKTRACE RUST_LOG GOTRACEBACK GOCACHE GOMODCACHE GOTMPDIR GOPROXY CARGO_TARGET_DIR CARGO_INCREMENTAL NODE_NO_WARNINGS " +
		"PYTHONUNBUFFERED PYTHONDONTWRITEBYTECODE PYTHONPYCACHEPREFIX HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY"
	name, value, _ := strings.Cut(strings.ToUpper(assignment), "=")
	// USE_CACHE=0 is a switch, and no place.
	isCache := strings.HasSuffix(name, "_CACHE") && strings.ContainsAny(value, `./\`) || strings.HasSuffix(name, "_CACHE_DIR") || strings.HasSuffix(name, "_CACHE_HOME")
	return kit.Among(names, name) || strings.HasPrefix(name, "CARGO_TERM_") || isCache
}
