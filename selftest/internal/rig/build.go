// Package rig lets tests use devstate as its users do: the real binary, real Git, a scratch
// HOME, and none of the surrounding host's variables.
package rig

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"
)

// prebuiltVariable names a folder that holds devstate and fake, where there is no Go toolchain.
const prebuiltVariable = "DEVSTATE_TEST_BIN"

var binDir string

// Bin returns the path of devstate or fake.
func Bin(program string) string {
	if runtime.GOOS == "windows" {
		program += ".exe"
	}
	return filepath.Join(binDir, program)
}

// A Build says how Main compiles devstate.
type Build bool

// The builds. A test of memory or speed needs the one that is released.
const (
	AsReleased Build = false
	LikeTests  Build = true // with the race detector, if the tests have it
)

// Main is a TestMain that builds the programs first.
func Main(m *testing.M, build Build) {
	binDir = os.Getenv(prebuiltVariable)
	if binDir != "" {
		m.Run()
		return
	}
	var err error
	binDir, err = os.MkdirTemp("", "devstate-bin")
	if err == nil {
		defer os.RemoveAll(binDir)
		err = compile(build)
	}
	if err != nil {
		panic(err)
	}
	m.Run()
}

func compile(build Build) error {
	if err := os.Chmod(binDir, 0o755); err != nil { // some tests run as another user
		return err
	}
	race := build == LikeTests && buildSetting("-race") == "true"
	for _, program := range []string{"./cmd/devstate", "./selftest/internal/fake"} {
		// Debugging information is left out, as in a release, which makes linking faster.
		cmd := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s -w", "-tags="+buildSetting("-tags"), "-o", binDir, program)
		cmd.Dir, cmd.Env = ModuleRoot(), append(os.Environ(), "CGO_ENABLED=0")
		if race && program == "./cmd/devstate" {
			cmd.Args, cmd.Env = slices.Insert(cmd.Args, 2, "-race"), os.Environ()
		}
		if out, err := cmd.CombinedOutput(); err != nil {
			return fmt.Errorf("go build %s: %w\n%s", program, err, out)
		}
	}
	return nil
}

// buildSetting returns the value of a flag that the tests were built with.
func buildSetting(flag string) string {
	info, _ := debug.ReadBuildInfo()
	for _, setting := range info.Settings {
		if setting.Key == flag {
			return setting.Value
		}
	}
	return ""
}

// HasLinuxCode reports whether devstate is built with what only Linux offers. On Linux, the build tag otherunix
// selects the code of macOS and the BSDs instead.
func HasLinuxCode() bool {
	return runtime.GOOS == "linux" && !strings.Contains(buildSetting("-tags"), "otherunix")
}

// ModuleRoot returns the top of the checkout.
func ModuleRoot() string {
	dir, _ := os.Getwd()
	for dir != filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			break
		}
		dir = filepath.Dir(dir)
	}
	return dir
}

// noteSources makes go test's cache depend on the program's sources, which no test imports.
// The cache sees only what a running test looks at.
var noteSources = sync.OnceFunc(func() {
	for _, top := range []string{"cmd", "state", "receipt", "lock", "schemas", "selftest"} {
		_ = filepath.WalkDir(filepath.Join(ModuleRoot(), top), func(_ string, d fs.DirEntry, err error) error {
			if err == nil && d.Name() == "testdata" {
				return fs.SkipDir
			}
			return nil
		})
	}
})

// Env returns the whole environment of a process under test.
func Env(home string) []string {
	noteSources()
	env := []string{
		"PATH=" + binDir + string(os.PathListSeparator) + os.Getenv("PATH"),
		"HOME=" + home, "USERPROFILE=" + home, "GIT_CONFIG_NOSYSTEM=1", "GORACE=atexit_sleep_ms=0 halt_on_error=1",
		"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com", "GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com",
		"GIT_ALLOW_PROTOCOL=file", "GOTOOLCHAIN=local", "GOPROXY=off", "GOCACHE=" + goCache(),
		"MSYSTEM=MINGW64", // so that on Windows too, commands are printed for bash
	}
	if runtime.GOOS == "darwin" { // tests look for the state folder where Linux has it
		env = append(env, "XDG_STATE_HOME="+filepath.Join(home, ".local", "state"))
	}
	for _, name := range []string{"SYSTEMROOT", "PATHEXT", "COMSPEC", "TEMP", "TMP", "TMPDIR"} {
		if value := os.Getenv(name); value != "" {
			env = append(env, name+"="+value)
		}
	}
	return env
}

// goCache spares each scratch HOME a build of the standard library.
var goCache = sync.OnceValue(func() string {
	out, _ := exec.Command("go", "env", "GOCACHE").Output()
	return strings.TrimSpace(string(out))
})

// Need skips a test unless these programs are on PATH.
func Need(t testing.TB, programs ...string) {
	t.Helper()
	for _, program := range programs {
		// Git brings these to Windows, but no #! line, mode or file name works there as the tests expect, and ln copies.
		if runtime.GOOS == "windows" && slices.Contains([]string{"sh", "bash", "ln", "cp", "tr", "sed"}, program) {
			t.Skipf("needs the %s of a Unix system", program)
		}
		if _, err := exec.LookPath(program); err != nil {
			t.Skipf("needs %s", program)
		}
	}
}

// ShortOrLong picks the size of a seeded or repeated test. DEVSTATE_LONG=1 selects the long one.
func ShortOrLong(short, long int) int {
	if os.Getenv("DEVSTATE_LONG") != "" {
		return long
	}
	return short
}
