package receipt

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"example.com/devstate.git/receipt/internal/command"
	"example.com/devstate.git/receipt/internal/process"
)

// A Program is a file that a run started.
type Program struct {
	// Path is where it was found, and Target where that led. Both are relative if they lie in the project.
	Path   string `json:"path"`
	Target string `json:"target"`
	Size   int64  `json:"size"`
	SHA256 string `json:"sha256"`
	// Signature is the file's metadata. While that is unchanged, the file is not hashed again. It is empty for
	// a file that was written too recently to trust its metadata.
	Signature string `json:"signature"`
}

// programsOf finds a command's programs on this process's PATH, and hashes them. It reuses the hashes in
// earlier receipts where it can.
func (p *Project) programsOf(line command.Line, dir string, earlier []*Receipt) (programs []Program) {
	var known []Program
	for _, r := range earlier {
		known = append(known, r.Programs...)
	}
	names := line.ProgramsOnPath()
	for _, language := range languagesOf(line, p.foldersAbove(line)) {
		if !slices.Contains(names, language.Toolchain) && (language.Toolchain != "python3" || !line.StartsPython()) {
			names = append(names, language.Toolchain)
		}
	}
	for _, name := range names {
		path, err := process.Find(name, dir)
		if program := p.lookAt(path); err == nil && program.Target != "" && Mask(path+program.Target) == path+program.Target {
			program.SHA256 = p.hashProgram(program, known)
			programs = append(programs, program)
		}
	}
	return programs
}

// lookAt describes the program at a path, without its hash. Target is empty if the path leads to no program.
func (p *Project) lookAt(path string) Program {
	program := Program{Path: p.shortName(path)}
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return program
	}
	if info, err := os.Stat(target); err == nil && info.Mode().IsRegular() && (info.Mode()&0o111 != 0 || runtime.GOOS == "windows") {
		program.Target = p.shortName(target)
		program.Size = info.Size()
		program.Signature = p.tree.Signature(target)
	}
	return program
}

func (p *Project) hashProgram(program Program, known []Program) string {
	for _, other := range known {
		if other.Target == program.Target && other.Signature == program.Signature && program.Signature != "" {
			return other.SHA256
		}
	}
	file, err := os.Open(p.tree.Abs(program.Target))
	if err != nil {
		return ""
	}
	defer file.Close()
	hash := sha256.New()
	_, _ = io.Copy(hash, file) // a failed read gives another hash, and so counts as a change
	program.SHA256 = hex.EncodeToString(hash.Sum(nil))
	p.programs = append(p.programs, program)
	return program.SHA256
}

// ChangedPrograms returns the paths of the run's programs that now lead to another file, or to other bytes.
// It starts nothing, and does not look at this process's PATH.
func (p *Project) ChangedPrograms(r *Receipt) (paths []string) {
	for _, then := range r.Programs {
		now := p.lookAt(p.tree.Abs(then.Path))
		if now.Target == "" { // a version manager such as fnm links to the program for as long as one shell lives
			now = p.lookAt(p.tree.Abs(then.Target))
		}
		if now.Target != then.Target || now.Size != then.Size || p.hashProgram(now, slices.Concat(r.Programs, p.programs)) != then.SHA256 {
			paths = append(paths, then.Path)
		}
	}
	return paths
}

// WouldStartSame reports whether the command of r, run from this process, would start the same programs.
func (p *Project) WouldStartSame(r *Receipt) bool {
	dir := p.tree.Abs(r.Cwd)
	return slices.EqualFunc(r.Programs, p.programsOf(p.lineOf(r), dir, []*Receipt{r}), func(a, b Program) bool {
		return a.Target == b.Target && a.SHA256 == b.SHA256
	})
}

// pathsOf returns the absolute path and target of the program that has a name, or nil.
func (p *Project) pathsOf(programs []Program, name string) []string {
	for _, program := range programs {
		if strings.TrimSuffix(filepath.Base(program.Path), ".exe") == strings.TrimSuffix(filepath.Base(name), ".exe") {
			return []string{p.tree.Abs(program.Path), p.tree.Abs(program.Target)}
		}
	}
	return nil
}
