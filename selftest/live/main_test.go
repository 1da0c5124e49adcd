//go:build live && linux

// Package live_test runs the real agent hosts, from install-hosts.sh, against a scripted model.
//
//	selftest/live/install-hosts.sh
//	go test -tags live -count=1 -timeout 30m ./selftest/live
//
// -hosts=codex,claude narrows the run. The hosts see no network but loopback, no real key, and nothing of the
// caller's environment.
package live_test

import (
	"errors"
	"flag"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

// workVariable names the run's scratch folder, and is set only inside the namespaces.
const workVariable = "DEVSTATE_LIVE_WORK"

var chosenHosts = flag.String("hosts", strings.ReplaceAll(everyHost, " ", ","), "the hosts to test, separated by commas")

func TestMain(m *testing.M) {
	var err error
	if os.Getenv(workVariable) == "" {
		err = rerunIsolated()
	} else {
		err = raiseLoopbackOnly()
		if err == nil {
			os.Exit(m.Run())
		}
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "live tests:", err)
		os.Exit(1)
	}
}

// rerunIsolated builds devstate, then runs these tests again in a network namespace that leads nowhere
// and a process namespace whose end takes with it whatever a host left running.
func rerunIsolated() error {
	flag.Parse()
	for name := range strings.SplitSeq(*chosenHosts, ",") {
		if !slices.Contains(strings.Fields(everyHost), name) {
			return fmt.Errorf("-hosts names %q: choose from %s", name, everyHost)
		}
	}
	hosts, err := findHostsDir()
	if err != nil {
		return err
	}
	// Not the temporary folder: Codex's sandbox leaves that writable, which would hide what it forbids.
	work, err := os.MkdirTemp(hosts, "run-")
	if err != nil {
		return fmt.Errorf("%w: run selftest/live/install-hosts.sh first", err)
	}
	build := exec.Command("go", "build", "-o", filepath.Join(work, "bin", "devstate"), "example.com/devstate.git/cmd/devstate")
	if out, err := build.CombinedOutput(); err != nil {
		return errors.Join(fmt.Errorf("building devstate: %w\n%s", err, out), os.RemoveAll(work))
	}

	args := []string{"--net", "--pid", "--fork", "--mount-proc", "--kill-child"}
	if os.Geteuid() != 0 {
		args = append(args, "--map-root-user")
	}
	args = append(args, "sh", "-c", `"$@"; exit $?`, "sh") // a shell as process 1 reaps orphans
	tests := exec.Command("unshare", append(args, os.Args...)...)
	tests.Env = []string{workVariable + "=" + work, "PATH=" + os.Getenv("PATH")}
	tests.Stdout, tests.Stderr = os.Stdout, os.Stderr
	tests.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	if err := tests.Run(); err != nil {
		return fmt.Errorf("%w; the projects and the model's requests are kept in %s", err, work)
	}
	return os.RemoveAll(work)
}

func findHostsDir() (string, error) {
	if dir := os.Getenv("DEVSTATE_HOSTS_DIR"); dir != "" {
		return filepath.Abs(dir)
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".cache", "devstate-hosts"), err
}

func workDir() string  { return os.Getenv(workVariable) }
func hostsDir() string { return filepath.Dir(workDir()) }

func raiseLoopbackOnly() error {
	interfaces, err := net.Interfaces()
	if err != nil {
		return err
	}
	for _, i := range interfaces {
		if i.Flags&net.FlagUp != 0 {
			return fmt.Errorf("%s is up, so this is no fresh network namespace: unset %s", i.Name, workVariable)
		}
	}
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	request, err := unix.NewIfreq("lo")
	if err == nil {
		request.SetUint16(unix.IFF_UP)
		err = unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request)
	}
	return errors.Join(err, unix.Close(socket))
}
